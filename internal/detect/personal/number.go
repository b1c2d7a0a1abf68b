package personal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// Kind is what a personal number is. It reads as a noun in a sentence.
type Kind string

// The kinds.
const (
	Card     Kind = "card number"
	IBAN     Kind = "IBAN"
	Identity Kind = "identity number"
	Phone    Kind = "phone number"
	// product is any number that names a thing, such as an order, and stays readable.
	product Kind = "product"
)

// Number is a personal number in a text.
type Number struct {
	Start, End int
	Kind       Kind
	// Value is its letters and digits, in capitals.
	Value string
}

const (
	digits  = "0123456789"
	letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
)

var (
	digitChars  = text.CharsOf(digits)
	letterChars = text.CharsOf(letters)
	alnumChars  = text.CharsOf(digits + letters)
	hexChars    = text.CharsOf(digits + "abcdefABCDEF")
)

// The bounds of a number's length, from a passport's digits to the longest IBAN.
const (
	fewestDigits  = 6
	shortestValue = 8
	longestValue  = 34
)

// candidate is a word with a digit, or several that single separators join.
type candidate struct {
	Number
	// shape is how it is written, with 9 for a digit, A for a letter, and - for any separator but a full stop.
	shape string
	// label is what the words before it announce.
	label Kind
	// attached means that it is the end of a longer id, as in ORD-1234.
	attached bool
}

// isBare reports whether the candidate is written without separators.
func (c *candidate) isBare() bool { return len(c.shape) == len(c.Value) }

var (
	separatorChars = text.CharsOf(" -.")
	wideSeparators = strings.Split("\u00a0\u202f\u2009\u2010\u2011\u2013", "") // other spaces and dashes
)

// separatorAt returns the length of the separator at an offset, or 0.
func separatorAt(s string, at int) int {
	if separatorChars.At(s, at) {
		return 1
	}
	for _, wide := range wideSeparators {
		if strings.HasPrefix(s[at:], wide) {
			return len(wide)
		}
	}
	return 0
}

// groupsFrom returns the ends of the words that follow each other from an offset as the groups of a number do.
// It returns none if they hold too few digits.
func groupsFrom(s string, start int, ends []int) []int {
	const longestLetters = 4 // a bank's code in an IBAN
	count, length := 0, 0
	for at := start; alnumChars.At(s, at); {
		end := alnumChars.Skip(s[:min(len(s), at+longestValue+1)], at)
		inWord := countDigits(s[at:end])
		length += end - at
		if length > longestValue || inWord == 0 && end-at > longestLetters {
			break
		}
		count += inWord
		ends = append(ends, end)
		at = end + separatorAt(s, end)
	}
	if count < fewestDigits || length < shortestValue {
		return nil
	}
	return ends
}

// read makes the candidate end at an offset, and sets its value and shape.
func (c *candidate) read(s string, end int) {
	values := make([]byte, 0, longestValue)
	shapes := make([]byte, 0, 2*longestValue)
	for at := c.Start; at < end; at++ {
		switch b := s[at]; {
		case digitChars[b]:
			values = append(values, b)
			shapes = append(shapes, '9')
		case letterChars[b]:
			values = append(values, b&^0x20) // as a capital
			shapes = append(shapes, 'A')
		case b == '.':
			shapes = append(shapes, '.')
		default:
			shapes = append(shapes, '-')
			at += separatorAt(s, at) - 1
		}
	}
	c.End = end
	c.Value = string(values)
	c.shape = string(shapes)
}

// wordStart returns the start of the word that holds an offset. An escape such as \n or \u00e9 is no part of it,
// so the word may start after the offset.
func wordStart(s string, at int) int {
	start := alnumChars.SkipBack(s, at, at)
	switch {
	case start == 0 || s[start-1] != '\\' || !letterChars.At(s, start):
		return start
	case s[start] == 'u':
		return hexChars.Skip(s[:min(len(s), start+len("u00e9"))], start+1)
	}
	return start + 1
}

// numberSearch finds the personal numbers in one text.
type numberSearch struct {
	src string
	// asked is what a number with no label is, since the text answers a question for one.
	asked Kind
	// known says what a value is elsewhere in the conversation. It may be nil.
	known func(value string) Kind
}

