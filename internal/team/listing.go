package team

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/septet/septet/internal/base/phrase"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/team/archive"
)

// Search chooses stored conversations. Since and Until are written as for a scan.
type Search struct {
	// Text is a word or a phrase that they must have.
	Text, Rule, Scope, Since, Until string
	// After is an earlier page's Next, and Before its Previous. Only one of them is given.
	After, Before string
	Limit         int
}

// ConversationPage is some conversations, in the order in which they need reading.
type ConversationPage struct {
	Conversations []Listed `json:"conversations"`
	// Total is how many the search chooses. With TotalIsCapped, counting stopped there.
	Total         int  `json:"total"`
	TotalIsCapped bool `json:"total_is_capped"`
	// Next is the After that goes on from here, or "" at the end. Previous is the Before that goes back, or "" at the start.
	Next     string `json:"next,omitempty"`
	Previous string `json:"previous,omitempty"`
}

// Listed is a conversation in a list.
type Listed struct {
	archive.Entry
	// Match is set in a search for text.
	Match *archive.Match `json:"match,omitempty"`
	// IsRead means that the person who asks has opened its page.
	IsRead bool `json:"read"`
}

func (c StoredConversations) choose(ctx context.Context, s Search) (*archive.Selection, error) {
	since, until, err := c.proj.Window(s.Since, s.Until)
	if err != nil {
		return nil, err
	}
	words := phrase.Parse(s.Text)
	if len(words) == 0 && strings.TrimSpace(s.Text) != "" {
		return nil, problem.New("that search has no letter or digit", "search for a word, a phrase or an id")
	}
	if len(words) > archive.LongestPhrase {
		return nil, problem.New(fmt.Sprintf("that search has over %d words", archive.LongestPhrase), "search for a part of it")
	}
	return c.archive.Select(ctx, archive.Filter{Phrase: words, Rule: s.Rule, Scope: rules.Mask(s.Scope), Since: since, Until: until})
}

// List returns a page of those that a search chooses.
func (c StoredConversations) List(ctx context.Context, s Search) (*ConversationPage, error) {
	selection, err := c.choose(ctx, s)
	if err != nil {
		return nil, err
	}
	page := &ConversationPage{Conversations: []Listed{}}
	entries, err := page.turn(ctx, selection, s)
	if err != nil {
		return nil, err
	}
	var keys []archive.Key
	for _, entry := range entries {
		keys = append(keys, entry.Key)
	}
	read, err := c.archive.ReadBy(ctx, c.person, keys)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		match, err := selection.Match(ctx, entry.Key)
		if err != nil {
			return nil, err
		}
		page.Conversations = append(page.Conversations, Listed{entry, match, slices.Contains(read, entry.Key)})
	}
	page.Total, page.TotalIsCapped, err = selection.Count(ctx)
	return page, err
}

// turn returns the entries at a search's cursor, and sets Next and Previous.
func (page *ConversationPage) turn(ctx context.Context, selection *archive.Selection, s Search) ([]archive.Entry, error) {
	if s.Before != "" {
		entries, err := selection.List(ctx, s.Before, true, s.Limit+1)
		if len(entries) > s.Limit {
			page.Previous, page.Next = entries[1].Cursor(), entries[s.Limit].Cursor()
			return entries[1:], err
		}
		if err != nil {
			return nil, err
		}
		s.After = "" // going back has reached the top, which is shown as a full page
	}
	entries, err := selection.List(ctx, s.After, false, s.Limit+1)
	if len(entries) > s.Limit {
		entries = entries[:s.Limit]
		page.Next = entries[s.Limit-1].Cursor()
	}
	page.Previous = s.After
	if s.After != "" && len(entries) > 0 {
		page.Previous = entries[0].Cursor()
	}
	return entries, err
}

// Neighbours returns the conversations before and after one, among those that a search chooses. At an end, one is nil.
func (c StoredConversations) Neighbours(ctx context.Context, s Search, of *archive.Entry) (previous, next *Listed, err error) {
	selection, err := c.choose(ctx, s)
	if err != nil {
		return nil, nil, err
	}
	nearest := func(backwards bool) (*Listed, error) {
		entries, err := selection.List(ctx, of.Cursor(), backwards, 1)
		if len(entries) == 0 {
			return nil, err
		}
		match, err := selection.Match(ctx, entries[0].Key)
		return &Listed{Entry: entries[0], Match: match}, err
	}
	previous, err = nearest(true)
	if err != nil {
		return nil, nil, err
	}
	next, err = nearest(false)
	return previous, next, err
}

// Scopes returns the first few scopes that start with a prefix.
func (c StoredConversations) Scopes(ctx context.Context, prefix string) ([]string, error) {
	return c.archive.Scopes(ctx, prefix, 50)
}

// noting lets one note at a time wait for the database, so that notes never take all its connections.
var noting sync.Mutex

// NoteRead records that the person has opened a conversation. It waits only briefly:
// SQLite may be busy with a long write, and a transcript can be read even if its disk is full.
func (c StoredConversations) NoteRead(ctx context.Context, key archive.Key) {
	if read, err := c.archive.ReadBy(ctx, c.person, []archive.Key{key}); err != nil || len(read) > 0 {
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		later, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		noting.Lock()
		defer noting.Unlock()
		_ = work.Contain(func() error { return c.archive.NoteRead(later, key, c.person) }) // it then stays unread
	}()
	select {
	case <-done:
	case <-time.After(30 * time.Millisecond):
	}
}
