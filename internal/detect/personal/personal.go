// Package personal finds and masks the numbers that identify a person: card numbers, IBANs, identity numbers
// and phone numbers. It goes by a number's checksum, its shape, and the words before it. Start at Finder.
package personal

import (
	"iter"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// Said is one text of a conversation, with the question that it answers, if any.
type Said struct{ Question, Text string }

// Finder finds the personal numbers in the texts of one conversation. A number that one text gives away, by a label
// or in answer to a question, is found in the others too. The zero Finder goes by each text alone.
type Finder struct {
	// Texts yields the whole conversation. It is called only when some text needs it.
	Texts iter.Seq[Said]

	numbers map[string]Kind // the kind of each value; nil until it is needed
}

// MaskAround masks the numbers in s, and cuts the result into what was before, between and after two offsets. A number is never cut.
func (f *Finder) MaskAround(s string, start, end int) (before, between, after string) {
	numbers := slices.DeleteFunc(f.searchOf(s).find(), func(n Number) bool { return n.Kind == product })
	if len(numbers) == 0 {
		return s[:start], s[start:end], s[end:]
	}
	var out strings.Builder
	quotes := quoteCounter{src: s}
	done := 0 // how much of s has been written
	from, to := start, end
	for _, n := range numbers {
		masked := n.Mask(s[n.Start:n.End])
		if quotes.isBareJSON(n) {
			masked = `"` + masked + `"`
		}
		out.WriteString(s[done:n.Start])
		if start > n.Start {
			from = out.Len()
		}
		out.WriteString(masked)
		if start >= n.End {
			from = out.Len() + start - n.End
		}
		if end > n.Start {
			to = out.Len() + max(0, end-n.End)
		}
		done = n.End
	}
	masked := out.String() + s[done:]
	return masked[:from], masked[from:to], masked[to:]
}

// Accounts returns the card numbers, IBANs and identity numbers in a text, in order.
func (f *Finder) Accounts(s string) []Number {
	return slices.DeleteFunc(f.searchOf(s).labelledOrChecked(), func(n Number) bool { return n.Kind == product || n.Kind == Phone })
}

func (f *Finder) searchOf(s string) numberSearch {
	if f.Texts == nil {
		return numberSearch{src: s}
	}
	return numberSearch{src: s, known: f.kindOf}
}

func (f *Finder) kindOf(value string) Kind {
	if f.numbers == nil {
		f.learnNumbers()
	}
	return f.numbers[value]
}

// learnNumbers reads the whole conversation once.
func (f *Finder) learnNumbers() {
	const longestAnswer = 80
	const national = 10 // the digits of a phone number without its country
	f.numbers = map[string]Kind{}
	for said := range f.Texts {
		search := numberSearch{src: said.Text}
		if len(said.Text) <= longestAnswer && countDigits(said.Text) >= fewestDigits {
			search.asked = kindAskedFor(said.Question)
		}
		for _, n := range search.find() {
			// A product can be called a phone, but no phone number is called a product.
			isWeak := n.Kind == Phone && len(n.Value) == n.End-n.Start
			was := f.numbers[n.Value]
			if was == "" || was == product && !isWeak || was == Phone && n.Kind == product {
				f.numbers[n.Value] = n.Kind
			}
			if n.Kind == Phone && len(n.Value) > national {
				f.numbers[n.Value[len(n.Value)-national:]] = Phone
			}
		}
	}
}

// quoteCounter follows a text from left to right, and knows whether it is inside a string.
type quoteCounter struct {
	src    string
	at     int
	quoted bool
}

// isBareJSON reports whether a number stands in JSON without quotes, where stars would not parse.
func (q *quoteCounter) isBareJSON(n Number) bool {
	if !text.HasAnyPrefix(q.src, `{"`, "{\n", "{ ", `[{`) || !digitChars.All(q.src[n.Start:n.End]) {
		return false
	}
	for ; q.at < n.Start; q.at++ {
		switch q.src[q.at] {
		case '\\':
			q.at++
		case '"':
			q.quoted = !q.quoted
		}
	}
	return !q.quoted
}
