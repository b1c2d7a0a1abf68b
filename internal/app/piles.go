package app

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// The folders of a scope's staging.
const (
	baselinePile    = "baseline"
	reviewsPile     = "reviews"
	savedPile       = "saved"
	proposalsPile   = "proposals"
	graduationsPile = "graduations"
)

// stagedReview is a file of reviews/ or saved/, with CareSupport's keys and a few more.
type stagedReview struct {
	Timestamp string `json:"timestamp"`
	Scope     string `json:"family_id"`
	Source    string `json:"source,omitempty"`
	Type      string `json:"type,omitempty"`

	Since         string           `json:"since,omitempty"`
	ExchangeCount *int             `json:"exchange_count,omitempty"`
	Findings      []rules.Finding  `json:"findings,omitzero"`
	Lessons       []string         `json:"lessons,omitzero"`
	Corrections   []string         `json:"corrections,omitzero"`
	Exchanges     []rules.Exchange `json:"exchanges,omitzero"`
	// Records say where each lesson came from, and what checks it.
	Records []lessonfile.Record `json:"records,omitempty"`

	Title          string `json:"title,omitempty"`
	Context        string `json:"context,omitempty"`
	Recommendation string `json:"recommendation,omitempty"`
	// Files holds the lines that a restore took out, by file.
	Files map[string][]string `json:"files,omitempty"`
}

// stagedView is what is read of any staged file. The rest may have any shape.
type stagedView struct {
	Source, Type, Title  string
	Lessons, Corrections []string
	Records              []lessonfile.Record
	Findings, Proposals  []json.RawMessage
	Exchanges            int `json:"exchange_count"`

	path string
}

// items are what --items counts.
func (v stagedView) items() []string {
	if len(v.Lessons) > 0 {
		return v.Lessons
	}
	return v.Corrections
}

// recordOf returns what the file knows of an item, which may be nothing.
func (v stagedView) recordOf(item string) lessonfile.Record {
	if i := slices.IndexFunc(v.Records, func(r lessonfile.Record) bool { return r.Lesson == item }); i >= 0 {
		return v.Records[i]
	}
	return lessonfile.Record{}
}

// isModels reports whether its lessons are what a reader or the agent made of a conversation.
func (v stagedView) isModels() bool {
	return v.Source == "reader" || v.Source == "agent" || v.Source == "live"
}

// stagedIn returns a scope's reviews, saved or not, as they were when first asked for.
func (b *bench) stagedIn(s store.Scope) []stagedView {
	if views, known := b.staged[s.ID]; known {
		return views
	}
	if b.staged == nil {
		b.staged = map[string][]stagedView{}
	}
	b.staged[s.ID] = nil
	for _, path := range slices.Concat(b.List(filepath.Join(s.Staging, reviewsPile)), b.List(filepath.Join(s.Staging, savedPile))) {
		v := stagedView{path: path}
		if filepath.Ext(path) == ".json" && b.decode(path, &v) == nil {
			b.staged[s.ID] = append(b.staged[s.ID], v)
		}
	}
	return b.staged[s.ID]
}

func (b *bench) pile(name string) string { return filepath.Join(b.scope.Staging, name) }

const (
	stampLayout   = "2006-01-02_150405"
	instantLayout = "2006-01-02T15:04:05.000000+00:00"
)

func encodeStaged(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it holds nothing that cannot be encoded
	return out.String()
}

// put writes a staged file under a name that is free.
func (b *bench) put(pile, name string, review stagedReview) string {
	review.Timestamp, review.Scope = b.now.Format(instantLayout), b.scope.ID
	b.keepFromGit()
	path := b.Unused(filepath.Join(b.pile(pile), name+".json"))
	b.Write(path, encodeStaged(review))
	return path
}

// keepFromGit has git ignore a scope's new staging, which quotes its conversations, as it ignores the global one.
func (b *bench) keepFromGit() {
	if b.scope.ID != store.Global && b.IgnoresStaging && len(b.List(b.scope.Staging)) == 0 {
		b.Write(filepath.Join(b.scope.Staging, ".gitignore"), "*\n")
	}
}

