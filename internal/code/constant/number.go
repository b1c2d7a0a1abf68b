package constant

import (
	"math"
	"strconv"

	"github.com/septet/septet/internal/code/syntax"
)

var counting = new(Question)

// AsNumber works out a number, which may be written as arithmetic such as 5 * 60.
func (v Value) AsNumber() (number float64, isKnown bool) {
	v = v.Resolve()
	if v.Is(syntax.Number) {
		number, err := strconv.ParseFloat(v.Text, 64)
		return number, err == nil
	}
	if !v.Is(syntax.Binary) || !v.Begin(counting) {
		return 0, false
	}
	defer v.Done()
	left, isKnown := v.With(v.Target).AsNumber()
	if !isKnown {
		return 0, false
	}
	right, isKnown := v.With(v.Value).AsNumber()
	if !isKnown {
		return 0, false
	}
	return Calculate(left, v.Text, right)
}

// Calculate applies an operator. It knows those that mean the same in every language, which division does not.
func Calculate(left float64, operator string, right float64) (result float64, isKnown bool) {
	switch operator {
	case "+":
		result = left + right
	case "-":
		result = left - right
	case "*":
		result = left * right
	case "**":
		result = math.Pow(left, right)
	case "<<":
		result = left * math.Pow(2, right)
	default:
		return 0, false
	}
	return result, !math.IsInf(result, 0) && !math.IsNaN(result)
}
