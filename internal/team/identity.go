package team

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/team/archive"
)

// distinctiveID is how many characters an id needs to be trusted, unlike those that each file counts up afresh.
const distinctiveID = 8

// ownID returns a conversation's id, or "" if that only names its place in a file.
func ownID(id, file string) string {
	rest, isPlace := strings.CutPrefix(id, file)
	if isPlace && (rest == "" || rest[0] == ':' || rest[0] == '@') {
		return ""
	}
	return id
}

func isDistinctive(c *message.Conversation) bool {
	return len(ownID(c.ID, c.File)) >= distinctiveID
}

// growthOf returns a hash of a conversation as it was after each of its messages. The last is its content. None depends
// on its log's name, so an earlier revision's content is among them after a rotation. A line other than 0 tells copies apart.
func growthOf(c *message.Conversation, line int) []archive.Key {
	sum, growth := sha256.New(), make([]archive.Key, len(c.Messages))
	fmt.Fprintf(sum, "%q %q %d %d\n", ownID(c.ID, c.File), c.Scope, c.Owner, line)
	for i, m := range c.Messages {
		fmt.Fprintf(sum, "%s %q %d %d %d\n", m.Origin, m.Speaker, m.Turn, m.Time.Unix(), len(m.Text))
		_, _ = io.WriteString(sum, m.Text) // a hash takes anything
		for _, call := range m.Calls {
			_, _ = io.WriteString(sum, call.Name+call.Arguments)
		}
		growth[i] = archive.KeyFrom(sum.Sum(nil))
	}
	return growth
}

// shownGrowth is growthOf for the first page of a transcript. A conversation that was stored without an identity has nothing else to
// be known by. The page is masked again, since it may have been stored when less was masked.
func shownGrowth(e *archive.Entry, page *archive.Page) []archive.Key {
	growth := []archive.Key{archive.KeyOf(rules.Mask(ownID(e.ID, e.File)), rules.Mask(e.Scope))}
	for _, line := range page.Lines {
		growth = append(growth, archive.KeyOf(latestOf(growth), line.Origin, rules.Mask(line.Text)))
	}
	return growth
}

// nameOf returns a key that stays the same when a conversation with a distinctive id is edited, or 0 for any other.
func nameOf(e *archive.Entry) archive.Key {
	switch {
	case e.ID == e.File && e.UserTurns+e.AgentTurns == 0: // all the signals of a file, whatever they now are
		return archive.KeyOf(e.File)
	case len(ownID(e.ID, e.File)) < distinctiveID:
		return 0
	}
	return archive.KeyOf(e.ID, e.Scope, e.Start.Unix(), e.Opening)
}

func latestOf(keys []archive.Key) archive.Key { return keys[len(keys)-1] }
