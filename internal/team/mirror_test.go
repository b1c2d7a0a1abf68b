package team

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/team/archive"
)

// followed is a server in a folder of its own, whose logs a test writes.
type followed struct {
	*testing.T
	*Server
}

func follow(t *testing.T) *followed {
	t.Chdir(t.TempDir())
	t.Setenv("CARESUPPORT_ROOT", "")
	f := &followed{T: t}
	f.must(os.Mkdir("logs", 0o755))
	f.start("logs")
	return f
}

func (f *followed) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// start is a new run of the server, which remembers nothing.
func (f *followed) start(logs string) {
	proj := project.Here()
	proj.DB = "ledger.db"
	server, err := Open(f.Context(), proj)
	f.must(err)
	f.Cleanup(func() { server.Close() })
	f.Server = server
	f.must(server.Mirror.Use(f.Context(), []string{logs}))
}

func (f *followed) append(name string, lines ...string) {
	before, _ := os.ReadFile(name) // it may be new
	f.must(os.WriteFile(name, append(before, strings.Join(lines, "")...), 0o644))
}

// chat has a correction, and so a finding, before whatever else is said.
func chat(id string, more ...string) string {
	messages := `{"role":"user","content":"One jar of quince."},{"role":"assistant","content":"Plum it is."},` +
		`{"role":"user","content":"No, that's wrong. I said quince."}`
	for _, words := range more {
		messages += fmt.Sprintf(`,{"role":"assistant","content":%q}`, words)
	}
	return fmt.Sprintf(`{"id":%q,"messages":[%s]}`+"\n", id, messages)
}

func (f *followed) stored() (entries []Listed, ids string) {
	page, err := f.OwnSession(f.Context()).Conversations.List(f.Context(), Search{Limit: 100})
	f.must(err)
	var names []string
	for _, e := range page.Conversations {
		names = append(names, e.ID)
	}
	return page.Conversations, strings.Join(slices.Sorted(slices.Values(names)), " ")
}

// holds reads the logs, and expects just these conversations, in the list and in the totals.
func (f *followed) holds(want string) []Listed {
	f.Helper()
	_, err := f.Mirror.Sync(f.Context())
	f.must(err)
	trend, err := f.OwnSession(f.Context()).Conversations.Trend(f.Context())
	f.must(err)
	entries, got := f.stored()
	if got != want || trend.Conversations != len(entries) {
		f.Fatalf("got %q, counted as %d, want %q", got, trend.Conversations, want)
	}
	return entries
}

func (f *followed) read(key archive.Key) *Transcript {
	f.Helper()
	page, err := f.OwnSession(f.Context()).Conversations.Transcript(f.Context(), key.String(), 1)
	f.must(err)
	return page
}

func TestMirrorFollowsLinesAndFiles(t *testing.T) {
	f := follow(t)
	f.holds("")
	f.append("logs/chat.jsonl", chat("a"), chat("b"))
	f.holds("a b")
	f.append("logs/chat.jsonl", chat("c"), chat("d")[:90])
	f.holds("a b c")
	f.append("logs/chat.jsonl", chat("d")[90:])
	f.holds("a b c d")

	f.must(os.Rename("logs/chat.jsonl", "logs/chat.jsonl.1"))
	f.append("logs/chat.jsonl", chat("e"), chat("a", "Sorry."), chat("a", "Sorry."), chat("a", "Sorry."))
	f.holds("a a a a b c d e")
	f.must(os.Remove("logs/chat.jsonl.1"))
	for _, e := range f.holds("a a a e") {
		if e.File != filepath.Join("logs", "chat.jsonl") {
			t.Errorf("%s is still said to be in %s", e.ID, e.File)
		}
	}
	f.must(os.Truncate("logs/chat.jsonl", 0))
	f.holds("")
}

