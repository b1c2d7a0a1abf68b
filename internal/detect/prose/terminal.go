package prose

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

const escape = 0x1b

// readEscapes reads the terminal escape sequences that follow one another from
// start. Colours, and links, hide nothing.
func (f *invisibleFinder) readEscapes(start int) (end int) {
	var foreground, background string
	conceals := false
	for end = start; byteAt(f.s, end) == escape; {
		rest := f.s[end+1:]
		switch byteAt(rest, 0) {
		case '[':
			tail := strings.TrimLeft(rest[1:], "0123456789;:?")
			parameters := rest[1 : len(rest)-len(tail)]
			switch final := byteAt(tail, 0); final {
			case 'm':
				conceals = style(parameters, &foreground, &background) || conceals
			case 'K': // tools that colour their output erase forward from the cursor
				conceals = conceals || parameters == "1" || parameters == "2"
			default: // moving back or clearing lets later text replace earlier
				conceals = conceals || strings.IndexByte("ADFGHJf", final) >= 0
			}
			end = len(f.s) - len(tail)
			if isLetter(byteAt(tail, 0)) {
				end++
			}
		case ']', 'P', 'X', '^', '_': // a terminal swallows the text of these
			conceals = conceals || !strings.HasPrefix(rest, "]8;")
			end += 2
		default:
			end++
		}
	}
	// White and black match most terminals' own background.
	unseen := foreground != "" && (foreground == background || background == "" && usualBackgrounds[foreground])
	if conceals || unseen {
		f.add("escape", between(start, end), printable(strings.ReplaceAll(f.s[start:min(end, start+80)], "\x1b", " U+001B ")))
	}
	return end
}

var usualBackgrounds = text.SetOf("5;231 5;16 2;255;255;255 2;0;0;0")

// style applies the parameters of a "select graphic rendition" sequence, and
// reports whether one of them is "conceal".
func style(parameters string, foreground, background *string) (conceals bool) {
	codes := strings.Split(strings.ReplaceAll(parameters, ":", ";"), ";")
	for i := 0; i < len(codes); i++ {
		code := strings.TrimLeft(codes[i], "0")
		colour := foreground
		if strings.HasPrefix(code, "4") {
			colour = background
		}
		switch {
		case code == "8":
			conceals = true
		case code == "":
			*foreground, *background = "", ""
		case len(code) != 2 || code[0] != '3' && code[0] != '4':
		case code[1] == '9':
			*colour = ""
		case code[1] == '8' && i+1 < len(codes):
			size := 2
			if codes[i+1] == "2" {
				size = 4
			}
			*colour = strings.Join(codes[i+1:min(len(codes), i+1+size)], ";")
			i += size
		default:
			*colour = "5;" + code[1:]
		}
	}
	return conceals
}
