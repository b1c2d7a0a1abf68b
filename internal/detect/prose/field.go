package prose

import (
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// Fields are what a template needs in order to be filled in.
type Fields struct {
	// Names has a number for a field that is filled by position.
	Names []string
	// Stray is a brace that the template's engine refuses, with what follows it.
	Stray string
}

var (
	fieldName     = text.Pattern(`^[\pL\d_]*(?:$|[.\[])`)
	percentField  = text.Pattern(`%(?:\((\w+)\))?[-#0 +]*\d*(?:\.\d+)?[a-zA-Z%]`)
	dollarField   = text.Pattern(`\$(?:\$|\{?([A-Za-z_]\w*))`)
	jinjaVariable = text.Pattern(`\{\{-?\s*([A-Za-z_]\w*)[\w.]*\s*-?\}\}`)
	jinjaControl  = text.Pattern(`(?s)\{%.*?%\}`)
)

// FormatFields reads a template as Python's str.format and LangChain do.
func FormatFields(template string) (fields Fields) {
	position := 0
	for at := 0; at < len(template); at++ {
		c := template[at]
		if c != '{' && c != '}' {
			continue
		}
		if byteAt(template, at+1) == c {
			at++
			continue
		}
		size := strings.IndexByte(template[at:], '}')
		name := template[at+1 : at+max(1, size)]
		name = name[:strings.IndexAny(name+":", ":!")]
		if size <= 0 || !fieldName().MatchString(name) {
			fields.Stray = text.Clip(template[at:min(len(template), at+100)], 24)
			return fields
		}
		name = name[:strings.IndexAny(name+".", ".[")]
		if name == "" {
			name = strconv.Itoa(position)
			position++
		}
		fields.Names = append(fields.Names, name)
		nested := strings.Count(template[at+1:at+size], "{") // as in {total:{width}}
		at += size + nested
	}
	return fields
}

// PercentFields reads a template as Python's % does.
func PercentFields(template string) (fields Fields) {
	for _, match := range percentField().FindAllStringSubmatch(template, -1) {
		switch {
		case match[1] != "":
			fields.Names = append(fields.Names, match[1])
		case match[0] != "%%":
			fields.Names = append(fields.Names, strconv.Itoa(len(fields.Names)))
		}
	}
	return fields
}

// DollarFields reads a template as Python's string.Template does.
func DollarFields(template string) (fields Fields) {
	for _, match := range dollarField().FindAllStringSubmatch(template, -1) {
		if match[1] != "" {
			fields.Names = append(fields.Names, match[1])
		}
	}
	return fields
}

// JinjaFields returns the variables that a template prints as they are, and that none of its statements sets or tests.
func JinjaFields(template string) (fields Fields) {
	template = jinjaIgnored().ReplaceAllString(template, "")
	statements := strings.Join(jinjaControl().FindAllString(template, -1), " ")
	for _, match := range jinjaVariable().FindAllStringSubmatch(template, -1) {
		if name := match[1]; name != "loop" && !strings.Contains(statements, name) {
			fields.Names = append(fields.Names, name)
		}
	}
	return fields
}
