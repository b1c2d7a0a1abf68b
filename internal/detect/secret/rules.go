package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"

	"github.com/septet/septet/internal/base/text"
)

// rule is one of gitleaks' rules.
type rule struct {
	ID         string
	Regex      string
	Path       string
	Entropy    float64
	Keywords   []string
	Allowlists []*allowlist

	// readsName is set if the pattern starts at a name before the value.
	readsName bool
	// pattern is widened by expression, and strict is gitleaks' own.
	pattern, strict func() *regexp.Regexp
}

// allowlist holds values that a rule matches but should not report.
type allowlist struct {
	Regexes   []string
	Stopwords []string

	once     sync.Once
	compiled []*regexp.Regexp
}

func (a *allowlist) allows(value string) bool {
	a.once.Do(func() {
		for _, expr := range a.Regexes {
			a.compiled = append(a.compiled, regexp.MustCompile(expr))
		}
	})
	return text.ContainsAny(text.Lower(value), a.Stopwords...) ||
		slices.ContainsFunc(a.compiled, func(pattern *regexp.Regexp) bool { return pattern.MatchString(value) })
}

// keyword is text, in lower case, without which its rule cannot match.
type keyword struct {
	text string
	rule *rule
}

// keywordIndex lists keywords by a hash of their first two bytes. It takes no
// time to build, and is only asked about the few words that could be keys.
type keywordIndex [1 << 12][]keyword

// keywordSlot hashes two bytes to six bits each. It ignores case, but tells digits and signs from letters.
func keywordSlot(a, b byte) int { return int(a&31|a&64>>1)<<6 | int(b&31|b&64>>1) }

// keywords parses the rules on first use. Most files never need them.
var keywords = sync.OnceValue(func() *keywordIndex {
	var file struct {
		Allowlist *allowlist
		Rules     []*rule
	}
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		panic(err) // the text is a constant, and the tests parse it
	}
	var index keywordIndex
	for _, r := range slices.DeleteFunc(file.Rules, (*rule).isLeftOut) {
		r.readsName = strings.Contains(r.Regex, anyName)
		r.pattern = text.Pattern(r.expression())
		r.strict = text.Pattern(r.Regex)
		r.Allowlists = append(r.Allowlists, file.Allowlist)
		for _, word := range r.Keywords {
			slot := keywordSlot(word[0], word[1])
			index[slot] = append(index[slot], keyword{text.Lower(word), r})
		}
	}
	return &index
})

// anyName is an opening that only widens what gitleaks prints, and is slow to compile and run.
const anyName = `[\w.-]{0,50}?`

// expression returns the rule's pattern, widened so that a key with a prefix of its own
// may stand next to any sign, as it does in the name of a file or a tool.
func (r *rule) expression() string {
	if r.readsName {
		return strings.ReplaceAll(r.Regex, anyName, "")
	}
	const quoteOrSpace = `(?:[\x60'"\s;]|\\[nr]|$)`
	const anySign = `(?:[^0-9A-Za-z]|$)`
	return strings.ReplaceAll(strings.ReplaceAll(r.Regex, quoteOrSpace, anySign), `\b`, "")
}

// isLeftOut picks the rules for identifiers and publishable keys, and those
// that go by syntax, whose work this package does with fewer false matches.
func (r *rule) isLeftOut() bool {
	bySyntax := r.Path != "" || text.HasAnyPrefix(r.ID, "generic-", "curl-", privateKeyRule)
	return bySyntax || text.HasAnySuffix(r.ID, "-client-id", "-access-id", "-api-id") ||
		text.ContainsAny(r.ID, "-pub-", "-public-", "-browser-", "mapbox-")
}

// name spells out a rule's id. Its description is a sentence about risk, and
// too long for a headline.
func (r *rule) name() string {
	parts := strings.Split(r.ID, "-")
	for i, part := range parts {
		if spelled, ok := spellings()[part]; ok {
			parts[i] = spelled
		} else if i == 0 {
			parts[i] = strings.ToUpper(part[:1]) + part[1:]
		}
	}
	return strings.Join(parts, " ")
}

var spellings = sync.OnceValue(func() map[string]string {
	spelled := map[string]string{
		"pat": "personal access token", "jwt": "JSON web token", "huggingface": "Hugging Face",
		"ptt": "pipeline trigger token", "rrt": "runner registration token", "personnal": "personal", "gcp": "Google Cloud",
	}
	for word := range strings.FieldsSeq(`1Password AD API AWS CA CICD DigitalOcean GitHub GitLab HashiCorp HubSpot ID
		LinkedIn npm OAuth OpenAI OpenShift PlanetScale PyPI RubyGems SCIM SendGrid TF URL`) {
		spelled[text.Lower(word)] = word
	}
	return spelled
})
