package code

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/review/fact"
)

var (
	pythonField = text.Pattern(`(?:^|[^{$\\])(\{([A-Za-z_]\w*)(?:\.\w+)*(?:=|![rs])?\})`)
	scriptField = text.Pattern(`(\$\{([A-Za-z_]\w*)(?:\.\w+)*\})`)
	fillsLater  = text.Pattern(`(?i)\.format|\.replace|template|render|substitute|from_?messages|\.sub\(`)
	bareJSON    = text.Pattern(`^\{ ?"\w+": ["\[{]`)
)

// unfilled adds a placeholder in plain quotes that names a variable at hand, and JSON whose braces an f-string reads as its own.
func (r *reader) unfilled(v, parent constant.Value) {
	written := v.Source()
	if !strings.Contains(written, "{") || !strings.Contains(written, " ") || parent.Is(syntax.Template) {
		return
	}
	if strings.HasPrefix(written, `f"""`) && strings.Count(written, `"""`) == 2 {
		if stray := prose.FormatFields(written).Stray; bareJSON().MatchString(stray) {
			r.addLapse(v, &fact.Lapse{Class: "stray_brace"}, stray)
		}
	}
	r.notInterpolated(v, parent)
}

func (r *reader) notInterpolated(v, parent constant.Value) {
	written, field := v.Source(), pythonField
	if v.Language() == syntax.Script {
		field = scriptField
	}
	if !v.Is(syntax.String) || written[0] == '`' || v.Language() != syntax.Python && v.Language() != syntax.Script {
		return
	}
	around := v.With(v.In.Node)
	isSent := parent.Is(syntax.Pair) && (parent.Name == "content" || parent.Name == "system")
	isPrompt := text.ContainsAny(text.Lower(v.In.Name+parent.Name+parent.Target.LastName()), "prompt", "instruction", "message")
	isAnswer := !around.Is(syntax.Module) && isAnswerOrError(parent)
	if !isAnswer && (!isSent && !isPrompt || len(written) < minPrompt/2) || fillsLater().MatchString(around.Source()) {
		return
	}
	for _, match := range field().FindAllStringSubmatch(written, -1) {
		isDeclared, mentions := variableIn(around, match[2])
		// Some frameworks fill in placeholders from their own state, and then the variable is passed on.
		if isDeclared && (mentions == 0 || isAnswer && !isPrompt || isSent && !around.Is(syntax.Module) || v.Language() == syntax.Script) {
			r.addLapse(v, &fact.Lapse{Class: "not_interpolated"}, match[1])
			return
		}
	}
}

// isAnswerOrError reports whether a node returns its text, or makes a result or an error of it.
func isAnswerOrError(parent constant.Value) bool {
	isError := parent.Is(syntax.Call) && len(parent.Items) == 1 && text.HasAnySuffix(parent.LastName(), "Error", "Exception")
	return isError || parent.Is(syntax.Return) || parent.Is(syntax.Pair) && (parent.Name == "text" || parent.Name == "error")
}

// variableIn reports whether a function has a variable, and how often it reads it.
func variableIn(fn constant.Value, name string) (isDeclared bool, reads int) {
	fn.Walk(func(n *syntax.Node) bool {
		fn.Spend(1)
		switch {
		case (n.Is(syntax.Param) || n.Is(syntax.Catch)) && n.Name == name:
			isDeclared = true
		case n.Is(syntax.Param) && n.Target != nil:
			isDeclared = isDeclared || slices.ContainsFunc(n.Target.Items, func(item *syntax.Node) bool { return item.Name == name })
		case n.Is(syntax.Assign) && n.Target.Is(syntax.Name) && n.Target.Name == name:
			isDeclared = true
			reads--
		case n.Is(syntax.Name) && n.Name == name:
			reads++
		}
		return !fn.Is(syntax.Module) || !n.Is(syntax.Func) && !n.Is(syntax.Class)
	})
	return isDeclared, reads
}
