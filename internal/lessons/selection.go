package lessons

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

// chosenItems reads a list of 0-based indexes. None means all.
func chosenItems(items string, count int) (chosen []int, err error) {
	if strings.TrimSpace(items) == "" {
		for i := range count {
			chosen = append(chosen, i)
		}
		return chosen, nil
	}
	for item := range strings.SplitSeq(items, ",") {
		item = strings.TrimSpace(item)
		if item == "" {
			continue
		}
		i, err := strconv.Atoi(item)
		if err != nil || i < 0 || i >= count {
			return nil, problem.New(
				fmt.Sprintf("there is no item %q, so nothing was changed", item),
				fmt.Sprintf("it has %s, counted from 0", text.Count(count, "item")),
			)
		}
		if !slices.Contains(chosen, i) {
			chosen = append(chosen, i)
		}
	}
	if len(chosen) == 0 && count > 0 {
		return nil, problem.New(fmt.Sprintf("--items %q names no item", items), "write them as in 0,2")
	}
	return chosen, nil
}

// apartFromDropped sorts items by whether a person has given them up.
func (s Selection) apartFromDropped(items []int) (kept, dropped []int) {
	for _, i := range items {
		if s.answerFor(i).Drop {
			dropped = append(dropped, i)
		} else {
			kept = append(kept, i)
		}
	}
	return kept, dropped
}

// answerFor returns what a person decided for an item.
func (s Selection) answerFor(item int) Answer {
	if answer, isAnswered := s.Answers[item]; isAnswered {
		return answer
	}
	return Answer{Settlement: s.Settlement}
}

// Selection names a staged file by the start of its name, and some of its items.
type Selection struct {
	InScope
	Settlement
	Name, Items string
	// Answers, by item, take the place of the Settlement.
	Answers map[int]Answer
	// Try are logs on which to try the lessons' own rules first.
	Try []string
}
