package personal

import (
	"strconv"

	"github.com/septet/septet/internal/base/text"
)

// issuers are the ranges of first digits that card networks use, with their usual length.
var issuers = []struct {
	from, to string
	length   int
}{
	{"4", "4", 16},                         // Visa
	{"51", "55", 16}, {"2221", "2720", 16}, // Mastercard
	{"34", "34", 15}, {"37", "37", 15}, // American Express
	{"300", "305", 14}, {"36", "36", 14}, {"38", "39", 14}, // Diners Club
	{"3528", "3589", 16},                                 // JCB
	{"2200", "2204", 16},                                 // Mir
	{"50", "50", 16}, {"56", "69", 16}, {"81", "82", 16}, // Discover, UnionPay, Maestro, RuPay and Elo
}

// cardShapes are the groups in which cards are printed.
var cardShapes = text.SetOf(`9999-9999-9999-9999 9999.9999.9999.9999 9999-9999-9999-9999-999
	9999-999999-99999 9999-999999-9999 9999-9999-9999-999`)

// isCard asks for the checksum and, since one number in ten passes that by chance, also for a label or an issuer's digits.
func (c *candidate) isCard() bool {
	if len(c.Value) < 13 || len(c.Value) > 19 || !passesLuhn(c.Value) {
		return false
	}
	if c.label == Card {
		return true
	}
	isPrinted := cardShapes[c.shape]
	if c.attached || !isPrinted && (!c.isBare() || c.label == product) {
		return false
	}
	for _, issuer := range issuers {
		if first := c.Value[:len(issuer.from)]; first >= issuer.from && first <= issuer.to {
			return isPrinted || len(c.Value) == issuer.length
		}
	}
	return false
}

func passesLuhn(number string) bool {
	sum := 0
	for i := range len(number) {
		digit := int(number[len(number)-1-i] - '0')
		if i%2 == 1 {
			digit = 2*digit%10 + 2*digit/10
		}
		sum += digit
	}
	return sum%10 == 0 && sum > 0
}

// ibanForms has each country with the length of its IBANs, from the registry of ISO 13616.
var ibanForms = text.SetOf(`
		AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 DO28 EE20 EG29 ES24 FI18 FK18 FO18
		FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27
		MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27
		SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30`)

func isIBAN(value string) bool {
	return letterChars[value[0]] && ibanForms[value[:2]+strconv.Itoa(len(value))] && digitChars.All(value[2:4]) &&
		remainder97(value[4:]+value[:4]) == 1
}

// remainder97 divides a number in which A stands for 10, and so on.
func remainder97(value string) int {
	rest := 0
	for i := range len(value) {
		if digitChars[value[i]] {
			rest = (rest*10 + int(value[i]-'0')) % 97
		} else {
			rest = (rest*100 + int(value[i]-'A') + 10) % 97
		}
	}
	return rest
}
