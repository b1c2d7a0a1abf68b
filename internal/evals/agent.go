package evals

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/evals/evalfile"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/reader/model/call"
	"github.com/septet/septet/internal/review/change"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
	"github.com/septet/septet/internal/review/judges"
)

// Agent is one version of what a repository tells a model.
type Agent struct {
	// Lessons is the text of the lessons that the agent reads after its prompt.
	Lessons string

	files  snapshot.Tree
	config *config.Config
	facts  []fact.Fact
	unread []fact.Skip
}

// Setup is what a model is given for one eval.
type Setup struct {
	System string
	Tools  []call.Tool
	// Model is the one that the repository names for the agent, or "".
	Model string
}

// AgentOf reads the agent in a working tree.
func AgentOf(ctx context.Context, here project.Checkout) (*Agent, error) {
	files := here.Files()
	if here.Repo != nil { // it leaves out what git ignores
		everything, err := here.Repo.Everything()
		if err != nil {
			return nil, err
		}
		files = everything.Head
	}
	j, err := judges.In(files, "", true)
	if err != nil {
		return nil, err
	}
	return AgentIn(ctx, j, files)
}

// AgentIn reads the agent in a tree, with the judges' configuration.
func AgentIn(ctx context.Context, j *judges.Set, files snapshot.Tree) (*Agent, error) {
	var paths []string
	err := snapshot.Walk(files, ".", func(name string, mode snapshot.Mode) bool {
		if mode != snapshot.Dir && !evalfile.Is(name) && (extract.MayHoldFacts(name, j.Config) || code.IsSource(name)) {
			paths = append(paths, name)
		}
		// A baseline in .septet has a copy of the prompt.
		return !extract.IsInstalled(name) && path.Base(name) != ".git" && path.Base(name) != ".septet"
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(paths)
	c, err := j.Build(ctx, change.Input{Base: snapshot.Memory(nil), Head: files, Paths: paths, Audit: true})
	if err != nil {
		return nil, err
	}
	a := &Agent{files: files, config: j.Config, facts: c.Head(), unread: c.Coverage.Unread()}
	slices.SortStableFunc(a.facts, func(x, y fact.Fact) int { return strings.Compare(x.Head().File, y.Head().File) })
	for _, name := range []string{cmp.Or(j.Config.Lessons.File, "lessons.md"), "runtime/learning/lessons.md"} {
		a.Lessons = cmp.Or(a.Lessons, judges.TextOf(files, path.Clean(name)))
	}
	return a, nil
}

// SetUp returns the prompt and the tools for an eval. It fails, and guesses nothing, if they cannot be resolved.
func (a *Agent) SetUp(e *evalfile.Eval) (Setup, error) {
	for _, skip := range a.unread {
		if extract.IsStructured(skip.File) {
			return Setup{}, unresolved(skip.File+" may hold a part of it, and cannot be read: "+skip.Reason,
				"correct that file, or list it under exclude in septet.yaml")
		}
	}
	prompts, err := a.promptsFor(e)
	if err != nil {
		return Setup{}, err
	}
	var parts []string
	for _, p := range prompts {
		filled, err := fill(p, e.Values)
		if err != nil {
			return Setup{}, err
		}
		parts = append(parts, filled)
	}
	if len(lessonfile.Parse(a.Lessons)) > 0 {
		parts = append(parts, strings.TrimSpace(secret.Mask(a.Lessons)))
	}
	setup := Setup{System: strings.Join(parts, "\n\n")}
	for _, agent := range fact.Only[*fact.Agent](a.facts) {
		if agent.ID == prompts[0].Agent {
			setup.Model = agent.Model
		}
	}
	setup.Tools, err = a.toolsFor(e, prompts[0].Agent)
	return setup, err
}

func unresolved(why, hint string) error {
	return problem.New("the agent's prompt cannot be resolved: "+why, hint)
}

func (a *Agent) promptsFor(e *evalfile.Eval) (prompts []*fact.Prompt, err error) {
	for _, name := range e.Prompt {
		p, err := a.promptNamed(name)
		if err != nil {
			return nil, err
		}
		prompts = append(prompts, p)
	}
	if prompts != nil {
		return prompts, nil
	}
	isCoding := e.Channel == string(message.Coding)
	prompts = slices.DeleteFunc(fact.Only[*fact.Prompt](a.facts), func(p *fact.Prompt) bool {
		if path.Base(p.File) == "lessons.md" || p.File == a.config.Lessons.File {
			return true
		}
		if isCoding { // such an agent works on the repository, and is not the one that its code defines
			return p.Role != fact.RoleInstructions || path.Dir(p.File) != "."
		}
		return p.Role != fact.RoleSystem
	})
	users := a.agentsWithToolsOf(e)
	narrowed := slices.DeleteFunc(slices.Clone(prompts), func(p *fact.Prompt) bool { return !slices.Contains(users, p.Agent) })
	switch {
	case len(prompts) == 0:
		return nil, unresolved("no system prompt was found", "name its file under prompt in the eval; septet facts shows what is found")
	case isCoding || len(prompts) == 1:
		return prompts, nil
	case len(narrowed) == 1:
		return narrowed, nil
	}
	return nil, severalPrompts(prompts)
}

func severalPrompts(prompts []*fact.Prompt) error {
	var names []string
	for _, p := range prompts[:min(len(prompts), 5)] {
		if p.InCode || extract.IsStructured(p.File) {
			names = append(names, p.File+"#"+p.Name)
		} else {
			names = append(names, p.File)
		}
	}
	return unresolved(fmt.Sprintf("there are %d that it could be", len(prompts)),
		"list the right ones under prompt in the eval, such as "+strings.Join(names, " or "))
}

// promptNamed returns the prompt at FILE or FILE#NAME. A plain document counts even if nothing marks it as a prompt.
func (a *Agent) promptNamed(given string) (*fact.Prompt, error) {
	file, name, _ := strings.Cut(given, "#")
	file = path.Clean(file)
	found := slices.DeleteFunc(fact.Only[*fact.Prompt](a.facts), func(p *fact.Prompt) bool {
		return p.File != file || name != "" && p.Name != name
	})
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return nil, severalPrompts(found)
	}
	isPlain := a.files != nil && name == "" && snapshot.Inside(file) && slices.Contains([]string{".md", ".txt"}, path.Ext(file))
	if isPlain {
		mode, _ := snapshot.Stat(a.files, file) // a failure leaves it missing
		if content := strings.TrimSpace(judges.TextOf(a.files, file)); mode == snapshot.File && content != "" {
			return plainPrompt(file, secret.Mask(content)), nil
		}
	}
	return nil, unresolved("there is none at "+given, "correct prompt in the eval; septet facts shows what is found")
}

func plainPrompt(file, content string) *fact.Prompt {
	p := &fact.Prompt{Header: fact.Header{File: file}, Text: content}
	for _, slot := range prose.Slots(content) {
		if !slot.InSample {
			p.Slots = append(p.Slots, fact.Slot{Part: fact.Part{Name: slot.Name}})
		}
	}
	return p
}

// fill puts values in a prompt's placeholders. A model that was shown one bare would not be the agent.
func fill(p *fact.Prompt, values map[string]string) (string, error) {
	var filled strings.Builder
	var missing []string
	from := 0
	for _, slot := range prose.Slots(p.Text) {
		isReal := slices.ContainsFunc(p.Slots, func(s fact.Slot) bool { return s.Name == slot.Name })
		value, isGiven := values[slot.Name]
		if isGiven && slot.Start >= from {
			filled.WriteString(p.Text[from:slot.Start] + value)
			from = slot.End
		} else if isReal && !isGiven && !slices.Contains(missing, slot.Name) {
			missing = append(missing, slot.Name)
		}
	}
	if missing != nil {
		return "", unresolved(p.File+" is completed at run time, with "+strings.Join(missing, ", "), "give each under values in the eval")
	}
	return filled.String() + p.Text[from:], nil
}

// agentsWithToolsOf returns the agents that have a tool which the eval names.
func (a *Agent) agentsWithToolsOf(e *evalfile.Eval) (agents []string) {
	named := slices.Concat(e.Next.MustCall, e.Next.NeverCall)
	for _, step := range slices.Concat(e.History, e.WentWrong) {
		named = append(named, step.Call)
	}
	for _, tool := range fact.Only[*fact.Tool](a.facts) {
		if slices.Contains(named, tool.Name) {
			agents = append(agents, tool.Agent)
		}
	}
	return agents
}

// toolsFor returns the tools of the prompt's agent, and of any other whose tools the eval names, such as a server in its own package.
func (a *Agent) toolsFor(e *evalfile.Eval, agent string) (tools []call.Tool, err error) {
	agents := append(a.agentsWithToolsOf(e), agent)
	seen := text.Set{}
	for _, tool := range fact.Only[*fact.Tool](a.facts) {
		isProviders := tool.Dialect == "builtin" || tool.Dialect == "a2a"
		if isProviders || seen[tool.Name] || agent != "" && !slices.Contains(agents, tool.Agent) {
			continue
		}
		if slices.Contains(tool.Unresolved, "parameters") {
			return nil, problem.New(fmt.Sprintf("the agent's tools cannot be resolved: the schema of %s is made at run time", tool.Name),
				"check in the result of its tools/list")
		}
		seen[tool.Name] = true
		schema := map[string]any{"type": "object", "properties": map[string]any{}}
		_ = json.Unmarshal([]byte(secret.Mask(tool.Input)), &schema) // without one, it takes no arguments
		tools = append(tools, call.Tool{Name: tool.Name, Description: tool.Description, Schema: schema})
	}
	slices.SortFunc(tools, func(x, y call.Tool) int { return strings.Compare(x.Name, y.Name) })
	return tools, nil
}
