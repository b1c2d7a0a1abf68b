// Package staging reads and writes what waits for a person: a scope's staged reviews, proposals and plans of
// graduation. Start at Area. The files keep CareSupport's keys, so that its own scripts can read them.
package staging

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
)

// Area is one scope's staging, as an edit will leave it.
type Area struct {
	*store.ScopeFiles
	// views has each scope's reviews, which are read once.
	views map[string][]View
}

// In returns the staging of a scope.
func In(files *store.ScopeFiles) *Area { return &Area{ScopeFiles: files, views: map[string][]View{}} }

// The folders of a scope's staging.
const (
	BaselineDir    = "baseline"
	ReviewsDir     = "reviews"
	SavedDir       = "saved"
	ProposalsDir   = "proposals"
	GraduationsDir = "graduations"
)

// StampLayout writes a time in the name of a staged file, and InstantLayout inside one.
const (
	StampLayout   = "2006-01-02_150405"
	InstantLayout = "2006-01-02T15:04:05.000000+00:00"
)

// Path returns the path of one of the staging's folders, or of a file in it.
func (a *Area) Path(names ...string) string {
	return filepath.Join(a.Scope.Staging, filepath.Join(names...))
}

// Files lists the files in some of the staging's folders.
func (a *Area) Files(dirs ...string) (paths []string) {
	for _, dir := range dirs {
		paths = append(paths, a.List(a.Path(dir))...)
	}
	return paths
}

// KeepFromGit has git ignore a scope's new staging, which quotes its conversations, as it ignores the global one.
func (a *Area) KeepFromGit() {
	if a.Scope.ID != store.Global && a.IgnoresStaging && len(a.List(a.Scope.Staging)) == 0 {
		a.Write(a.Path(".gitignore"), "*\n")
	}
}

// Decode reads a staged file's JSON.
func (a *Area) Decode(path string, into any) error {
	if err := DecodeText(a.Read(path), into); err != nil {
		return problem.InFile(a.Show(path), "it cannot be read: "+err.Error(), "correct the JSON")
	}
	return nil
}

// Follow returns where a staged file is, which may have moved to saved/, or "".
func (a *Area) Follow(path, content string) string {
	if a.Exists(path) {
		return path
	}
	for _, saved := range a.Files(SavedDir) {
		if a.Read(saved) == content || strings.TrimPrefix(filepath.Base(saved), "graduated_") == filepath.Base(path) {
			return saved
		}
	}
	return ""
}

// Encode returns the text of a staged file.
func Encode(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it holds nothing that cannot be encoded
	return out.String()
}

// DecodeText reads JSON in any encoding that a person may have saved it in.
func DecodeText(content string, into any) error {
	source, _ := text.Decode([]byte(content)) // binary data is no JSON either
	return json.Unmarshal([]byte(source), into)
}

// Stem returns the name by which a person picks a staged file.
func Stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// LessonText returns a staged item as it would be written, without its tag.
func LessonText(item string) string {
	l, _ := lessonfile.New(item, time.Time{}) // one that is blank or too long still has its text
	return l.Text
}
