package personal

import (
	"strconv"
	"strings"
)

// identityShapes are the ways of writing a national number that tell it from an order's without a label.
// Each has the number's checksum, or where it has none, the ranges that are issued.
var identityShapes = map[string]func(string) bool{
	"999-99-9999":           isUSNumber,
	"999-999-999":           isCanadianNumber,
	"AA999999A":             isBritishNumber,
	"AA-99-99-99-A":         isBritishNumber,
	"99999999A":             isSpanishNumber,
	"99999999-A":            isSpanishNumber,
	"99.999.999-A":          isSpanishNumber,
	"A9999999A":             isSpanishNumber,
	"A-9999999-A":           isSpanishNumber,
	"9-99-99-99-999-999-99": isFrenchNumber,
	"9999999999999-99":      isFrenchNumber,
	"999.999.999-99":        isBrazilianNumber,
	"999999999999999999":    isChineseNumber,
	"99999999999999999A":    isChineseNumber,
	"9999-9999-9999":        isIndianNumber,
	"999999-9999":           isSwedishNumber,
	"99999999-9999":         isSwedishNumber,
	"AAAAAA99A99A999A":      isItalianNumber,
}

// isIdentity reports whether the candidate passes one country's check, or is labelled as an identity number of any country.
func (c *candidate) isIdentity() bool {
	if isValid := identityShapes[c.shape]; isValid != nil && isValid(c.Value) {
		return true
	}
	const longest = 18
	// A short word beside the number is no part of it, though a check letter is.
	endsInWord := strings.HasSuffix(c.shape, "AA") && !c.isBare()
	return c.label == Identity && len(c.Value) <= longest && countDigits(c.Value) >= fewestDigits && !endsInWord
}

func isUSNumber(n string) bool {
	return n[:3] != "000" && n[:3] != "666" && n[3:5] != "00" && n[5:] != "0000"
}

func isCanadianNumber(n string) bool { return n[0] != '8' && passesLuhn(n) }

func isBritishNumber(n string) bool {
	isSample := n[:2] == "QQ"
	return n[8] <= 'D' && (isSample || !strings.ContainsAny(n[:2], "DFIQUV") && n[1] != 'O')
}

func isSpanishNumber(n string) bool {
	digits := n[:8]
	if foreign := strings.IndexByte("XYZ", n[0]); foreign >= 0 {
		digits = strconv.Itoa(foreign) + n[1:8]
	}
	number, err := strconv.Atoi(digits)
	return err == nil && "TRWAGMYFPDXBNJZSQVHLCKE"[number%23] == n[8]
}

func isFrenchNumber(n string) bool {
	key, _ := strconv.Atoi(n[13:])
	return 97-remainder97(n[:13]) == key
}

func isBrazilianNumber(n string) bool {
	for length := 9; length <= 10; length++ {
		sum := 0
		for i := range length {
			sum += int(n[i]-'0') * (length + 1 - i)
		}
		if sum*10%11%10 != int(n[length]-'0') {
			return false
		}
	}
	return true
}

func isChineseNumber(n string) bool {
	sum := 0
	for i := range 17 {
		sum = (sum + int(n[i]-'0')) * 2 % 11
	}
	return (n[6:8] == "19" || n[6:8] == "20") && isMonthAndDay(n[10:14]) && "10X98765432"[sum] == n[17]
}

func isMonthAndDay(n string) bool {
	return n[:2] >= "01" && n[:2] <= "12" && n[2:] >= "01" && n[2:] <= "31"
}

func isSwedishNumber(n string) bool {
	n = n[len(n)-10:] // the century is not checked
	return isMonthAndDay(n[2:6]) && passesLuhn(n)
}

// isIndianNumber applies Verhoeff's check, which multiplies in the symmetries of a pentagon.
func isIndianNumber(n string) bool {
	const permutation = "1576283094"
	product := 0
	for i := range len(n) {
		digit := int(n[len(n)-1-i] - '0')
		for range i % 8 {
			digit = int(permutation[digit] - '0')
		}
		turn := product + digit
		if product >= 5 {
			turn = product - digit + 10
		}
		product = turn%5 + 5*((product/5+digit/5)%2)
	}
	return product == 0 && n[0] >= '2'
}

func isItalianNumber(n string) bool {
	const oddPlaces = "BAKPLCQDREVOSFTGUHMINJWZYX" // each letter at the value that it has in an odd place
	sum := 0
	for i := range 15 {
		letter := n[i]
		if digitChars[letter] {
			letter += 'A' - '0'
		}
		if i%2 == 0 {
			sum += strings.IndexByte(oddPlaces, letter)
		} else {
			sum += int(letter - 'A')
		}
	}
	return sum%26 == int(n[15]-'A')
}
