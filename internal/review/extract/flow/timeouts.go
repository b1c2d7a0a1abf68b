package flow

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
	"github.com/septet/septet/internal/code/taint"
	"github.com/septet/septet/internal/review/fact"
)

// This file works out how long a call may wait.

func setTimeout(c *fact.Call, use taint.Use, timeout string) {
	c.Timeout, c.Unresolved = timeout, nil
	if timeout == "" && use.Model != nil && use.Model.Timeout != "" {
		c.Unresolved = []string{"timeout"}
	}
}

var timeoutKeys = text.SetOf("timeout timeout_ms signal")

// timeoutOf looks at the call, then at the client that it is made on. "" is unknown.
func timeoutOf(call constant.Value, use taint.Use, deadline bool) string {
	if use.Model == nil || use.Model.Timeout == "" {
		return ""
	}
	var positional constant.Value
	if at := use.Model.TimeoutAt; at != nil {
		positional = call.Argument(*at)
	}
	if deadline || use.Deadline || positional.Node != nil && !positional.Is(syntax.Null) {
		return fact.TimeoutSet
	}
	holders, unknown := holdersOf(call)
	for _, holder := range holders {
		if pair := holder.Pair(timeoutKeys); pair.Node != nil {
			if pair.With(pair.Value).Resolve().Is(syntax.Null) {
				return fact.TimeoutNone
			}
			return fact.TimeoutSet
		}
		isOwn := holder.Node == call.Node || holder.Is(syntax.Object)
		unknown = unknown || isOwn && slices.ContainsFunc(holder.Items, isSpread) && !passesNoTimeout(holder)
	}
	if unknown || setsTimeoutsElsewhere(call) || mayCarryDeadline(call) {
		return ""
	}
	return use.Model.Timeout
}

// mayCarryDeadline reports whether a call sends a request of Go's that may have been given a context.
func mayCarryDeadline(call constant.Value) bool {
	if call.Language() != syntax.Go || call.Callee() != "do" {
		return false
	}
	around := call.With(call.In.Node).Source()
	return !strings.Contains(around, "http.NewRequest(") || strings.Contains(around, "WithContext(")
}

// passesNoTimeout reports whether a call that is handed **keywords is known to get no timeout that way.
func passesNoTimeout(call constant.Value) bool {
	spread := call.Items[len(call.Items)-1]
	if !spread.Is(syntax.Spread) || call.Language() != syntax.Python || strings.Contains(call.With(call.In.Node).Source(), "timeout") {
		return false
	}
	keywords := call.With(spread.Value).Resolve()
	isWrittenHere := keywords.Is(syntax.Object) && keywords.In == call.In && !slices.ContainsFunc(keywords.Items, isSpread)
	return isWrittenHere || keywords.Is(syntax.Param) && call.IsWithout("timeout")
}

// holdersOf returns the calls and objects whose keys could set a call's options, and whether there may be others.
func holdersOf(call constant.Value) (holders []constant.Value, unknown bool) {
	given := call.Positional()
	candidates := []constant.Value{call}
	if call.Target.Is(syntax.Member) {
		client := call.With(call.Target.Target).Evaluate()
		given = slices.Concat(given, []constant.Value{client}, client.Positional())
		// It was made elsewhere, unless this file makes one with no options.
		unknown = (client.Is(syntax.Param) || client.Is(syntax.Assign)) && !strings.Contains(call.File().Text, "http.Client{}")
	}
	for _, argument := range given {
		candidates = append(candidates, argument.Resolve())
	}
	for _, holder := range candidates {
		if holder.Is(syntax.Call) || holder.Is(syntax.Object) {
			holders = append(holders, holder)
		}
		// In JavaScript the options come last, and may have been made elsewhere.
		isOptions := holder.Is(syntax.Param) && text.ContainsAny(text.Lower(holder.Name), "opt", "config", "init")
		unknown = unknown || isOptions && call.Language() == syntax.Script
	}
	return holders, unknown
}

// setsTimeoutsElsewhere reports whether the code near a call may give every connection a timeout.
func setsTimeoutsElsewhere(call constant.Value) bool {
	const reach = 20_000
	source := call.File().Text
	source = source[:min(len(source), reach)]
	mountsTimeout := strings.Contains(source, ".mount(") && text.ContainsAny(source, "timeout=", "Timeout")
	return mountsTimeout || text.ContainsAny(source, "setdefaulttimeout", "defaults.timeout", ".Timeout = ")
}
