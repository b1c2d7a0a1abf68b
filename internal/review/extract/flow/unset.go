package flow

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/code/taint"
)

var emptiness = text.Pattern(`^(?:(?:not |!)([\w.]+?)(?:\.length)?|len\(([\w.]+)\) == 0|([\w.]+?)(?:\.length ===? 0| ===? ""| is None))$`)

// opensWhenUnset finds a test of who is calling that everyone passes while its list or its secret is empty.
// A list of files, hosts or tools is left alone: to have none is a common choice.
func (r *reader) opensWhenUnset(fn *scope.Function) {
	isAboutCaller := func(name string) bool { return r.Library.HasPhrase("about_callers", name) }
	if !r.Library.Says("access_gate", fn.Name) && !r.Library.Says("checking", fn.Name) {
		return
	}
	for _, n := range fn.Node.Body {
		if !n.Is(syntax.If) || n.Target == nil || len(n.Body) == 0 {
			continue
		}
		last, empty := n.Body[len(n.Body)-1], emptiness().FindStringSubmatch(strings.Trim(fn.File.Source(n.Target), " "))
		if empty == nil || !last.Is(syntax.Return) || !last.Value.Is(syntax.Bool) || last.Value.Text != "true" {
			continue
		}
		setting := strings.Join(empty[1:], "")
		name := setting[strings.LastIndexByte(setting, '.')+1:]
		judgesCaller := isAboutCaller(fn.Name) || isAboutCaller(name) || len(fn.Params) > 0 && isAboutCaller(fn.Params[0].Name)
		if judgesCaller && r.Library.Says("admitting", name) && r.project.isAgent(fn.File) {
			r.lapse(taint.Site{In: fn, Node: last, Name: fn.Name}, "open_when_unset", "", nil).Detail = setting
		}
	}
}
