package secret

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

const maskLabel = "MASKED"

// Mask overwrites each secret in s with "MASKEDxxxx…". Every byte keeps its
// offset and line, and what parsed before still parses.
func Mask(s string) string { return overwrite(s, search("", s)) }

// HasMask reports whether a secret may have been masked in s, which must then never be written to a user's file.
func HasMask(s string) bool { return strings.Contains(s, maskLabel) }

// MaskFile is Mask and Find in one search, for the content of a file.
func MaskFile(file, src string) (masked string, found []Match) {
	found = search(file, src)
	masked = overwrite(src, found)
	return masked, withoutIncidental(file, src, found)
}

// overwrite masks the parts of each match. The first part of each opens with maskLabel.
func overwrite(src string, found []Match) string {
	if len(found) == 0 {
		return src
	}
	out := []byte(src)
	for _, m := range found {
		first := m.parts[0]
		for _, part := range m.parts {
			fill(out, src, part, "")
			if part.start < first.start || part.start == first.start && part.end > first.end {
				first = part
			}
		}
		fill(out, src, first, maskLabel)
	}
	return string(out)
}

// fill writes an opening and then x's over a part. It leaves what continues a line as it is.
func fill(out []byte, src string, part span, opening string) {
	for at := part.start; at < part.end; {
		next := backslashChars.Skip(src[:part.end], at)
		if spaceChars.At(src[:part.end], next) {
			at = spaceChars.Skip(src, next)
			continue
		}
		for end := min(next+1, part.end); at < end; at++ {
			out[at] = 'x'
			if opening != "" {
				out[at] = opening[0]
				opening = opening[1:]
			}
		}
	}
}

// Digest tells one secret from another in a fingerprint. It is slow to compute,
// and so short that one guess in 65,536 fits it, so it confirms none of them.
func Digest(value string) string {
	const rounds = 8000
	key, err := pbkdf2.Key(sha256.New, value, []byte("septet secret digest"), rounds, sha256.Size)
	if err != nil {
		panic(err) // only for a length or salt that is out of range
	}
	return hex.EncodeToString(key[:2])
}
