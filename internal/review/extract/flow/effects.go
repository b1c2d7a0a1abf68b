package flow

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/taint"
	"github.com/septet/septet/internal/detect/effect"
	"github.com/septet/septet/internal/review/fact"
)

// This file takes a tool's body for evidence of its side effect, where its name is mild or says nothing.

func raise(t *fact.Tool, class effect.Class, reason string) {
	if class.Rank() > t.InferredEffect.Rank() && (t.InferredEffect != effect.Write || !t.EffectIsPlain) {
		t.InferredEffect, t.EffectReason, t.EffectIsPlain = class, reason, false
	}
}

// effectOnFile looks at what is done to a file that an argument names. A tool that only tidies its own files has no side effect.
func (r *reader) effectOnFile(t *fact.Tool, event taint.Event) {
	if t == nil || event.Kind != "path" || event.Depth > 2 {
		return
	}
	for _, use := range r.Known(event.In).Uses {
		if use.Node == event.Node && use.Model != nil && use.Model.Effect != "" {
			raise(t, effect.Class(use.Model.Effect), "its code calls "+use.Name+" on an argument")
		}
	}
	if event.Name == "open" && t.InferredEffect != effect.Read {
		call := r.At(event.In, event.Node)
		if mode := call.Argument(1).AsName() + call.Get("mode").AsName(); strings.ContainsAny(mode, "wax") {
			raise(t, effect.Write, "its code writes the file that it is given")
		}
	}
}

// effectOfRequest goes by a request's method. POST says nothing, since it is how most searches are sent.
func effectOfRequest(t *fact.Tool, call constant.Value) {
	switch method := methodOf(call); method {
	case "delete":
		raise(t, effect.Destructive, "its code sends an HTTP DELETE")
	case "put", "patch":
		raise(t, effect.Write, "its code sends an HTTP "+strings.ToUpper(method))
	}
}

// methodOf returns a request's method in lower case, or else the name of the function that sends it.
func methodOf(call constant.Value) string {
	for _, holder := range []constant.Value{call.Argument(0).Resolve(), call.Argument(1).Resolve(), call} {
		if given := holder.Get("method").AsName(); given != "" {
			return text.Lower(given)
		}
	}
	if call.Callee() == "request" {
		return text.Lower(call.Argument(0).AsName())
	}
	return call.Callee()
}

var (
	deleting = text.Pattern(`(?i)^\s*(?:delete\s+from|drop\s+(?:table|database|schema)|truncate\s+table)\s`)
	writing  = text.Pattern(`(?is)^\s*(?:insert\s+into|update\s.*\sset)\s`)
	// A reading tool may keep its own notes.
	ownTables = text.Pattern(`(?i)cache|log|audit|histor|usage|stat|session|te?mp`)
)

func effectOfStatement(t *fact.Tool, statement string) {
	switch opening := statement[:min(len(statement), 40)]; {
	case ownTables().MatchString(opening):
	case deleting().MatchString(statement):
		raise(t, effect.Destructive, "its code runs SQL that deletes")
	case writing().MatchString(statement):
		raise(t, effect.Write, "its code runs SQL that writes")
	}
}
