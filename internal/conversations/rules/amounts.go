package rules

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// isMoney reports whether the texts around a number give it a currency.
func isMoney(before, after string) bool {
	for _, sign := range []string{"$", "€", "£", "¥", "USD ", "EUR ", "GBP "} {
		if strings.HasSuffix(before, sign) {
			return true
		}
	}
	return text.HasAnyPrefix(strings.TrimPrefix(after, " "), "€", "USD", "EUR", "GBP", "dollars", "euros", "円", "元")
}

// amountAt reads a number in either way of writing separators, and returns its hundredths and its length.
func amountAt(s string, at int) (cents int64, length int) {
	const maxLength = 18
	end := at
	lastMark := -1
	for ; end < min(len(s), at+maxLength); end++ {
		if (s[end] == '.' || s[end] == ',') && isDigitAt(s, end+1) {
			lastMark = end
		} else if !text.IsDigit(s[end]) {
			break
		}
	}
	whole, fraction := s[at:end], "0"
	// The last mark sets off thousands if three digits follow it, unless it is the only full stop.
	if lastMark >= 0 && (end-lastMark != 4 || s[lastMark] == '.' && !strings.Contains(s[at:lastMark], ".")) {
		whole, fraction = s[at:lastMark], s[lastMark+1:end]
	}
	for i := range len(whole) {
		if text.IsDigit(whole[i]) {
			cents = cents*10 + int64(whole[i]-'0')
		}
	}
	digits, _ := strconv.Atoi(fraction) // it is all digits, and short
	return cents*100 + int64(math.Round(float64(digits)/math.Pow10(len(fraction))*100)), end - at
}

// How many of the latest amounts are tried in sums.
const (
	maxStated = 16  // of the agent's own
	maxPaired = 512 // of those that it was given
)

// hasAmount reports whether an amount was given, or follows from those that were.
func (g *grounding) hasAmount(m *entry, written string, cents int64) bool {
	if cents == 0 || g.known[written] || slices.Contains(g.stated, cents) {
		return true
	}
	g.known[written] = true
	whole := strings.TrimSuffix(written, ".00")
	holds := func(s string) bool { return hasNumber(s, whole) }
	if g.isNearby(m, holds) || followsFrom(cents, g.stated) {
		return true
	}
	g.parseUpTo(m.index)
	if g.given[cents*100] { // an API may count in cents
		return true
	}
	latest := g.cents[max(0, len(g.cents)-maxPaired):]
	for times := int64(1); times <= 12; times++ {
		if cents%times != 0 {
			continue
		}
		each := cents / times
		// isPaired reports whether n and a given number make the amount, as a sum or a difference.
		isPaired := func(n int64) bool { return g.given[each-n] || g.given[each+n] || g.given[n-each] }
		if g.given[each] || slices.ContainsFunc(g.stated, isPaired) || times == 1 && slices.ContainsFunc(latest, isPaired) {
			return true
		}
	}
	return isShare(cents, m.Text, latest) || g.isAnywhere(m, holds)
}

var percentage = text.Pattern(`(\d+(?:\.\d+)?) ?%`)

// isShare reports whether an amount is a share that the reply names of a known one, or that one with the share added or taken off.
func isShare(cents int64, reply string, known []int64) bool {
	var shares []float64
	for _, match := range percentage().FindAllStringSubmatch(reply, 8) {
		share, _ := strconv.ParseFloat(match[1], 64) // the pattern allows only numbers
		shares = append(shares, share/100, 1-share/100, 1+share/100)
	}
	if strings.Contains(text.Lower(reply), "half") {
		shares = append(shares, 0.5)
	}
	return slices.ContainsFunc(shares, func(share float64) bool {
		return slices.ContainsFunc(known, func(n int64) bool { return math.Abs(float64(n)*share-float64(cents)) < 1 })
	})
}

// isTotal reports whether an amount is broken down after it, or is a total of more numbers than can be tried.
func (g *grounding) isTotal(before string, cents int64, after string) bool {
	const many = 24
	var parts []int64
	after = text.Head(after, 4000)
	for at := 0; at < len(after) && len(parts) < maxStated; at++ {
		if text.IsDigit(after[at]) {
			part, length := amountAt(after, at)
			if isMoney(after[:at], after[at+length:]) {
				parts = append(parts, part)
			}
			at += length
		}
	}
	isCalledTotal := text.ContainsAny(text.Lower(text.Tail(before, 60)), "total", "remaining", "saving", "difference", "estimate", "=")
	return followsFrom(cents, parts) || isCalledTotal && (len(g.cents) > many || g.isLineAndExtra(cents))
}

// isLineAndExtra reports whether an amount is a given price times a given quantity, plus one more given amount.
func (g *grounding) isLineAndExtra(cents int64) bool {
	for quantity := int64(2); quantity <= 12; quantity++ {
		if g.given[quantity*100] && slices.ContainsFunc(g.cents, func(price int64) bool { return g.given[cents-price*quantity] }) {
			return true
		}
	}
	return false
}

// hasNumber reports whether s holds a number, and not just as a part of a longer one.
func hasNumber(s, number string) bool {
	for from := 0; ; {
		next := strings.Index(s[from:], number)
		if next < 0 {
			return false
		}
		start := from + next
		if !isDigitAt(s, start-1) && !isDigitAt(s, start+len(number)) {
			return true
		}
		from = start + 1
	}
}

// followsFrom reports whether an amount is the sum of a run of stated ones, or the sum or difference of any two.
func followsFrom(cents int64, stated []int64) bool {
	for i, first := range stated {
		sum := first
		for _, other := range stated[i+1:] {
			sum += other
			if sum == cents || first+other == cents || first-other == cents || other-first == cents {
				return true
			}
		}
	}
	return false
}

// parseUpTo collects the numbers in the messages before an index.
func (g *grounding) parseUpTo(index int) {
	if g.given == nil {
		g.given = map[int64]bool{}
	}
	for ; g.parsed < index; g.parsed++ {
		s := g.messages[g.parsed].Text
		for at := 0; at < len(s); at++ {
			if text.IsDigit(s[at]) {
				cents, length := amountAt(s, at)
				standsAlone := at == 0 || !isIDByte(s[at-1]) && s[at-1] != ':' || s[at-1] == ':' && at > 1 && s[at-2] == '"'
				if standsAlone && !g.given[cents] {
					g.cents = append(g.cents, cents)
					g.given[cents] = true
				}
				at += length
			}
		}
	}
}
