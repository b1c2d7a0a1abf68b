package store

import (
	"path/filepath"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
)

var (
	plainName   = text.Pattern(`^[\pL\d_][\pL\d_.@+-]{0,79}$`)
	derivedName = text.Pattern(`-[0-9a-f]{12}$`)
	notPlain    = text.Pattern(`[^A-Za-z0-9]+`)
)

// ScopeFor returns the scope that keeps what is learned from a conversation with some scope id, whether or not it has a folder yet.
// An id that cannot name a folder, or that output must mask, gives a name that no other id does.
func (w *Workspace) ScopeFor(id string) string {
	masked := secret.MaskNumbers(secret.Mask(id))
	switch {
	case id == "":
		return Global
	case w.HasScope(id), plainName().MatchString(id) && masked == id && id != w.templateScope:
		return id
	}
	readable := strings.Trim(notPlain().ReplaceAllString(id, "-"), "-")
	if masked != id || readable == "" {
		readable = "scope"
	}
	return readable[:min(len(readable), 40)] + "-" + finding.Fingerprint(id)
}

// IsScopeOf reports whether a scope is that of an id. It runs for each conversation, and mostly needs no look at the disk.
func (w *Workspace) IsScopeOf(name, id string) bool {
	return name == id || derivedName().MatchString(name) && w.ScopeFor(id) == name
}

// IsOwnProject reports whether a coding session's scope, which is its folder's name, means this very project.
func (w *Workspace) IsOwnProject(id string) bool {
	return id == filepath.Base(w.Root) && !w.HasScope(id)
}

// ScopeHolding returns the scope in whose folder a file is, or "".
func (w *Workspace) ScopeHolding(path string) string {
	rel, err := filepath.Rel(resolve(w.scopesDir()), resolve(path))
	id, _, isBelow := strings.Cut(filepath.ToSlash(rel), "/")
	if err != nil || !isBelow || !w.HasScope(id) {
		return ""
	}
	return id
}
