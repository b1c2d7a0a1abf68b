// Trial compares a reader that is given a plain diff with the same reader given Septet's packets.
//
//	go run ./bench/trial -data DIR -clones DIR -out DIR [-ordinary 20]
//
// It writes OUT/plain/N.md and OUT/septet/N.md for each commit that brought a fault in, and for some ordinary ones, in an order
// that gives nothing away. Have each page answered in a file N.yaml beside it, by a reader that sees nothing else, and run it again.
// It then writes OUT/second/N.md where there is a second look to take. Once those are answered too, it grounds all the
// answers, and writes OUT/judge.md, on which a judge says which findings describe each fault. With OUT/judge.yaml it prints the table.
package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/bench/internal/measure"
)

var (
	data     = flag.String("data", "", "the folder of faults.jsonl")
	clones   = flag.String("clones", "", "the folder of the repositories, each cloned as OWNER+NAME")
	out      = flag.String("out", "", "the folder for pages and answers")
	most     = flag.Int("faults", 30, "how many commits with a fault are read")
	ordinary = flag.Int("ordinary", 20, "how many ordinary commits are read")
	largest  = flag.Int("largest", 100_000, "the most bytes of plain diff in a commit that is read")
)

// commit is one that is read. What is empty for an ordinary one.
type commit struct {
	Repo, File, What string
	ID               string `json:"introduced"`
	Fix              string

	number int
	diff   []byte
}

func (c *commit) clone() string { return filepath.Join(*clones, strings.ReplaceAll(c.Repo, "/", "+")) }

func (c *commit) page(arm, extension string) string {
	return filepath.Join(*out, arm, fmt.Sprintf("%02d%s", c.number, extension))
}

func main() {
	measure.Main(func(septet, _ string) error {
		if *data == "" || *clones == "" || *out == "" {
			return errors.New("usage: go run ./bench/trial -data DIR -clones DIR -out DIR [FLAG…]")
		}
		faulty, err := readFaults()
		if err != nil {
			return err
		}
		t := trial{septet: septet}
		if t.commits, err = choose(faulty); err != nil {
			return err
		}
		if _, err := os.Stat(filepath.Join(*out, "plain")); err != nil {
			return t.writePages(faulty)
		}
		return t.score()
	})
}

// readFaults returns the commits that brought a fault in, and that have a parent.
func readFaults() (commits []*commit, err error) {
	raw, err := os.ReadFile(filepath.Join(*data, "faults.jsonl"))
	for decoder := json.NewDecoder(bytes.NewReader(raw)); err == nil && decoder.More(); {
		c := &commit{}
		err = decoder.Decode(c)
		if c.ID != "" && c.readDiff() {
			commits = append(commits, c)
		}
	}
	return commits, err
}

func (c *commit) readDiff() bool {
	run, err := measure.Run(c.clone(), "git", "diff", "-U25", c.ID+"~1", c.ID)
	c.diff = run.Output
	return err == nil && len(c.diff) > 0
}

// choose takes commits in the order of a hash, so that nobody picks them. An ordinary one is the tenth before a fix.
func choose(faulty []*commit) (chosen []*commit, err error) {
	byHash := func(a, b *commit) int {
		x, y := sha256.Sum256([]byte(a.ID)), sha256.Sum256([]byte(b.ID))
		return bytes.Compare(x[:], y[:])
	}
	take := func(from []*commit, count int) {
		for _, c := range slices.SortedStableFunc(slices.Values(from), byHash) {
			isNew := !slices.ContainsFunc(chosen, func(other *commit) bool { return other.ID == c.ID })
			if count > 0 && isNew && len(c.diff) <= *largest {
				chosen = append(chosen, c)
				count--
			}
		}
	}
	take(faulty, *most)
	var others []*commit
	for _, fault := range faulty {
		run, err := measure.Run(fault.clone(), "git", "rev-list", "--no-merges", "--skip=10", "-n1", fault.Fix)
		if err != nil {
			return nil, err
		}
		c := &commit{Repo: fault.Repo, ID: strings.TrimSpace(string(run.Output))}
		if c.ID != "" && c.readDiff() && len(c.diff) > 2000 { // not a mere step of the version
			others = append(others, c)
		}
	}
	take(others, *ordinary)
	slices.SortFunc(chosen, func(a, b *commit) int { return strings.Compare(a.ID, b.ID) })
	for i, c := range chosen {
		c.number = i + 1
	}
	return chosen, nil
}