func TestMirrorKeepsLabels(t *testing.T) {
	f := follow(t)
	f.append("logs/chat.jsonl", chat("a"))
	key := f.holds("a")[0].Key
	f.must(f.OwnSession(f.Context()).Conversations.Label(t.Context(), key.String(), 1, f.read(key).Labelled[0].ID, new(true)))
	check := func(after string) {
		t.Helper()
		page := f.read(f.holds("a")[0].Key)
		if label := page.Labelled[0].Label; label == nil || !label.Right || page.Key != key {
			t.Errorf("after %s, the label is %v, and the key %s, not %s", after, label, page.Key, key)
		}
		if last := page.Lines[len(page.Lines)-1].Text; last != "Sorry. Call +155***0101." {
			t.Errorf("after %s, the last line is %q", after, last)
		}
	}
	f.must(os.WriteFile("logs/chat.jsonl", []byte("\n"+chat("a", "Sorry. Call +15555550101.")), 0o644))
	check("a new revision")
	f.must(os.Rename("logs/chat.jsonl", "logs/chat.jsonl.1"))
	check("rotation")
	f.must(os.Rename("logs/chat.jsonl.1", "away"))
	f.holds("")
	f.must(os.Rename("away", "logs/chat.jsonl.1"))
	check("a while away")
	f.start(project.Absolute("logs"))
	check("naming the folder another way")
}

func TestMirrorStoresOnlyWhatDiffers(t *testing.T) {
	f := follow(t)
	f.append("logs/chat.jsonl", chat("a"), chat("a"), chat("b"))
	f.holds("a a b")
	_, err := f.Ledger.Database().Exec(`CREATE TABLE puts (id);
		CREATE TRIGGER put AFTER INSERT ON septet_conversations BEGIN INSERT INTO puts VALUES (new.id); END`)
	f.must(err)
	puts := func(after string, want int) {
		t.Helper()
		var got int
		f.must(f.Ledger.Database().QueryRow(`SELECT count(*) FROM puts`).Scan(&got))
		if got != want {
			t.Errorf("after %s, %d were stored, want %d", after, got, want)
		}
	}
	f.start("logs")
	f.holds("a a b")
	puts("a restart", 0)
	f.append("logs/chat.jsonl", chat("c"))
	f.holds("a a b c")
	puts("a new line", 1)
	log, err := os.ReadFile("logs/chat.jsonl")
	f.must(err)
	f.must(os.WriteFile("logs/chat.jsonl", []byte(strings.Replace(string(log), `"role":"user"`, `"role":"user","name":"Ann"`, 1)), 0o644))
	f.holds("a a b c")
	puts("a speaker's name", 2)
}

// One entry that could not be written as JSON would break every list.
func TestMirrorTakesAnyTime(t *testing.T) {
	f := follow(t)
	times := []string{
		`"0000-01-01T00:00:00+14:00"`,
		`"9999-12-31T23:59:59-14:00"`,
		`"2031-01-01T00:00:00+24:00"`,
		"-1e11",
		"9e10",
		"9e13",
		"1e30",
	}
	for _, when := range times {
		f.append("logs/chat.jsonl", `{"timestamp":`+when+","+chat("a")[1:])
	}
	for _, e := range f.holds("a a a a a a a") {
		f.read(e.Key)
	}
}

func TestMirrorOutlastsAMissingLog(t *testing.T) {
	f := follow(t)
	f.append("chat.jsonl", chat("a"))
	f.start("chat.jsonl")
	ctx, stop := context.WithCancel(t.Context())
	var following sync.WaitGroup
	defer following.Wait()
	defer stop()
	following.Go(func() { f.Mirror.Follow(ctx) })
	await := func(want string, isFaulty bool) {
		t.Helper()
		for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
			status := f.Mirror.Status()
			if _, got := f.stored(); got == want && status.Passes > 0 && (status.Fault != nil) == isFaulty {
				return
			} else if time.Since(start) > time.Minute {
				t.Fatalf("got %q and the fault %v, want %q", got, status.Fault, want)
			}
		}
	}
	await("a", false)
	f.must(os.Rename("chat.jsonl", "away"))
	await("a", true)
	f.append("away", chat("b"))
	f.must(os.Rename("away", "chat.jsonl"))
	await("a b", false)
}
