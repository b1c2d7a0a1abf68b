package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// maxPattern keeps the comparison of paths, which can take the product of their
// lengths, short. A longer pattern covers only itself.
const maxPattern = 2048

// Covers reports whether everything that the pattern narrow matches, wide
// matches too. They are commands, path globs or "domain:" rules. In doubt it
// says no, so that a widening is not taken for a narrowing.
func Covers(wide, narrow string) bool {
	wide, narrow = commandPattern(wide), commandPattern(narrow)
	switch {
	case wide == narrow, strings.Trim(wide, "*") == "":
		return true
	case len(wide) > maxPattern || len(narrow) > maxPattern:
		return false
	case strings.HasPrefix(wide, "domain:"):
		return globCovers(strings.ToLower(wide), strings.ToLower(narrow))
	case isPathGlob(wide):
		return pathCovers(wide, narrow)
	case isCompound(narrow) && !isCompound(wide):
		// Clients match each command of a line on its own.
		parts := Commands(narrow)
		return parts != nil && !slices.ContainsFunc(parts, func(words []string) bool {
			return !commandCovers(wide, strings.Join(words, " "))
		})
	}
	return commandCovers(wide, narrow) || !strings.Contains(wide, " ") && commandCovers(wide, strings.TrimPrefix(narrow, "./"))
}

func isPathGlob(pattern string) bool {
	return strings.Contains(pattern, "/") && !strings.Contains(pattern, "://") &&
		(!strings.Contains(pattern, " ") || strings.Contains(pattern, "**"))
}

func isCompound(command string) bool { return text.ContainsAny(command, "&&", "|", ";") }

// commandCovers knows that "git *" also matches a bare "git".
func commandCovers(wide, narrow string) bool {
	matches := func(s string) bool {
		return globCovers(wide, s) || globCovers(strings.TrimSuffix(wide, " *"), s)
	}
	return matches(narrow) && matches(strings.TrimSuffix(narrow, " *"))
}

// globCovers matches narrow as plain text. A star in it can then only be taken
// by a star in wide, which is what covering needs.
func globCovers(wide, narrow string) bool {
	parts := strings.Split(wide, "*")
	rest, ok := strings.CutPrefix(narrow, parts[0])
	if !ok || len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}

func pathCovers(wide, narrow string) bool {
	wideRoot, wideParts := pathParts(wide)
	narrowRoot, narrowParts := pathParts(narrow)
	if narrow == "*" || wideRoot != narrowRoot && wide != "//**" {
		return false
	}
	// reached[i] says that the parts of wide so far can take the first i of narrow.
	reached := make([]bool, len(narrowParts)+1)
	reached[0] = true
	for _, part := range wideParts {
		if part == "**" {
			for i := range narrowParts {
				reached[i+1] = reached[i+1] || reached[i]
			}
			continue
		}
		for i, other := range slices.Backward(narrowParts) {
			reached[i+1] = reached[i] && other != "**" && globCovers(part, other)
		}
		reached[0] = false
	}
	return reached[len(narrowParts)]
}

// pathParts divides a glob into where it starts (/, //, ~, .. or here) and its
// names. It is cleaned first, so that "src/../.env" is not under "src".
func pathParts(glob string) (root string, parts []string) {
	if strings.HasSuffix(glob, "/**/*") {
		glob = strings.TrimSuffix(glob, "/*")
	}
	relative := strings.TrimLeft(glob, "/~")
	root = glob[:len(glob)-len(relative)]
	parts = strings.Split(path.Clean(relative), "/")
	for len(parts) > 0 && parts[0] == ".." {
		root += "../"
		parts = parts[1:]
	}
	return root, parts
}
