package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/review/extract/prompt"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds the text that is written for a model: by where it goes, and where that cannot be seen, by where it is kept.

const (
	// minPrompt keeps labels and one-line questions out. Text that is only kept among prompts must be longer.
	minPrompt     = 40
	minKeptPrompt = 120
	// maxPromptCalls is how many calls deep the parts of a prompt are looked for.
	maxPromptCalls = 2
)

var addressing = text.Pattern(`(?im)^\W*(?:you are|you're|act as) (?:an?|the|\w+,) |\byour (?:task|job|role|goal) is\b`)

// vagueKeys hold text for a person as often as for a model.
var vagueKeys = text.SetOf("instructions instruction system system_message prompt user_prompt user_message expected_output")

// promptUnder reads a key or a variable whose name says that it holds a prompt, and reports whether it is one.
func (r *reader) promptUnder(v constant.Value, name string, parents []*syntax.Node) bool {
	key, given := text.Snake(name), v.With(v.Value)
	parent := v.With(parents[len(parents)-1])
	isSystem := r.known.SystemPrompts[key] || key == "prompt" && strings.Contains(parent.Callee(), "agent")
	switch {
	case v.Is(syntax.Pair) && (isSystem || r.known.Prompts[key]):
		if !vagueKeys[key] || r.isForModel(parent, parents) || isAddressed(given) {
			r.prompt(given, ownerOf(v, parents)+" "+name, roleIf(isSystem))
		}
	case !v.Is(syntax.Assign) || !r.isNamedForPrompt(name):
		return false
	case v.In.Node.Kind == syntax.Module:
		r.prompt(given, strings.TrimSpace(className(parents)+" "+name), roleOf(name))
	case !r.makesPrompt(v.In.Name) && len(spelled(given)) >= minKeptPrompt:
		r.prompt(given, ownerOf(v, parents)+" "+name, roleOf(name))
	}
	return true
}

func (r *reader) isNamedForPrompt(name string) bool {
	return r.library.Says("prompting", name) && !r.library.Says("for_people", name)
}

var (
	promptParts = text.SetOf("parts text template section message content block")
	takingWords = text.SetOf("by from for with on cmd handle execute run send parse show ask")
)

