package shell

import (
	"path"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	exactVersion = text.Pattern(`^=?v?\d+\.\d+\.\d+(\.\d+)?([-+][\w.+-]+)?$`)
	// Python has no partial versions: 1.2 means 1.2.0, and only 1.2.* is a range.
	exactPythonVersion = text.Pattern(`^v?\d[\w.!+-]*$`)
	commit             = text.Pattern(`^[0-9a-f]{7,64}$`)
	versionTag         = text.Pattern(`^v?\d|(^|[-_])(v?\d+\.\d+|[0-9a-f]{7,64}$)`)
	versionInURL       = text.Pattern(`[@/-]v?\d+\.\d+\.\d+|[@/][0-9a-f]{40}\b`)

	archiveTypes = text.SetOf(".tgz .gz .whl .zip")
)

// isUnknown reports whether a word is empty, or is filled in by a shell, a
// client or a reader.
func isUnknown(word string) bool {
	isWindowsVariable := strings.Count(word, "%") > 1 && !strings.Contains(word, "://")
	return word == "" || strings.ContainsAny(word, "${`") || word[0] == '<' || isWindowsVariable
}

func isLocal(spec string) bool {
	switch {
	case spec == "":
		return false
	case strings.IndexByte(`./\~`, spec[0]) >= 0, len(spec) > 2 && spec[1] == ':', text.ContainsAny(spec, "file:", "link:", "workspace:"):
		return true
	}
	// A package may be called "something.js", but not "dist/something.js".
	kind := path.Ext(spec)
	return !strings.Contains(spec, ":") && spec[0] != '@' &&
		(archiveTypes[kind] || kind == ".py" || scriptTypes[kind] && strings.Contains(spec, "/"))
}

// packageName drops the version and extras from a requirement.
func packageName(spec string) string {
	if end := strings.IndexAny(spec, "@[=<>~! "); end > 0 {
		return spec[:end]
	}
	return spec
}

func hasExactVersion(spec string) bool {
	at := strings.LastIndexByte(spec, '@')
	version, _, _ := strings.Cut(spec[at+1:], "/")
	return at > 0 && exactVersion().MatchString(version)
}

func npmPackage(spec string) *Launch {
	shorthand := spec[0] != '@' && strings.Contains(spec, "/") && !strings.ContainsAny(spec, ":@")
	switch {
	case shorthand, isGit(spec):
		_, ref, _ := strings.Cut(spec, "#")
		return &Launch{Package: spec, Source: "git", Pinned: isFixedRef(strings.TrimPrefix(ref, "semver:"))}
	case strings.Contains(spec, "://"):
		return urlPackage(spec)
	}
	return &Launch{Package: spec, Source: "npm", Pinned: hasExactVersion(spec)}
}

func pythonPackage(spec string) *Launch {
	switch {
	case isGit(spec):
		address, _, _ := strings.Cut(spec, "#")
		ref, _, _ := strings.Cut(address[strings.LastIndexByte(address, '@')+1:], "[")
		return &Launch{Package: spec, Source: "git", Pinned: isFixedRef(ref)}
	case strings.Contains(spec, "://"):
		return urlPackage(spec)
	}
	_, version, found := strings.Cut(spec, "==")
	if !found {
		_, version, _ = strings.Cut(spec, "@")
	}
	version, _, _ = strings.Cut(version, "[")
	return &Launch{Package: spec, Source: "pypi", Pinned: exactPythonVersion().MatchString(strings.Trim(version, "= "))}
}

func isGit(spec string) bool {
	return text.ContainsAny(spec, "git+", "git://", "git@github", "git@gitlab", "github:", "gitlab:", "bitbucket:", ".git#") ||
		strings.HasSuffix(spec, ".git") ||
		strings.HasPrefix(spec, "https://github.com/") && strings.Count(spec, "/") == 4
}

func isFixedRef(ref string) bool { return commit().MatchString(ref) || exactVersion().MatchString(ref) }

func urlPackage(address string) *Launch {
	// The host is left out, since an IP address looks like a version.
	_, rest, _ := strings.Cut(address, "://")
	_, rest, _ = strings.Cut(rest, "/")
	return &Launch{Package: address, Source: "url", Pinned: versionInURL().MatchString("/" + rest)}
}

func imagePackage(image string) *Launch {
	// Podman files the images it builds under localhost/.
	if isUnknown(image) || isLocal(image) || strings.HasPrefix(image, "localhost/") {
		return nil
	}
	_, tag, _ := strings.Cut(path.Base(image), ":")
	pinned := strings.Contains(image, "@sha") || versionTag().MatchString(tag) && !strings.Contains(tag, "latest")
	return &Launch{Package: image, Source: "image", Pinned: pinned}
}
