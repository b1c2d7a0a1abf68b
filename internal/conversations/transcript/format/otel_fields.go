package format

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/transcript/field"
	"github.com/septet/septet/internal/conversations/transcript/lazyjson"
)

var (
	// metadataPrefixes are those under which SDKs put a program's own values.
	metadataPrefixes = []string{
		"metadata.", "langfuse.trace.metadata.", "langsmith.metadata.", "ai.telemetry.metadata.", "traceloop.association.properties.",
	}
	// conventionPrefixes are those of attributes that describe one span, or the machine that made it.
	conventionPrefixes = strings.Fields(`gen_ai. llm. ai. input. output. tool message. retrieval. embedding. openinference. traceloop.
		langfuse. langsmith. logfire. gcp. otel. telemetry. http. url. server. db. code. exception. error. event. process. host. os.
		thread. user. enduser. session. service.instance. context. span parent status start end kind`)
	conventionFields = text.SetOf(`gen_ai.agent.name gen_ai.agent.version gen_ai.prompt.name gen_ai.prompt.version
		llm.prompt_template.version langfuse.version langfuse.release langfuse.environment`)
)

// spanFields returns the fields among the attributes of a span and of its resource.
func spanFields(a attributes, resource lazyjson.Value) (fields field.List) {
	shared := attributes{}
	shared.add("", resource.Get("attributes"))
	fields.AddMembers(a.get("metadata").Embedded())
	for _, from := range [...]attributes{a, shared} {
		var names []string
		for name := range from {
			if !text.HasAnyPrefix(name, conventionPrefixes...) || conventionFields[name] || text.HasAnyPrefix(name, metadataPrefixes...) {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		for _, name := range names {
			short := name
			for _, prefix := range metadataPrefixes {
				short = strings.TrimPrefix(short, prefix)
			}
			fields.AddValue(short, from[name])
		}
	}
	return fields
}
