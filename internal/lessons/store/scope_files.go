package store

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons/lessonfile"
)

// ScopeFiles is an edit, seen from one scope.
type ScopeFiles struct {
	*Edit
	Scope Scope
	// Time is when the command started, in UTC.
	Time time.Time
	// Remarks are what the person should be told, beside the command's result.
	Remarks []string

	// noted caches the records as they were last read.
	noted notedRecords
	// A graduation asks the same for each lesson, and every answer takes a walk through links.
	places       map[string]lessonfile.Places
	targets      map[[2]string]target
	instructions []string
}

// In returns the edit as seen from a scope.
func (e *Edit) In(s Scope) *ScopeFiles {
	return &ScopeFiles{Edit: e, Scope: s, Time: e.Now().UTC(), places: map[string]lessonfile.Places{}, targets: map[[2]string]target{}}
}

// ScopeFlag returns what names this scope on the command line.
func (f *ScopeFiles) ScopeFlag() string { return f.flag(f.Scope.ID) }

// notedRecords is a file of records, by their lessons.
type notedRecords struct {
	content string
	byText  map[string]lessonfile.Record
}

// Records returns what is known of the scope's lessons, and remarks on a line that is no record.
func (f *ScopeFiles) Records() []lessonfile.Record {
	records, broken := lessonfile.Records(f.Read(f.Scope.Records))
	note := fmt.Sprintf("%s:%d is no record of a lesson, and was passed over", f.Show(f.Scope.Records), broken)
	if broken > 0 && !slices.Contains(f.Remarks, note) {
		f.Remarks = append(f.Remarks, note)
	}
	return records
}

// RecordOf returns what is known of a lesson, which may be nothing.
func (f *ScopeFiles) RecordOf(s Scope, words string) lessonfile.Record {
	if content := f.Read(s.Records); content != f.noted.content {
		records, _ := lessonfile.Records(content) // lessons list reports a broken line
		f.noted = notedRecords{content, map[string]lessonfile.Record{}}
		for _, r := range records {
			f.noted.byText[r.Text()] = r
		}
	}
	return f.noted.byText[words]
}

// RecordsInForce returns the scope's records, without those of lessons that someone deleted by hand.
func (f *ScopeFiles) RecordsInForce() []lessonfile.Record {
	written := text.Set{}
	for _, l := range slices.Concat(f.LiveLessons(), lessonfile.Parse(f.Read(f.Scope.Archive))) {
		written[l.Text] = true
	}
	return slices.DeleteFunc(f.Records(), func(r lessonfile.Record) bool { return r.Via != lessonfile.ByGraduate && !written[r.Text()] })
}

// LiveLessons returns the lessons in the scope's file.
func (f *ScopeFiles) LiveLessons() []lessonfile.Lesson {
	return lessonfile.Parse(f.Read(f.Scope.Lessons))
}

// RemoveLessons takes lessons out of a file.
func (e *Edit) RemoveLessons(path string, lessons ...lessonfile.Lesson) {
	e.Write(path, lessonfile.Remove(e.Read(path), lessons...))
}

// AddRecord adds to what a scope knows of its lessons.
func (e *Edit) AddRecord(s Scope, r lessonfile.Record) {
	e.Write(s.Records, lessonfile.Note(e.Read(s.Records), r))
}

// Forget drops the records of a lesson that was taken back, so that nothing checks or exports it.
func (f *ScopeFiles) Forget(l lessonfile.Lesson) {
	if f.Exists(f.Scope.Records) {
		f.Write(f.Scope.Records, lessonfile.Forget(f.Read(f.Scope.Records), l))
	}
}

// Archive adds a line to the scope's archive, under the heading why.
func (f *ScopeFiles) Archive(why, line string) {
	content := f.Read(f.Scope.Archive)
	if content == "" {
		content = "# Archived lessons\n"
	}
	f.Write(f.Scope.Archive, lessonfile.Insert(content, why, line))
}

// IsLive reports whether the agent may read a file: it is neither staged nor Septet's own account.
func (f *ScopeFiles) IsLive(path string) bool {
	return filepath.Ext(path) != ".jsonl" && !f.Scope.Holds(path)
}

// PermanentFiles returns the prompts, skills and profiles that the agent reads in this scope.
func (f *ScopeFiles) PermanentFiles() []string {
	places := f.Places(f.Scope)
	names := []string{places.Profile.File}
	for _, member := range places.Members {
		names = append(names, member.File)
	}
	slices.Sort(names[1:])
	return f.PathsOf(slices.Concat(names, f.Instructions()))
}

// PathsOf resolves the names of targets, each once. It leaves out what cannot be one.
func (f *ScopeFiles) PathsOf(names []string) (paths []string) {
	for _, name := range names {
		if path, _, err := f.Target(f.Scope, name); err == nil && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// IsProfile reports whether a file holds facts, and no orders.
func (f *ScopeFiles) IsProfile(path string) bool {
	return slices.Contains(f.PermanentFiles(), path) && !slices.Contains(f.PathsOf(f.Instructions()), path)
}

// Covers returns a test of whether this scope's lessons hold in a conversation with some scope id.
func (f *ScopeFiles) Covers() func(id string) bool {
	w, name := f.Workspace, f.Scope.ID
	return func(id string) bool { return name == Global || w.IsScopeOf(name, id) }
}

// StatementsOf returns all that a file says.
func (f *ScopeFiles) StatementsOf(path string) []lessonfile.Lesson {
	return lessonfile.Written("", f.Read(path))
}