// makesPrompt reports whether a function's name says that it returns a prompt, and not that it takes one.
func (r *reader) makesPrompt(name string) bool {
	words := text.Words(name)
	if len(words) > 1 && promptParts[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || !r.isNamedForPrompt(name) || !r.library.Words("prompting")[words[len(words)-1]] {
		return false
	}
	return !takingWords[words[0]] && !takingWords[words[max(0, len(words)-2)]]
}

func roleOf(name string) string { return roleIf(strings.Contains(text.Lower(name), "system")) }

func roleIf(isSystem bool) string {
	if isSystem {
		return fact.RoleSystem
	}
	return fact.RoleTemplate
}

func spelled(v constant.Value) string {
	content, where := v.AsText()
	return when(where.Node != nil, content)
}

// isAddressed reports whether text tells its reader who to be.
func isAddressed(v constant.Value) bool { return addressing().MatchString(spelled(v)) }

// isForModel reports whether a call or an object sets up a model, an agent or a server, by its name or its other keys.
func (r *reader) isForModel(holder constant.Value, parents []*syntax.Node) bool {
	hasKey := slices.ContainsFunc(holder.Items, func(item *syntax.Node) bool {
		return item.Is(syntax.Pair) && r.library.Words("model_keys")[text.Snake(item.Name)]
	})
	if holder.Is(syntax.Object) && holder.Type == nil && len(parents) > 1 && parents[len(parents)-2].Is(syntax.Call) {
		holder = holder.With(parents[len(parents)-2])
	}
	called := holderName(parents)
	if holder.Is(syntax.Call) && holder.Target != nil {
		called = text.Clip(holder.With(holder.Target).Source(), 80)
	} else if holder.Is(syntax.Object) && holder.Type != nil {
		called = holder.Type.LastName()
	}
	return hasKey || r.library.Says("model_words", called) || r.known.Prompts[holder.Callee()]
}

// ownerOf names what a prompt belongs to. The name of a call such as create or __init__ says less than that of its place.
func ownerOf(v constant.Value, parents []*syntax.Node) string {
	for _, parent := range slices.Backward(parents) {
		if name := v.With(parent).Get("name"); parent.Is(syntax.Call) && name.Is(syntax.String) {
			return name.Text
		}
	}
	if fn := v.In.Named(); fn != nil && fn.Name != "__init__" && fn.Name != "constructor" {
		return fn.Name
	}
	return cmp.Or(className(parents), holderName(parents))
}

func className(parents []*syntax.Node) string {
	for _, parent := range slices.Backward(parents) {
		if parent.Is(syntax.Class) {
			return parent.Name
		}
	}
	return ""
}

// promptInCall reads a call that makes a message or a template, or that asks a model.
func (r *reader) promptInCall(call constant.Value, parents []*syntax.Node) {
	name := call.Callee()
	isSystem := r.known.SystemPrompts[name] && name != "system"
	isAsking := r.library.Words("asking")[name] && call.Target.Is(syntax.Member)
	asksModel := isAsking && r.library.Says("model_words", call.Target.Target.LastName())
	if isSystem || r.known.Prompts[name] && name != "prompt" || asksModel {
		given := cmp.Or(call.Argument(0), call.Get("content"), call.Get("template"))
		r.prompt(given, ownerOf(call, parents)+" "+call.LastName(), roleIf(isSystem))
	}
}

// promptInMessage reads {role, content} and LangChain's (role, content).
func (r *reader) promptInMessage(message constant.Value, parents []*syntax.Node) {
	role, content := message.Get("role"), message.Get("content")
	if message.Is(syntax.List) && len(message.Items) == 2 && parents[len(parents)-1].Is(syntax.List) {
		role, content = message.Argument(0), message.Argument(1)
	}
	if !role.Is(syntax.String) {
		return
	}
	switch role.Text {
	case "system", "developer":
		r.prompt(content, ownerOf(message, parents)+" system message", fact.RoleSystem)
	case "user", "human":
		r.prompt(content, ownerOf(message, parents)+" user message", fact.RoleTemplate)
	}
}

// keptPrompt reads a function, or a variable of a file or a class, that is named for prompts or kept in a file that is.
func (r *reader) keptPrompt(v constant.Value, parents []*syntax.Node) {
	if !v.Is(syntax.Func) && !v.Is(syntax.Assign) || strings.HasSuffix(r.main.Path, "sx") {
		return // in a page, a prompt is what a person types
	}
	isAmongPrompts := r.isAmongPrompts
	switch {
	case v.Is(syntax.Func) && v.Function() != nil && v.Function().Name != "":
		name := v.Function().Name
		if r.makesPrompt(name) || isAmongPrompts && v.In.Node.Kind == syntax.Module && !r.library.Says("for_people", name) {
			r.promptFrom(v, roleOf(name), maxPromptCalls)
		}
	case v.Is(syntax.Assign) && v.In.Node.Kind == syntax.Module && (v.Value.Is(syntax.String) || v.Value.Is(syntax.Template)):
		given, name := v.With(v.Value), v.Target.LastName()
		isDescription := strings.Contains(text.Lower(name), "desc") // of a tool, which has its own fact
		if !isDescription && (isAmongPrompts && isProse(spelled(given)) || isAddressed(given)) {
			r.prompt(given, strings.TrimSpace(className(parents)+" "+name), fact.RoleTemplate)
		}
	}
}

var codeLike = text.Pattern(`(?m)[;{]$|^\s*(?:SELECT|INSERT|CREATE|#!/)`)

// isProse tells sentences from code, queries and patterns.
func isProse(s string) bool {
	lines := strings.Count(s, "\n") + 1
	return len(s) >= minKeptPrompt && strings.Count(s, " ") > len(s)/12 && len(codeLike().FindAllString(s, -1)) <= lines/4
}

// prompt adds text where it is written. One that is used as a system prompt anywhere is one.
func (r *reader) prompt(v constant.Value, name, role string) {
	resolved := v.Resolve()
	if resolved.Is(syntax.Call) {
		resolved = cmp.Or(resolved.Enter(), firstOf(resolved.Implementations()), resolved)
	}
	if resolved.Is(syntax.Func) && (len(resolved.Body) > 1 || spelled(v) == "") {
		r.promptFrom(resolved, role, maxPromptCalls)
		return
	}
	if (v.Is(syntax.Name) || v.Is(syntax.Member)) && resolved.Node != v.Node && resolved.In.Node.Kind == syntax.Module {
		name = v.Name
	}
	content := spelled(v)
	if strings.Count(content, " ") >= 2 && (len(content) >= minPrompt || role == fact.RoleSystem) {
		r.addPrompt(v.Evaluate(), content, name, role)
	}
}

func firstOf(values []constant.Value) constant.Value { return cmp.Or(values...) }

// promptFrom makes one prompt of the sentences in a function, in order, however it puts them together.
// The functions that it calls for parts give prompts of their own.
func (r *reader) promptFrom(fn constant.Value, role string, depth int) {
	if p, isRead := r.prompts[placeOf(fn)]; isRead && (p == nil || role != fact.RoleSystem || p.Role == role) {
		return
	}
	if r.prompts[placeOf(fn)] == nil {
		r.prompts[placeOf(fn)] = nil
	}
	inside := fn.Within(fn.Function())
	var parts []string
	var callees []constant.Value
	for _, statement := range fn.Body {
		statement.Walk(func(n *syntax.Node) bool {
			part := inside.With(n)
			part.Spend(1)
			switch {
			case n.Is(syntax.String), n.Is(syntax.Template):
				if content := r.sentencesOf(part); content != "" {
					parts = append(parts, content)
				}
				return n.Is(syntax.Template) // a conditional part has more
			case n.Is(syntax.Call) && depth > 0:
				callees = append(callees, part.With(n.Target).Resolve())
			}
			return !n.Is(syntax.Raise) && !r.isAside(n)
		})
	}
	if content := strings.Join(parts, "\n"); len(content) >= minKeptPrompt || role == fact.RoleSystem && len(content) >= minPrompt {
		name := fn.Function().Name
		if class := fn.Function().Class; class != nil && len(text.Words(name)) == 1 { // render, say
			name = class.Node.Name + " " + name
		}
		r.addPrompt(fn, content, name, role)
	}
	for _, callee := range callees {
		if callee.Function() != nil && callee.File() == fn.File() {
			r.promptFrom(callee, role, depth-1)
		}
	}
}

// sentencesOf spells a literal if it has words, with {name} for each part that is filled in.
// A string within a template is left to that template.
func (r *reader) sentencesOf(literal constant.Value) string {
	if r.inTemplate[literal.Node] {
		return ""
	}
	var out strings.Builder
	out.WriteString(literal.Text)
	for _, item := range literal.Items {
		if item.Is(syntax.String) {
			r.inTemplate[item] = true
			out.WriteString(item.Text)
		} else if !item.Is(syntax.If) {
			out.WriteString("{" + text.Clip(literal.With(item).Source(), 60) + "}")
		}
	}
	return when(strings.Count(strings.TrimSpace(out.String()), " ") >= 2, strings.TrimSpace(out.String()))
}

// isAside reports whether a call tells a person something, so that its text is no part of a prompt.
func (r *reader) isAside(n *syntax.Node) bool {
	words := text.Words(n.LastName())
	return n.Is(syntax.Call) && len(words) > 0 && (r.library.Words("log_levels")[words[0]] || words[len(words)-1] == "error")
}

func (r *reader) addPrompt(at constant.Value, content, name, role string) {
	if known := r.prompts[placeOf(at)]; known != nil {
		if role == fact.RoleSystem {
			known.Role = role
		}
		return
	}
	// Text within a function that is a prompt as a whole counts once.
	if fn := at.In.Named(); fn != nil && !at.Is(syntax.Func) {
		if whole := r.prompts[place{at.File().Path, fn.Node.Start}]; whole != nil {
			whole.Role = roleIf(whole.Role == fact.RoleSystem || role == fact.RoleSystem)
			return
		}
	}
	name = strings.TrimSpace(name)
	quote := source.Quote{Text: content, Start: at.Start, End: at.End}
	if p := prompt.Read(r.fileOf(at), quote, prompt.Prompt{ID: name, Name: name, Role: role}); p != nil {
		p.InCode, r.prompts[placeOf(at)] = true, p
	}
}
