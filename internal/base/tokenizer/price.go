package tokenizer

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/text"
)

// Each line holds a model, then its input and output price. The table was last compared
// with its source, the list prices that LiteLLM 1.114.2 collects, on 2026-12-25.
//
//go:embed prices.txt
var priceTable string

// Price is what a model costs, in US dollars per million tokens.
type Price struct {
	Input  float64 `json:"input" doc:"US dollars per million input tokens."`
	Output float64 `json:"output" doc:"US dollars per million output tokens."`
}

// Cents returns the cost of one call.
func (p Price) Cents(input, output float64) float64 {
	return (input*p.Input + output*p.Output) / 1e4
}

var listPrices = sync.OnceValue(func() map[string]Price {
	prices := map[string]Price{}
	for line := range strings.Lines(priceTable) {
		var model string
		var price Price
		if _, err := fmt.Sscan(line, &model, &price.Input, &price.Output); err == nil {
			prices[strings.ReplaceAll(model, ".", "-")] = price
		}
	}
	return prices
})

// PriceOf looks a model up in the user's prices, then in the built-in ones. An
// unknown model gives nil: a similar name is no evidence of a similar price.
func PriceOf(model string, own map[string]Price) *Price {
	if price, ok := own[model]; ok {
		return &price
	}
	name := canonical(model)
	match := "" // of several spellings the first in order wins, since a map has none
	for other := range own {
		if canonical(other) == name && (match == "" || other < match) {
			match = other
		}
	}
	if match != "" {
		return new(own[match])
	}
	if price, ok := listPrices()[name]; ok {
		return &price
	}
	return nil
}

var (
	vendorPrefix  = text.Pattern(`^(?:.*/)?(?:[a-z_-]+:)?(?:(?:[a-z]+\.)?anthropic\.)?`)
	releaseSuffix = text.Pattern(`(?:[-@](?:\d{8}|\d{4}-\d\d-\d\d|latest|preview|0|v\d:\d)|\[1m\])+$`)
	modelFamily   = text.Pattern(`^(?:gpt-|chatgpt|o[134](?:-|$)|claude|gemini|gemma|grok|deepseek|` +
		`(?:meta-|code)?llama|mi[sx]tral|codestral|qwen|command-|kimi|glm-|phi-?\d|nova-|sonar|(?:sonnet|opus|haiku)$)`)
)

// canonical drops what differs between spellings of one model: the gateway or
// vendor before it, the release date after it, and dots for dashes.
func canonical(model string) string {
	name := strings.ToLower(strings.TrimSpace(model))
	name = releaseSuffix().ReplaceAllString(name, "")
	return strings.ReplaceAll(vendorPrefix().ReplaceAllString(name, ""), ".", "-")
}

// IsModel reports whether a name belongs to a known family of language models.
func IsModel(name string) bool {
	name = strings.ToLower(name)
	return !strings.ContainsAny(name, " \n") &&
		(modelFamily().MatchString(name) || modelFamily().MatchString(vendorPrefix().ReplaceAllString(name, "")))
}
