package source

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/review/fact"
)

// measures says what a key limits. A key counts if it ends in one of these.
var measures = map[string]string{
	"turns": `max_turns max_session_turns max_iter max_iters max_iterations max_steps recursion_limit max_rounds max_round
		max_loops max_consecutive_auto_reply turn_limit`,
	"calls": "max_tool_calls max_llm_calls max_requests max_rpm request_limit tool_calls_limit tool_call_limit max_uses",
	"output": `token_limit max_tokens max_output_tokens max_completion_tokens max_new_tokens
		budget_tokens thinking_budget max_thinking_tokens`,
	"concurrency": "concurrency max_concurrent max_parallel max_workers max_threads max_parallel_tool_calls",
	"retrieval":   "top_k max_hops max_num_results num_results n_results max_chunks fetch_k",
	"timeout":     "timeout timeout_ms timeout_sec timeout_secs timeout_seconds timeout_s max_execution_time",
	"retries":     "retries max_attempts max_retry_limit retry_limit retry_count",
}

// measureByKey is measures turned round, since every key of every file is looked up.
var measureByKey = map[string]string{}

func init() {
	for measure, keys := range measures {
		for key := range strings.FieldsSeq(keys) {
			measureByKey[key] = measure
		}
	}
}

// MeasureOf returns what a key in snake case limits, or "".
func MeasureOf(key string) string {
	// These two may have other words in the middle, as max_agent_iterations has.
	if strings.HasPrefix(key, "max_") && !strings.Contains(key, "parallel") {
		switch {
		case strings.HasSuffix(key, "_tool_calls"):
			return "calls"
		case strings.HasSuffix(key, "_iterations"):
			return "turns"
		}
	}
	for key != "" && measureByKey[key] == "" {
		_, key, _ = strings.Cut(key, "_")
	}
	return measureByKey[key]
}

// AddModel adds a choice of model, with its price if that is known.
func (f File) AddModel(key, name string, span text.Span) {
	model := &fact.Model{Model: name}
	if price := tokenizer.PriceOf(name, f.Config.Prices); price != nil {
		model.InputPrice, model.OutputPrice = &price.Input, &price.Output
	}
	f.Add(model, f.Local(key), key, span)
}

// IsModelKey reports whether a key in snake case, such as smart_llm or openai_model_name, is named as one that chooses a model.
func IsModelKey(key string) bool {
	key = strings.TrimSuffix(strings.TrimSuffix(key, "_name"), "_id")
	last := key[strings.LastIndexByte(key, '_')+1:]
	return last == "model" || last == "llm"
}
