package flow

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/code/taint"
	"github.com/septet/septet/internal/detect/effect"
)

// This file reads what code does when something has failed.

// IsFailureBranch reports whether a statement's body runs when something has failed: it is a handler, or Go's "if err != nil".
func IsFailureBranch(n *syntax.Node) bool {
	isErrorTest := n.Is(syntax.If) && n.Target.Is(syntax.Binary) && n.Target.Text == "!=" && n.Target.Value.Is(syntax.Null) &&
		strings.HasSuffix(text.Lower(n.Target.Target.LastName()), "err")
	return n.Is(syntax.Catch) || isErrorTest
}

// TellsOfFailure reports whether some source has a word for a failure.
func TellsOfFailure(source string) bool { return saysFailure().MatchString(source) }

func onFailure(fn *scope.Function, visit func(branch *syntax.Node)) {
	own(fn.Node.Body, func(n *syntax.Node) {
		if IsFailureBranch(n) {
			visit(n)
		}
	})
}

// returnedBy returns what a branch always ends by returning, or an unknown.
func (r *reader) returnedBy(fn *scope.Function, branch *syntax.Node) (statement *syntax.Node, v constant.Value) {
	if len(branch.Body) == 0 {
		return nil, v
	}
	last := branch.Body[len(branch.Body)-1]
	if !last.Is(syntax.Return) || last.Text == "yield" {
		return nil, v
	}
	return last, r.At(fn, last.Value)
}

// isBroad reports whether a handler takes any error, and not only one that it expects.
func isBroad(branch *syntax.Node) bool {
	anyError := []string{"", "Exception", "BaseException", "any", "unknown"}
	return !branch.Is(syntax.Catch) || slices.Contains(anyError, branch.Type.LastName()) && !branch.Type.Is(syntax.List)
}

// isForOutage reports whether a handler takes the errors of a service that cannot be reached.
func isForOutage(handler constant.Value) bool {
	return handler.Type != nil && text.ContainsAny(text.Lower(handler.With(handler.Type).Source()), passingFaults...)
}

var verdictKeys = text.SetOf("allowed allow authorized valid is_valid ok safe permitted")

// failsOpen finds a check that lets its caller in when it could not be made.
func (r *reader) failsOpen(fn *scope.Function) {
	says := func(list string) bool { return r.Library.Says(list, fn.Name) }
	isAboutTarget := says("about_urls") || says("about_commands") || says("about_paths")
	isAboutAccess := isAboutTarget || text.ContainsAny(text.Lower(fn.Name), "token", "signature")
	lets := "true"
	switch first := append(text.Words(fn.Name), "")[0]; {
	case says("about_form"), first == "needs", first == "requires", first == "should":
		return
	case says("refusing") && isAboutAccess && !says("about_urls"):
		lets = "false"
	case !says("access_gate") && !says("approval_gate") && (!says("checking") || !isAboutAccess):
		return
	}
	onFailure(fn, func(branch *syntax.Node) {
		statement, verdict := r.returnedBy(fn, branch)
		if pair := verdict.Pair(verdictKeys); pair.Node != nil {
			verdict = pair.With(pair.Value)
		} else if verdict.Is(syntax.List) && (fn.File.Language != syntax.Go || verdict.Argument(1).Is(syntax.Null)) {
			verdict = verdict.Argument(0)
		}
		isUndecided := isBroad(branch) || isForOutage(r.At(fn, branch))
		if verdict.Is(syntax.Bool) && verdict.Text == lets && isUndecided && r.project.isAgent(fn.File) {
			r.lapse(taint.Site{In: fn, Node: statement, Name: fn.Name}, "fails_open", "", nil)
		}
	})
}

// errorBranches finds where a tool makes an ordinary result of a failure.
func (r *reader) errorBranches(e entry, s *taint.Summary) {
	tool := r.owners(e, nil)[0].name

	onFailure(e.fn, func(branch *syntax.Node) {
		statement, result := r.returnedBy(e.fn, branch)
		if statement == nil {
			return
		}
		site := taint.Site{In: e.fn, Node: statement, Name: tool}
		switch class := classOfResult(result); {
		case class == "error_as_success" && isBroad(branch), class == "error_as_result" && speaksMCP(e.fn.File):
			r.lapse(site, class, tool, nil)
		}
	})
	r.swallowedFailure(e.fn, tool)
	if speaksMCP(e.fn.File) {
		r.unmarkedRefusals(e.fn, tool)
	}
	for _, call := range s.Calls {
		if !call.IsCallback && isDropped(call.Node, call.Context) && r.returnsFailures(call.Callee) {
			for _, by := range r.owners(e, call.Case) {
				if by.tool == nil || by.tool.Effect().Rank() >= effect.Write.Rank() {
					r.lapse(taint.Site{In: e.fn, Node: call.Node, Name: call.Callee.Name}, "failure_dropped", by.name, nil)
				}
			}
		}
	}
}

