package change

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/fact"
)

// packagePrefix starts the id of an agent that nothing declares. The agent's folder follows it.
const packagePrefix = "package:"

func isDeclared(agent string) bool {
	return !strings.HasPrefix(agent, packagePrefix) && !strings.HasPrefix(agent, extract.Assistant)
}

// countsTowardsTotals reports whether a fact adds to what every call of its agent sends or costs.
func countsTowardsTotals(f fact.Fact) bool {
	switch f := f.(type) {
	case *fact.Tool, *fact.Skill, *fact.Model:
		return true
	case *fact.Prompt:
		return f.Role != fact.RoleOnDemand
	}
	return false
}

// assignPackage gives the facts of one file that have no agent the nearest package as theirs.
func assignPackage(facts []fact.Fact, exists func(string) bool) {
	agent := ""
	for _, f := range facts {
		h := f.Head()
		if h.Agent != "" {
			continue
		}
		if agent == "" {
			agent = packagePrefix + nearestPackage(path.Dir(h.File), exists)
		}
		h.Agent = agent
	}
}

func nearestPackage(dir string, exists func(string) bool) string {
	for dir != "." && !slices.ContainsFunc(extract.PackageFiles, func(name string) bool { return exists(path.Join(dir, name)) }) {
		dir = path.Dir(dir)
	}
	return dir
}

// total fills in the agents of one side. One that nothing declares is placed at
// its largest member in the first file that has one, and changed files come first.
func (b *builder) total(side []*version) {
	members := map[string][]fact.Fact{}
	for _, v := range side {
		for _, f := range v.Facts {
			if countsTowardsTotals(f) {
				members[f.Head().Agent] = append(members[f.Head().Agent], f)
			}
		}
	}
	for _, v := range side {
		for i, f := range v.Facts {
			id := f.Head().Agent
			if declared, ok := f.(*fact.Agent); ok {
				v.Facts[i] = b.sum(declared.Header, members[id])
			} else if len(members[id]) > 0 && !isDeclared(id) && countsTowardsTotals(f) {
				if agent := b.sum(undeclared(id, members[id]), members[id]); agent.Tokens > 0 {
					v.Facts = append(v.Facts, agent)
				}
				delete(members, id)
			}
		}
	}
}

// undeclared returns the header of an agent that nothing declares.
func undeclared(id string, members []fact.Fact) fact.Header {
	name := strings.TrimPrefix(id, packagePrefix)
	if folder, ok := strings.CutPrefix(id, extract.Assistant); ok {
		name = strings.TrimSuffix("coding assistant in "+folder, " in .")
	} else if name == "." {
		name = "this repository"
	}
	anchor := members[0]
	for _, member := range members {
		if member.Head().File == anchor.Head().File && fact.TokensOf(member) > fact.TokensOf(anchor) {
			anchor = member
		}
	}
	h := fact.Header{Kind: "agent", ID: id, Name: name, File: anchor.Head().File, Agent: id}
	h.Mark("self", anchor.Head().SpanOf("self"))
	return h
}

// sum returns an agent with the totals of its members.
func (b *builder) sum(h fact.Header, members []fact.Fact) *fact.Agent {
	agent := &fact.Agent{Header: h, Partial: b.partial[h.Agent]}
	largestTemplate := 0
	counted := text.Set{}
	// A copy kept for another client or provider is not sent twice.
	once := func(key string) bool {
		first := !counted[key]
		counted[key] = true
		return first
	}
	for _, member := range slices.SortedStableFunc(slices.Values(members), fact.ByPlace) {
		switch m := member.(type) {
		case *fact.Tool:
			if once("tool " + m.Name) {
				addTool(agent, m)
			}
		case *fact.Skill:
			if once("skill " + m.Name) {
				agent.Tokens += m.Tokens
			}
		case *fact.Prompt:
			if m.Role == fact.RoleTemplate || m.InCode { // one package holds the prompts of many calls
				largestTemplate = max(largestTemplate, m.Tokens)
			} else if once(m.Text) {
				agent.Tokens += m.Tokens
			}
		}
	}
	agent.Tokens += largestTemplate
	if model := ownModel(h.Agent, fact.Only[*fact.Model](members)); model != nil {
		agent.Model, agent.InputPrice = model.Model, model.InputPrice
	}
	if c := b.Settings.Config; agent.Model == "" && c.Model != "" {
		agent.Model = c.Model
		if price := tokenizer.PriceOf(c.Model, c.Prices); price != nil {
			agent.InputPrice = &price.Input
		}
	}
	if agent.InputPrice != nil {
		agent.Cents = new(tokenizer.Price{Input: *agent.InputPrice}.Cents(float64(agent.Tokens), 0))
	}
	return agent
}

// ownModel returns the model that an agent's calls go to, or nil. Of a declaration's, that is the one under the plainest key,
// since the others are for fallback or for side tasks. In a package that names several, nothing shows which prompt goes to which.
func ownModel(agent string, models []*fact.Model) *fact.Model {
	if len(models) == 0 {
		return nil
	}
	plainest := slices.MinFunc(models, func(a, b *fact.Model) int { return cmp.Or(len(a.Name)-len(b.Name), fact.ByPlace(a, b)) })
	differs := func(m *fact.Model) bool { return m.Model != plainest.Model }
	if strings.HasPrefix(agent, packagePrefix) && slices.ContainsFunc(models, differs) {
		return nil
	}
	return plainest
}

func addTool(agent *fact.Agent, t *fact.Tool) {
	agent.Tools++
	agent.Tokens += t.Tokens
	if t.ReadsPrivate {
		agent.PrivateData = append(agent.PrivateData, fact.MemberOf(t))
	}
	if t.TakesUntrusted {
		agent.UntrustedContent = append(agent.UntrustedContent, fact.MemberOf(t))
	}
	if t.Sends && !t.NeedsApproval {
		agent.UngatedSenders = append(agent.UngatedSenders, fact.MemberOf(t))
	}
}