// find returns the numbers in order, with those that are labelled as products.
func (n numberSearch) find() []Number { return withPhones(n.src, n.labelledOrChecked(), n.known) }

// labelledOrChecked leaves out the phone numbers that only their shape gives away.
func (n numberSearch) labelledOrChecked() (found []Number) {
	s := n.src
	for at := 0; at < len(s); at++ {
		if !digitChars[s[at]] {
			continue
		}
		start := wordStart(s, at)
		number, ok := n.numberAt(start)
		// A British insurance number starts with two letters of their own.
		if letters := start - len("AB "); !ok && letters >= 0 && s[start-1] == ' ' && wordStart(s, start-1) == letters {
			if spaced, isNumber := n.numberAt(letters); isNumber && len(spaced.Value) == len("AB123456C") && !digitChars[spaced.Value[8]] {
				number, ok = spaced, true
			}
		}
		if ok && (len(found) == 0 || found[len(found)-1].End <= number.Start) {
			found = append(found, number)
			at = number.End
		} else {
			at = alnumChars.Skip(s, at)
		}
	}
	return found
}

// numberAt returns the number that starts at an offset. It tries the longest reading first.
func (n numberSearch) numberAt(start int) (Number, bool) {
	s := n.src
	ends := groupsFrom(s, start, make([]int, 0, longestValue))
	if len(ends) == 0 || start > 1 && s[start-1] == '.' && digitChars[s[start-2]] { // a fraction
		return Number{}, false
	}
	c := candidate{Number: Number{Start: start}}
	c.attached = start > 1 && (s[start-1] == '-' || s[start-1] == '_') && alnumChars[s[start-2]]
	labelRead := false
	for _, end := range slices.Backward(ends) {
		c.read(s, end)
		if len(c.Value) < shortestValue {
			break
		}
		if text.HasAnyPrefix(s[end:], "-", ".", ":") && digitChars.At(s, end+1) || isDate(c.shape) {
			continue
		}
		if !labelRead {
			c.label = cmp.Or(labelBefore(s, start), n.asked)
			labelRead = true
		}
		c.Kind = c.kind()
		if c.Kind == "" && c.label != product && n.known != nil {
			c.Kind = n.known(c.Value)
		} else if c.Kind == Phone && c.isBare() && n.known != nil && n.known(c.Value) == product {
			c.Kind = product // the phone that was bought
		}
		if c.Kind != "" {
			return c.Number, true
		}
	}
	return Number{}, false
}

var dateShapes = text.SetOf("9999-99-99 99-99-9999 99.99.9999")

func isDate(shape string) bool {
	return text.HasAnyPrefix(shape, "9999-99-99-", "9999-99-99A") && len(shape) != len("9999-99-99-999") ||
		dateShapes[shape]
}

// kind goes by checksum or shape, and failing those by the label.
func (c *candidate) kind() Kind {
	isDigits := digitChars.All(c.Value)
	switch {
	case isIBAN(c.Value):
		return IBAN
	case isDigits && c.isCard():
		return Card
	case c.label == product && isDigits && c.isBare():
		return product
	case c.label == product || c.attached:
		return ""
	case c.isIdentity():
		return Identity
	case c.label == Phone && isDigits && len(c.Value) >= 9 && len(c.Value) <= 15:
		return Phone
	}
	return ""
}

// Mask hides all but the last four letters or digits, and of an IBAN its country.
func (n Number) Mask(written string) string {
	const shown = 4
	if n.Kind == Phone {
		return maskPhone(written)
	}
	masked := []byte(written)
	kept := 0
	for i := len(masked) - 1; i >= 0 && (n.Kind != IBAN || i >= len("GB")); i-- {
		if !alnumChars[masked[i]] {
			continue
		}
		kept++
		if kept > shown {
			masked[i] = '*'
		}
	}
	return string(masked)
}

func countDigits(s string) int {
	digits := 0
	for i := range len(s) {
		if digitChars[s[i]] {
			digits++
		}
	}
	return digits
}