// swallowedFailure finds a tool whose only work is in a try with a handler that at most logs, and that then says that it worked.
func (r *reader) swallowedFailure(fn *scope.Function, tool string) {
	body := fn.Node.Body
	if len(body) < 2 || !body[len(body)-2].Is(syntax.Try) || !body[len(body)-1].Is(syntax.Return) {
		return
	}
	answer := fn.File.Source(body[len(body)-1])
	isWork := func(n *syntax.Node) bool {
		return n.Is(syntax.Try) || n.Is(syntax.Call) || n.Is(syntax.Loop) || n.Value.Is(syntax.Call)
	}
	if !saysSuccess().MatchString(answer) || saysFailure().MatchString(answer) || slices.ContainsFunc(body[:len(body)-2], isWork) {
		return
	}
	for _, handler := range body[len(body)-2].Items {
		acts := false
		own(handler.Body, func(n *syntax.Node) {
			isOtherCall := n.Is(syntax.Call) && slices.Contains(handler.Body, n) && !isLogging(n)
			acts = acts || isOtherCall || n.Is(syntax.Return) || n.Is(syntax.Raise) || n.Is(syntax.Assign)
		})
		if isBroad(handler) && !acts {
			r.lapse(taint.Site{In: fn, Node: handler, Name: tool}, "error_as_success", tool, nil)
		}
	}
}

var loggers = text.SetOf("log logger logging console slog")

func isLogging(call *syntax.Node) bool {
	return call.Is(syntax.Call) && call.Target.Is(syntax.Member) && loggers[strings.Trim(text.Lower(call.Target.Target.LastName()), "_")]
}

var opensWithFailure = text.Pattern("^[^\"'`]*(?:[\"']text[\"'][^\"'`]*)*[\"'`](?:❌ ?)?(?:Error|Failed)\\b")

// unmarkedRefusals finds the branches, other than handlers, whose result calls itself an error and is not marked as one.
func (r *reader) unmarkedRefusals(fn *scope.Function, tool string) {
	own(fn.Node.Body, func(branch *syntax.Node) {
		if !branch.Is(syntax.If) || IsFailureBranch(branch) {
			return
		}
		statement, result := r.returnedBy(fn, branch)
		if statement != nil && classOfResult(result) == "error_as_result" && opensWithFailure().MatchString(result.Source()) {
			r.lapse(taint.Site{In: fn, Node: statement, Name: tool}, "error_as_result", tool, nil)
		}
	})
}

// errorResults reads a function that is there to make a tool's result of an error, and finds the results that it leaves unmarked.
func (r *reader) errorResults(s *taint.Summary) {
	fn := s.Function
	if !speaksMCP(fn.File) || !slices.Contains(text.Words(fn.Name), "error") || !strings.Contains(fn.File.Source(fn.Node), "content") {
		return
	}
	for _, exit := range s.Exits {
		result := r.At(fn, exit.Node.Value)
		if exit.Node.Is(syntax.Return) && result.Get("content").Is(syntax.List) && isPlainResult(result) {
			r.lapse(taint.Site{In: fn, Node: exit.Node, Name: fn.Name}, "error_as_result", "", nil)
		}
	}
}

var (
	saysFailure = text.Pattern(`(?i)error|fail|unable|could ?n.?t|cannot|can.t|exception|invalid|denied|not found|timed? ?out|❌|错误|失败`)
	saysSuccess = text.Pattern(`(?i)^\W*(?:ok|done|success\w*|completed?)\W*$|success"?'?\W+true|successfully|status\W+(?:ok|success)`)
)

func speaksMCP(file *scope.File) bool {
	return slices.ContainsFunc(file.Imports, func(n *syntax.Node) bool {
		return text.ContainsAny(text.Lower(n.Text+n.Name), "mcp", "modelcontextprotocol")
	})
}

// resultOf returns what a return gives, without Go's nil error. With any other error it is unknown.
func resultOf(returned constant.Value) constant.Value {
	if returned.Is(syntax.List) && returned.Language() == syntax.Go {
		if last := returned.Items[len(returned.Items)-1]; !last.Is(syntax.Null) {
			return constant.Value{}
		}
		returned = returned.Argument(0)
	}
	return returned.Resolve()
}

