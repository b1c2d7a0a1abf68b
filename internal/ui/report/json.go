package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"

	"github.com/septet/septet/internal/base/text"
)

// JSON writes a value. Characters that could act on a terminal or a CI log
// become escapes, which parse back to the same text.
func JSON(w io.Writer, value any) error { return writeJSON(w, value, "  ") }

// JSONLine is JSON on one line.
func JSONLine(w io.Writer, value any) error { return writeJSON(w, value, "") }

func writeJSON(w io.Writer, value any, indent string) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(inertJSON(encoded.Bytes()))
	return err
}

func inertJSON(encoded []byte) []byte {
	isHidden := func(r rune) bool { return r > '~' && !text.IsVisible(r) }
	if !bytes.Contains(encoded, []byte("##")) && !bytes.ContainsFunc(encoded, isHidden) {
		return encoded
	}
	var out bytes.Buffer
	out.Grow(len(encoded))
	for _, r := range string(encoded) {
		logCommand := r == '[' && (bytes.HasSuffix(out.Bytes(), []byte("##")) || bytes.HasSuffix(out.Bytes(), []byte("##vso")))
		if !logCommand && !isHidden(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.Bytes()
}