// stage adds a review to reviews/, and first takes a baseline if the last is missing or stale.
func (b *bench) stage(review stagedReview, prefix string) error {
	if len(b.List(b.pile(baselinePile))) == 0 || b.Exists(b.automaticMark()) && len(b.List(b.pile(reviewsPile))) == 0 {
		b.takeBaseline(true)
	}
	path := b.put(reviewsPile, prefix+b.now.Format(stampLayout), review)
	for i, content := range review.Lessons {
		b.act(Act{Action: "staged", Item: &i, Lesson: content})
	}
	if b.act(Act{Action: "wrote", File: path}); len(review.Lessons) > 0 {
		b.done.Next = "septet staging promote" + b.flag() + " --review " + stem(path)
	}
	return b.commit(store.Entry{Kind: "stage"}, stem(path))
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// scopeNamedIn returns whom the agent's reply says that it was for, or "".
func scopeNamedIn(reply []byte) string {
	var named map[string]any
	_ = decodeText(string(reply), &named) // a bare list names nobody
	for _, key := range []string{"scope", "family_id", "user_id", "userId"} {
		if id, _ := named[key].(string); id != "" {
			return id
		}
	}
	return ""
}

func (b *bench) stageCorrections(name string, reply []byte, from *lessonfile.Origin, drawnFrom string) error {
	if b.scope.ID != store.Global { // a person has said whose it is
		drawnFrom = b.scope.ID
	}
	if drawnFrom != "" {
		from = cmp.Or(from, &lessonfile.Origin{})
		from.Scope = drawnFrom
	}
	source, _ := text.Decode(reply) // binary data is no JSON either
	var whole struct {
		Corrections *[]string `json:"self_corrections"`
	}
	if json.Unmarshal([]byte(source), &whole.Corrections) != nil {
		if whole.Corrections = nil; json.Unmarshal([]byte(source), &whole) != nil || whole.Corrections == nil {
			return &text.Error{File: name, Cause: "it holds no self_corrections", Hint: "give the agent's JSON reply, or a JSON list of strings"}
		}
	}
	review := stagedReview{Source: "live"}
	for i := 0; whole.Corrections != nil && i < len(*whole.Corrections); i++ {
		if l, err := lessonfile.New(text.Clip(rules.Mask((*whole.Corrections)[i]), lessonfile.MaxLength/2), b.now); err == nil { // a blank one is dropped
			if review.Lessons = append(review.Lessons, l.Content()); from != nil {
				review.Records = append(review.Records, lessonfile.Record{Lesson: l.Content(), From: from})
			}
		}
	}
	if review.Corrections = review.Lessons; len(review.Lessons) == 0 {
		b.done.Next = "the agent corrected nothing"
		return nil
	}
	return b.stage(review, "corrections_")
}

// find returns the one file in the piles whose name starts so. A whole name beats a longer one.
func (b *bench) find(what, prefix string, piles ...string) (string, error) {
	var all, matches []string
	for _, pile := range piles {
		for _, path := range b.List(b.pile(pile)) {
			name := filepath.Base(path)
			if all = append(all, stem(path)); name == prefix || stem(path) == prefix || filepath.ToSlash(path) == filepath.ToSlash(b.scope.Staging)+"/"+prefix || b.Show(path) == prefix || path == project.Absolute(prefix) {
				return path, nil
			}
			if prefix != "" && (strings.HasPrefix(name, prefix) || strings.HasPrefix(strings.TrimPrefix(name, "retracted_"), prefix)) {
				matches = append(matches, path)
			}
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	refusal := &text.Error{Cause: fmt.Sprintf("no %s of %s starts with %q", what, b.scope.ID, prefix)}
	if prefix == "" {
		refusal.Cause = "say which " + what + " is meant"
	} else if len(matches) > 1 {
		refusal.Cause, all = fmt.Sprintf("%q is the start of several", prefix), nil
		for _, path := range matches {
			all = append(all, stem(path))
		}
	}
	if refusal.Hint = "use one of " + strings.Join(all[max(0, len(all)-8):], ", "); len(all) == 0 {
		refusal.Hint = "there is none in " + strings.Join(piles, "/ or ") + "/"
		if others := b.otherScopesStaged(""); len(others) > 0 && what == "review" {
			refusal.Hint += "; something is staged for --scope " + others[0].Name + andMore(len(others)-1)
		}
	}
	return "", refusal
}

// decode reads a staged file's JSON.
func (b *bench) decode(path string, into any) error {
	if err := decodeText(b.Read(path), into); err != nil {
		return &text.Error{File: b.Show(path), Cause: "it cannot be read: " + err.Error(), Hint: "correct the JSON"}
	}
	return nil
}

func decodeText(content string, into any) error {
	source, _ := text.Decode([]byte(content)) // binary data is no JSON either
	return json.Unmarshal([]byte(source), into)
}
