package personal_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/septet/septet/internal/detect/personal"
	"github.com/septet/septet/internal/detect/secret"
)

// The numbers are their issuers' own samples, or made up.
func TestPersonalNumbersAreMasked(t *testing.T) {
	for given, want := range map[string]string{
		"It is 4111 1111 1111 1111 12/31.":                  "It is **** **** **** 1111 12/31.",
		"5555-5555-5555-4444, 378282246310005":              "****-****-****-4444, ***********0005",
		"3782 822463 10005":                                 "**** ****** *0005",
		"4111\u00a01111\u00a01111\u00a01111":                "****\u00a0****\u00a0****\u00a01111",
		"for order 12 4012888888881881 will do":             "for order 12 ************1881 will do",
		"charge the order: 4111 1111 1111 1111":             "charge the order: **** **** **** 1111",
		"my card is 42 22 22 22 22 22 2":                    "my card is ** ** ** ** *2 22 2",
		`"Thanks\n4111111111111111"`:                        `"Thanks\n************1111"`,
		`{"a":"\u53f74111111111111111 \u8bdd202-555-0142"}`: `{"a":"\u53f7************1111 \u8bdd202-***0142"}`,
		`{"pan": 4111111111111111, "n": 1}`:                 `{"pan": "************1111", "n": 1}`,
		"卡号4111111111111111。":                               "卡号************1111。",
		"GB82 WEST 1234 5698 7654 32 is mine":               "GB** **** **** **** **54 32 is mine",
		"de89370400440532013000, NO9386011117947":           "de****************3000, NO*********7947",
		"BE68 5390 0754 7034 and more":                      "BE** **** **** 7034 and more",
		"FR14 2004 1010 0505 0001 3M02 606":                 "FR** **** **** **** **** ***2 606",
		"It's 123-45-6789 or 123 45 6789.":                  "It's ***-**-6789 or *** ** 6789.",
		"My Social Security number is 123456789":            "My Social Security number is *****6789",
		`{"customerSsn":"123456789"}`:                       `{"customerSsn":"*****6789"}`,
		"my SSN is 123456789 and so on":                     "my SSN is *****6789 and so on",
		"NI: QQ 12 34 56 C, AB123456C":                      "NI: ** ** *4 56 C, *****456C",
		"046 454 286":                                       "*** **4 286",
		"12345678Z X1234567L":                               "*****678Z *****567L",
		"2 55 08 14 168 025 38":                             "* ** ** ** *** *25 38",
		"529.982.247-25":                                    "***.***.*47-25",
		"11010519491231002X":                                "**************002X",
		"2341 2341 2346":                                    "**** **** 2346",
		"811218-9876":                                       "******-9876",
		"RSSMRA85T10A562S":                                  "************562S",
		"passport no. C01X00478":                            "passport no. *****0478",
		"logs/+15555550101/2026-03.log":                     "logs/+155***0101/2026-03.log",
		"on +44 7700 900123.":                               "on +44 ***0123.",
		"(202) 555-0142, 202.555.0143":                      "(202***0142, 202.***0143",
		"07700 900123 or 12025550142":                       "0770***0123 or 1202***0142",
		"call my daughter on 2025550142":                    "call my daughter on 2025***0142",
		"homePhone: 2025550142":                             "homePhone: 2025***0142",
		"call +1 202 555 0142":                              "call +1 2***0142",
		"mobile 98765 43210":                                "mobile 9876***3210",
		"about my order, 202-555-0142: any time":            "about my order, 202-***0142: any time",
		`{"user":"ana","password":"Summer2031!"}`:           `{"user":"ana","password":"MASKEDxxxxx"}`,
	} {
		if got := secret.MaskPrivate(given); got != want {
			t.Errorf("%q: got %q, want %q", given, got, want)
		}
		if again := secret.MaskPrivate(want); again != want {
			t.Errorf("%q: masked again, it is %q", want, again)
		}
	}
}

func TestOtherNumbersStayReadable(t *testing.T) {
	for _, given := range []string{
		"4111 1111 1111 1112", "order 4111111111111111", "ORD-4111111111111111", "0.4111111111111111", "1772600000000006", "4006381333931",
		"GB82 WEST 1234 5698 7654 33", "12345678A", "529.982.247-26", "2341 2341 2345", "000-12-3456", "part 123-45-6789", "123456789",
		"item 6817146515", "Headphones 6817146515", "I'll tell you: 6817146515", "SKU 202-555-0142", "product 16817146515",
		"order #0123-4567-8901",
		`{"name": "Cell Phone", "product_id": "1801728040"}`, `{"item_ids": ["16817146515", "16817146516"]}`, `{"text": "6817146515"}`,
		"call_id 6817146515", "a phone case, 6817146515", "at 2026-03-04 15:02:11", "04-03-2026 15:02", "call on 2026-03-04 10 am",
		"my passport expires 2031-03-04", "123e4567-e89b-12d3-a456-426614174000", `{"max_tokens": "4096", "password": "${PASSWORD}"}`,
	} {
		if got := secret.MaskPrivate(given); got != given {
			t.Errorf("%q: got %q", given, got)
		}
	}
}

func TestWhatOneTextGivesAwayIsMaskedInTheOthers(t *testing.T) {
	key := "r8Kq2ZxV7mLp4TnW" + "9sYb3HcJ6dFg1AeU"
	c := secret.Context{Texts: slices.Values([]personal.Said{
		{Question: "What is your Social Security number?", Text: "Sure, 123456789"},
		{Question: "What is the order number?", Text: "987654321"},
		{Text: "Ring +1 202 555 0142 about the phone 6817146515"},
		{Text: `{"item_id": "6817146515", "api_key": "` + key + `"}`},
	})}
	for given, want := range map[string]string{
		"I have 123 456 789 and 987654321": "I have *** **6 789 and 987654321",
		`{"to": "2025550142"}`:             `{"to": "2025***0142"}`,
		"the phone 6817146515":             "the phone 6817146515",
		"Try " + key + ".":                 "Try MASKED" + strings.Repeat("x", 26) + ".",
	} {
		if got := c.Mask(given); got != want {
			t.Errorf("%q: got %q, want %q", given, got, want)
		}
	}
}

func TestACutNeverChangesAMaskAndJSONStaysJSON(t *testing.T) {
	pieces := strings.Split(`+|+1|0|020|555|0142|2025550142|4111|1111|4111111111111111|123-45-6789|AB|GB82| | |-|.|(|)|:|a|_|é|`+
		"\u00a0|\xff|\n|\\|\"|phone |SSN |card |item ", "|")
	random, masked := rand.New(rand.NewPCG(1, 1)), 0
	for range 20_000 {
		s := ""
		for range random.IntN(16) {
			s += pieces[random.IntN(len(pieces))]
		}
		start := random.IntN(len(s) + 1)
		before, between, after := new(secret.Context).MaskAround(s, start, start+random.IntN(len(s)-start+1))
		want := secret.MaskPrivate(s)
		if got := before + between + after; got != want {
			t.Fatalf("%q: got %q, want %q", s, got, want)
		}
		if want != s {
			masked++
		}
		object, _ := json.Marshal(map[string]any{"a": s, "card": 4111111111111111, "password": s})
		if got := secret.MaskPrivate(string(object)); !json.Valid([]byte(got)) {
			t.Fatalf("%s: got %s", object, got)
		}
	}
	if masked < 1000 {
		t.Errorf("only %d numbers were drawn", masked)
	}
}