var errorMark = text.Pattern(`(?i)is_?error["']?\s*[:=]\s*true|^[\w.]*error\w*\(`)

// isMarkedAsError reports whether a program, and not only a reader, can tell that a result is a failure.
func isMarkedAsError(returned constant.Value) bool {
	result := resultOf(returned)
	if result.Node == nil {
		return returned.Node != nil
	}
	return errorMark().MatchString(result.Source())
}

// isPlainResult reports whether a result is text that is written out here, with nothing to mark it as a failure.
func isPlainResult(result constant.Value) bool {
	source := result.Source()
	if text.ContainsAny(text.Lower(source), "iserror", "is_error") || slices.ContainsFunc(result.Items, isSpread) {
		return false
	}
	return result.Is(syntax.String) || result.Is(syntax.Template) || result.Get("content").Node != nil ||
		text.ContainsAny(source, "TextContent(", "NewToolResultText(")
}

func isSpread(n *syntax.Node) bool { return n.Is(syntax.Spread) }

// classOfResult says whether what is returned for a failure passes for a success, or says that it failed without being marked so.
func classOfResult(returned constant.Value) string {
	result := resultOf(returned)
	if result.Node == nil {
		return ""
	}
	source := result.Source()
	isEmpty := result.Is(syntax.Null) || result.IsLiteral() && result.Text == "" && len(result.Items) == 0
	switch saysSo := saysFailure().MatchString(source); {
	case isEmpty, result.IsLiteral() && saysSuccess().MatchString(source) && !saysSo:
		return "error_as_success"
	case saysSo && isPlainResult(result.Evaluate()) && !errorMark().MatchString(source):
		return "error_as_result"
	}
	return ""
}

// isDropped reports whether a call stands as a statement of its own, outside any handler.
func isDropped(call *syntax.Node, c taint.Context) bool {
	return !call.Has(syntax.Later) && c.Block.Catch == nil && slices.Contains(c.Block.Steps, call)
}

var bookkeeping = text.SetOf(`log track record capture emit notify report telemetry cleanup clean close cache send metrics progress
	ensure init try maybe`)

func isBookkeeping(fn *scope.Function) bool { return bookkeeping.Any(text.Words(fn.Name)) }

// unheededFailure finds a tool that asks for a change, by a call that fails silently, and never looks at the answer.
func (r *reader) unheededFailure(by owner, v visit, use taint.Use) {
	call := v.fn.Inside().With(use.Node)
	isRead := by.tool.Effect() == effect.Read || use.Class == "http" && !text.ContainsAny(methodOf(call), "post", "put", "patch", "delete")
	if use.Model == nil || !use.Model.Silent || isRead || use.Block.Catch != nil {
		return
	}
	switch {
	case len(v.way) == 0 && isDropped(use.Node, use.Context) && call.Get("check").Node == nil:
		r.lapse(use.Site, "failure_dropped", by.name, nil)
	case v.dropped != nil && !mayRaise(use.In):
		way := append(slices.Clip(v.way), r.step(use.In, use.Node, use.Name, "nothing is raised if "+use.Name+" fails"))
		r.lapse(*v.dropped, "failure_dropped", by.name, way)
	}
}

var raising = text.Pattern(`(?i)raise_for_status|check\s*=\s*true|check_returncode|(?:check|ensure|assert|handle)\w*\(`)

// mayRaise reports whether a function has a way to raise a failure that none of its own handlers swallows.
func mayRaise(fn *scope.Function) bool {
	raises, catches := false, false
	own(fn.Node.Body, func(n *syntax.Node) {
		raises = raises || n.Is(syntax.Raise)
		catches = catches || n.Is(syntax.Catch) && (isBroad(n) || strings.Contains(fn.File.Source(n), "HTTPError"))
	})
	return raises || !catches && raising().MatchString(fn.File.Source(fn.Node))
}

// returnsFailures reports whether a function tells of a failure by its result, and in no other way.
func (r *reader) returnsFailures(fn *scope.Function) bool {
	if isBookkeeping(fn) {
		return false
	}
	if fn.File.Language == syntax.Go {
		return fn.Node.Type.LastName() == "error"
	}
	return slices.ContainsFunc(r.Known(fn).Exits, func(exit taint.Exit) bool {
		v := r.At(fn, exit.Node.Value)
		if !exit.Node.Is(syntax.Return) || v.Node == nil {
			return false
		}
		message, where := v.AsText()
		isRefusal := v.Is(syntax.Bool) && v.Text == "false" && exit.Block.Catch != nil
		return isRefusal || where.Node != nil && saysFailure().MatchString(message[:min(len(message), 12)])
	})
}
