package report

import (
	"fmt"

	"github.com/septet/septet/internal/base/text"
)

func number(n int) string { return text.Number(float64(n)) }

func fileLine(file string, line int) string { return fmt.Sprint(file, ":", line) }

// turnPlace names a line of a log, and its turn if that is known.
func turnPlace(file string, line int, turn *int) string {
	if turn == nil {
		return fileLine(file, line)
	}
	return fmt.Sprint(fileLine(file, line), " turn ", *turn)
}

// onlyIf returns the words, or "" if they do not apply.
func onlyIf(applies bool, words string) string {
	if applies {
		return words
	}
	return ""
}

// joinPresent joins two parts, or returns the first alone if the second is empty.
func joinPresent(separator, first, second string) string {
	return first + onlyIf(second != "", separator+second)
}
