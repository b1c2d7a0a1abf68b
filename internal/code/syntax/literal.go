package syntax

import (
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// numberText rewrites a literal of any of the languages for strconv.ParseFloat.
func numberText(literal string) string {
	// Suffixes mark long, big and imaginary numbers.
	text := strings.TrimRight(strings.ReplaceAll(literal, "_", ""), "lLnjJi")
	const longestFinite = 1100 // digits of a float64, in binary
	if len(text) > 1 && text[0] == '0' && len(text) < longestFinite {
		if integer, ok := new(big.Int).SetString(text, 0); ok {
			text = integer.String()
		}
	}
	if value, err := strconv.ParseFloat(text, 64); err != nil {
		return strconv.FormatFloat(value, 'g', -1, 64) // infinite, or 0 for what is malformed
	}
	return text
}

// withoutNumberType takes off the suffix by which Java, C# and Rust give a number its type, as in 2f, 2UL and 2u8.
func withoutNumberType(literal string) string {
	suffixStarts := "uUiLlfFdDmM"
	if strings.HasPrefix(strings.ToLower(literal), "0x") {
		suffixStarts = "uUiLl"
	}
	if i := strings.IndexAny(literal, suffixStarts); i > 0 {
		return literal[:i]
	}
	return literal
}

// quotedText returns the value of a string, a character or a text block in Java, C# or Rust.
func quotedText(literal string) string {
	switch {
	case strings.HasPrefix(literal, `"""`):
		return scriptEscapes.decode(dedent(plainNewlines(betweenQuotes(literal, `"""`))))
	case strings.HasSuffix(literal, "'"):
		return scriptEscapes.decode(betweenQuotes(literal, "'"))
	}
	return scriptEscapes.decode(withoutContinuations(betweenQuotes(literal, `"`)))
}

// betweenQuotes drops a literal's quotes, and any letters before them.
func betweenQuotes(literal, quote string) string {
	_, content, _ := strings.Cut(literal, quote)
	return strings.TrimSuffix(content, quote)
}

// singleBraces undoes the doubling by which a format keeps a brace from opening a placeholder.
func singleBraces(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "{{", "{"), "}}", "}")
}

func negated(number string) string {
	if positive, ok := strings.CutPrefix(number, "-"); ok {
		return positive
	}
	return "-" + strings.TrimPrefix(number, "+")
}

// plainNewlines does what the languages do to line ends within a literal.
func plainNewlines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// escapes is a set of rules for backslashes.
type escapes uint8

const (
	scriptEscapes escapes = iota
	pythonEscapes
	pythonBytesEscapes
)

// decode gives the value of the text between a literal's quotes.
func (e escapes) decode(text string) string {
	text = plainNewlines(text)
	if !strings.Contains(text, `\`) {
		return text
	}
	out := make([]byte, 0, len(text))
	for {
		before, after, _ := strings.Cut(text, `\`)
		out = append(out, before...)
		if after == "" {
			return string(out)
		}
		out, text = e.appendEscape(out, after)
	}
}

// appendEscape decodes the escape whose backslash came just before text, and returns what follows it.
func (e escapes) appendEscape(out []byte, text string) ([]byte, string) {
	letter := text[0]
	if letter == '\n' {
		return out, text[1:]
	}
	if i := strings.IndexByte(`\'"nrtbfva`, letter); i >= 0 && (letter != 'a' || e != scriptEscapes) {
		return append(out, "\\'\"\n\r\t\b\f\v\a"[i]), text[1:]
	}
	if code, rest, ok := e.codePoint(text); ok {
		if e == pythonBytesEscapes {
			return append(out, byte(code)), rest
		}
		if utf16.IsSurrogate(code) && strings.HasPrefix(rest, `\u`) {
			if low, afterLow, ok := e.codePoint(rest[1:]); ok && utf16.DecodeRune(code, low) != utf8.RuneError {
				code, rest = utf16.DecodeRune(code, low), afterLow
			}
		}
		return utf8.AppendRune(out, code), rest
	}
	if e != scriptEscapes {
		out = append(out, '\\') // Python keeps an escape that it does not know
	}
	return out, text
}

// codePoint reads an escape that gives a character by its number, in hexadecimal or octal.
func (e escapes) codePoint(text string) (code rune, rest string, ok bool) {
	from, to := 1, 0 // where the digits are
	closer := 0      // the length of what follows them
	base := 16
	switch letter := text[0]; {
	case letter == 'x':
		to = 3
	case e == scriptEscapes && strings.HasPrefix(text, "u{"):
		const longest = len("u{00010FFFF}")
		from, to = 2, strings.IndexByte(text[:min(len(text), longest)], '}')
		closer = 1
	case letter == 'u' && e != pythonBytesEscapes:
		to = 5
	case letter == 'U' && e == pythonEscapes:
		to = 9
	default:
		from, base = 0, 8
		for to < min(len(text), 3) && '0' <= text[to] && text[to] <= '7' {
			to++
		}
	}
	if to <= from || to > len(text) {
		return 0, text, false
	}
	value, err := strconv.ParseUint(text[from:to], base, 31)
	return rune(value), text[to+closer:], err == nil
}

// withoutContinuations joins the lines of a literal that end in a backslash, and drops the indent after each, as Rust does.
func withoutContinuations(content string) string {
	lines := strings.Split(plainNewlines(content), "\\\n")
	for i := 1; i < len(lines); i++ {
		lines[i] = strings.TrimLeft(lines[i], " \t\n")
	}
	return strings.Join(lines, "")
}
