package load

import (
	"cmp"
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/septet/septet/bench/internal/corpus"
)

// baseline is a page that does no work, so it shows what the machine and HTTP alone cost.
const baseline = "/healthz"

var (
	proposalLink   = regexp.MustCompile(`href="(/proposals/[0-9a-f]+[^"#]*)`)
	transcriptLink = regexp.MustCompile(`href="(/conversations/[0-9a-f]+[^"#]*)`)
	previousLink   = regexp.MustCompile(`rel="prev" href="([^"]+)"`)
	saidWords      = regexp.MustCompile(`class="said" dir="auto"><p>[^<]*? ([A-Za-z]+ [A-Za-z]+ [A-Za-z]+) `)
	problemLink    = regexp.MustCompile(`href="(/problems/[0-9a-f]+[^"#]*)`)
	nextLink       = regexp.MustCompile(`rel="next" href="([^"]+)"`)
	stagedLink     = regexp.MustCompile(`href="(/lessons/file[^"]+)"`)
	promoteLink    = regexp.MustCompile(`href="(/lessons/promote[^"]+)"`)
	ruleOption     = regexp.MustCompile(`<option value="(\w+)" `)
)

// Visitor visits every page of a server, by the links that it finds there.
type Visitor struct {
	*Client
	// Reviews is how many reviews the ledger holds.
	Reviews int
	// IsIndexed means that the server has read all its logs, so a missing link is a failure.
	IsIndexed bool
	// IsTeam means that the server is a team's, which has no pages for lessons.
	IsTeam bool
	// Err is the first failure.
	Err error

	random *rand.Rand
}

// NewVisitor returns a visitor that makes the same random choices every time.
func NewVisitor(c *Client, reviews int) *Visitor {
	return &Visitor{Client: c, Reviews: reviews, random: rand.New(rand.NewPCG(7, 7))}
}

// Get times a request for a page, and returns the page. After a failure it does nothing.
func (v *Visitor) Get(kind, path string) (page string) {
	if v.Err == nil && path != "" {
		page, v.Err = v.Do(kind, http.MethodGet, path, nil)
	} else if v.Err == nil && v.IsIndexed {
		v.Err = fmt.Errorf("no link leads to %q", kind)
	}
	return page
}

// pick returns a random one of a page's links of some kind, or "".
func (v *Visitor) pick(link *regexp.Regexp, page string) string {
	found := link.FindAllStringSubmatch(page, -1)
	if len(found) == 0 {
		return ""
	}
	return html.UnescapeString(found[v.random.IntN(len(found))][1])
}

// Round visits each page once.
func (v *Visitor) Round() {
	v.Get(baseline, baseline)
	v.Get("queue", "/")
	v.Get("proposals", "/proposals")
	v.Get("proposals, by state", "/proposals?state="+[]string{"approved", "changes_requested", "rejected"}[v.random.IntN(3)])
	older := v.Get("proposals, older", fmt.Sprint("/proposals?before=", 2+v.random.IntN(v.Reviews)))
	v.Get("proposal", v.pick(proposalLink, older))
	v.conversations()
	v.searches()
	v.problems()
	if !v.IsTeam {
		lessons := v.Get("lessons", "/lessons")
		v.Get("lessons, staged file", v.pick(stagedLink, lessons))
		v.Get("lessons, promotion", v.pick(promoteLink, lessons))
	}
	v.Get("charts", "/charts?period="+[]string{"day", "week", "month"}[v.random.IntN(3)])
}

// problemsRoute starts the kinds of request that have a target of their own.
const problemsRoute = "API: problems"

func (v *Visitor) problems() {
	v.Get("problem", v.pick(problemLink, v.Get("problems", "/problems")))
	if v.IsTeam {
		v.Get(problemsRoute+", a year by week", "/api/v1/problems")
		v.Get(problemsRoute+", a month by day", "/api/v1/problems?by=day&since=30d")
		v.Get(problemsRoute+", by version", "/api/v1/problems?by=prompt_version")
	}
}

func (v *Visitor) conversations() {
	list := func(kind, query string, args ...any) string {
		return v.Get("conversations"+kind, "/conversations?"+fmt.Sprintf(query, args...))
	}
	ago := func(days int) string { return time.Now().AddDate(0, 0, -days).Format(time.DateOnly) }
	top := list("", "")
	day := 1 + v.random.IntN(corpus.Days)
	second := v.Get("conversations, next page", v.pick(nextLink, top))
	v.Get("conversations, previous page", v.pick(previousLink, second))
	v.Get("scopes", fmt.Sprint("/scopes?prefix=customer-", v.random.IntN(100)))
	// A cursor is a score in hundredths and a key. Most conversations score under 3.
	deep := list(", deep cursor", "after=%d.%d", 50+v.random.IntN(250), v.random.Int64())
	if rules := ruleOption.FindAllStringSubmatch(top, -1); len(rules) > 0 {
		list(", common rule", "rule=%s", rules[0][1])
		list(", rare rule", "rule=%s", rules[len(rules)-1][1])
		list(", rule, scope and time", "rule=%s&scope=customer-%d&since=%s", v.pick(ruleOption, top), v.random.IntN(10), ago(day))
	}
	list(", large scope", "scope=customer-%d", v.random.IntN(10))
	list(", small scope", "scope=customer-%d", 10+v.random.IntN(corpus.Scopes))
	list(", one day", "since=%s&until=%s", ago(day), ago(day-1))
	list(", one to three weeks", "since=%s&until=%s", ago(day+7+v.random.IntN(15)), ago(day))
	list(", half a year", "since=180d")

	// With few conversations the cursor may lie past the last one, so that its page lists none.
	v.Get("transcript", cmp.Or(v.pick(transcriptLink, deep), v.pick(transcriptLink, top)))
	v.Get("transcript, a turn chosen", withParameter(v.pick(transcriptLink, top), "turn", 1))
	longest := list(", small scope", "scope=longest")
	v.Get("transcript, very long", withParameter(v.pick(transcriptLink, longest), "page", 1+v.random.IntN(5)))
}

// searches times phrases that few conversations have, that most have, and that are drawn from a transcript.
func (v *Visitor) searches() {
	search := func(kind, words, filters string) string {
		return v.Get("search, "+kind, "/conversations?q="+url.QueryEscape(words)+filters)
	}
	search("an id", fmt.Sprint("conversation-", v.random.IntN(10_000)), "")
	search("no match", fmt.Sprint("#X", v.random.Int64()), "")
	common := search("common word", "the", "")
	v.Get("search, next page", v.pick(nextLink, common))
	search("common word, scope", "the", fmt.Sprint("&scope=customer-", v.random.IntN(200)))
	search("common word, a month", "the", "&since=30d")
	search("common words, never together", "you the to", "")
	some := v.Get("conversations, deep cursor", fmt.Sprintf("/conversations?after=%d.0", 50+v.random.IntN(250)))
	transcript := v.Get("transcript", cmp.Or(v.pick(transcriptLink, some), v.pick(transcriptLink, common)))
	search("phrase", cmp.Or(v.pick(saidWords, transcript), "thank you"), "")
	v.Get("search, a match opened", v.pick(transcriptLink, common))
}

func withParameter(link, parameter string, value int) string {
	if link == "" {
		return ""
	}
	path, _, _ := strings.Cut(link, "?")
	return fmt.Sprint(path, "?", parameter, "=", value)
}
