package model

import "github.com/septet/septet/internal/reader/model/call"

// safeTokens is a limit on the answer that nearly every model takes.
const safeTokens = 4096

// inDialect returns a request without the parts that a server has refused.
func inDialect(request Request, d call.Dialect) Request {
	if d.Format != call.Strict {
		request = withSchemaInPrompt(request)
	}
	if d.NoEffort {
		request.Effort = ""
	}
	if d.NoTools && canDropTools(request) {
		request.Tools = nil
	}
	if d.MostTokens > 0 {
		request.MaxTokens = min(request.MaxTokens, d.MostTokens)
	}
	return request
}

func canDropTools(request Request) bool {
	return request.Tools != nil && request.ToolsOptional && request.History == nil
}

// adapt returns the dialect without the part of a request that a server complained of.
func adapt(d call.Dialect, sent Request, r *rejection) call.Dialect {
	if r == nil {
		return d
	}
	namesLimit := r.mentions("max_tokens", "max_completion_tokens", "max_output_tokens")
	isUnknown := r.mentions("unsupported", "not supported", "unknown", "unrecognized", "not permitted")
	canShorten := sent.MaxTokens > safeTokens
	switch kind := r.kind(); {
	case !d.Responses && r.mentions("v1/responses", "not a chat model"):
		d.Responses = true
	case kind == tooLong && canShorten: // the room for the answer counts towards the context
		d.MostTokens = max(sent.MaxTokens/2, safeTokens)
	case kind != badRequest && kind != serverFault:
	case r.mentions("prompt_cache", "cache_control"):
		d.CacheMarks = false
	case r.mentions("encrypted"):
		d.NoReasoning = true
	case sent.Effort != "" && (r.mentions("effort", "thinking") || d.Format != call.Strict && r.mentions("output_config")):
		d.NoEffort = true
	case canDropTools(sent) && r.mentions("tool", "function call"):
		d.NoTools = true
	case r.mentions("response_format", "json_schema", "json_object", "text.format", "output_config", "output format", "structured output"):
		d.Format = min(d.Format+1, call.FreeText)
	case namesLimit && isUnknown:
		d.OldLimit = !d.OldLimit
	case namesLimit && canShorten:
		d.MostTokens = max(sent.MaxTokens/2, safeTokens)
	}
	return d
}
