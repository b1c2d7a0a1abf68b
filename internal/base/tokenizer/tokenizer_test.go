package tokenizer

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCountEqualsTheTokenizer(t *testing.T) {
	parts := []string{"the", "Tool", "HTTP", " ", "  ", "\n", "'s", "'", `":{"`, "é", "日本", "12345", "/", ".", "_", "\u0301"}
	rapid.Check(t, func(t *rapid.T) {
		s := strings.Join(rapid.SliceOf(rapid.SampledFrom(parts)).Draw(t, "parts"), "")
		if want, _ := vocabulary().Count(s); Count(s) != want {
			t.Fatalf("%q: got %d, want %d", s, Count(s), want)
		}
	})
}

func TestPriceOf(t *testing.T) {
	own := map[string]Price{"gpt-4o": {Input: 7}, "house-model": {Input: 9}}
	for model, want := range map[string]float64{
		"claude-sonnet-4-20250514": 3, "anthropic/claude-haiku-4.5": 1, "openai:gpt-4.1": 2, "gpt-4.1-mini-2025-04-14": 0.4,
		"us.anthropic.claude-opus-4-1-20250805-v1:0": 15, "openai/gpt-4o": 7, "house-model": 9,
	} {
		if got := PriceOf(model, own); got == nil || got.Input != want {
			t.Errorf("%s: got %v, want %v", model, got, want)
		}
	}
	for _, model := range []string{"", "sonnet", "gpt-4o-ultra"} {
		if got := PriceOf(model, own); got != nil {
			t.Errorf("%q has the price %v", model, got)
		}
	}
}
