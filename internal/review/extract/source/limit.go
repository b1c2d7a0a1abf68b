package source

import (
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/fact"
)

var noLimit = text.SetOf("unlimited infinite infinity inf .inf forever -1")

// LimitOf returns the limit that a setting is, or nil.
func LimitOf(n *document.Node, key string) *fact.Limit {
	limit := &fact.Limit{Measure: MeasureOf(key)}
	value := strings.ToLower(n.Text)
	number, err := strconv.ParseFloat(value, 64)
	switch {
	case limit.Measure == "":
		return nil
	// Null retries mostly means the library's default, and zero means none.
	case noLimit[value],
		limit.Measure != "retries" && (n.Is(document.Null) || value == "none"),
		limit.Measure == "timeout" && value == "0":
		limit.Unlimited = true
	case err == nil && number >= 0 && number < 1e15:
		limit.Value = &number
	default:
		limit.MarkUnresolved("value")
	}
	return limit
}
