package syntax

import (
	"regexp"

	"github.com/septet/septet/internal/base/text"
)

// respelling hides valid syntax that the grammar does not know. Each group of
// the pattern is overwritten with repeats of the filler, so that every offset holds.
type respelling struct {
	pattern func() *regexp.Regexp
	filler  string
}

var newerScript = []respelling{
	{text.Pattern(`\b(import\(["'][^"'\n]*["']\))\.[A-Z_]`), "m"},                 // a type from a module
	{text.Pattern(`\b(?:export (type) \*|import (defer) \*)`), " "},               // export type *, import defer *
	{text.Pattern(`\bfrom ["'][^"'\n]*["'] ((?:with|assert) \{[^{}\n]*\})`), " "}, // import attributes
	{text.Pattern(`\bfor \((?:await )?(using) \w+ of\b`), " "},                    // for (using …)
	{text.Pattern(`[<,] ?((?:in )?out|in) [A-Z]\w*`), " "},                        // variance
	{text.Pattern(`(?m)^[ \t]+(<[\w ,=]+>)\(`), " "},                              // a generic call signature with no semicolon before it
	{text.Pattern(`(?m)(?:^[ \t]+|[{;] )(in|instanceof|abstract)\??:`), "k"},      // a keyword as a property
	{text.Pattern(`\b(using|unique)\.`), "k"},                                     // or as a variable
	{text.Pattern(`(?:\w|[^&\n] )(&)(?:[\w-]+[^\w;]| [^&\n])`), "+"},              // an ampersand in JSX that starts no entity
}

var newerPython = []respelling{
	{text.Pattern(`(?:^|[\s(=,\[])(t)["']`), "f"},                                // a template string
	{text.Pattern(`(?m)^\s*(?:def|class|type) \w+\[[^\]=\n]*(=[^\],\n]*)`), " "}, // a type parameter's default
	{text.Pattern(`(?m)^[^#'"\n]*(?:[+%|&]| and| or)(\n)`), " "},                 // a bracketed line that goes on further left
}

var newerCSharp = []respelling{
	{text.Pattern(`(?m)^(#:.*)`), " "},                                               // a directive of a program in one file
	{text.Pattern(`(\?)\.[\w.]+ [-+]?= `), " "},                                      // an assignment that is skipped for null
	{text.Pattern(`(?m)^[ \t]*(#(?:if|elif|else|endif)\b.*)`), " "},                  // a condition within an expression
	{text.Pattern(`(?:[=(,:?]|=>|\breturn)\s*(\[\])`), `"`},                          // an empty collection
	{text.Pattern(`(,)\s*\]\s*[;,)]`), " "},                                          // a comma after a collection's last item
	{text.Pattern(`(?m)^[\w \t]*\b(?:class|struct|interface) \w[^{};]*(;\s)`), "{}"}, // a type without a body
}

func respell(source string, respellings []respelling) string {
	older := []byte(source)
	for _, r := range respellings {
		for _, groups := range r.pattern().FindAllStringSubmatchIndex(source, -1) {
			for i := 2; i < len(groups); i += 2 {
				for at := groups[i]; at < groups[i+1]; at++ {
					older[at] = r.filler[(at-groups[i])%len(r.filler)]
				}
			}
		}
	}
	return string(older)
}
