// Faults scores Septet's rules on real faults that maintainers later fixed, and on the noise of ordinary commits.
//
//	go run ./bench/faults -data DIR -clones DIR [-third first|last] [-noise=false]
//
// The data folder has faults.jsonl, repos.jsonl and kinds.json. Each repository is cloned as CLONES/OWNER+NAME.
// Every third repository is the "last" third, which no rule was written for, and is reported apart.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/bench/internal/measure"
)

var (
	data    = flag.String("data", "", "the folder of faults.jsonl")
	clones  = flag.String("clones", "", "the folder of the repositories")
	third   = flag.String("third", "", `"first" for the repositories that rules were written for, or "last" for the others`)
	noise   = flag.Bool("noise", true, "also backtest each repository")
	commits = flag.Int("commits", 100, "how many commits are backtested")
)

type repository struct {
	Repo, Head string
	// isLast marks the third that is held out.
	isLast bool
}

func (r repository) folder() string { return strings.ReplaceAll(r.Repo, "/", "+") }

type fault struct {
	Repo, Fix, File, Kind, Language, What string
	Lines                                 [2]int

	undone, asWritten bool
	// hasPolicy is false for a kind that only a reader looks for.
	hasPolicy, isLast bool
}

func main() {
	flag.Parse()
	measure.Main(func(septet, scratch string) error {
		if *data == "" || *clones == "" {
			return errors.New("usage: go run ./bench/faults -data DIR -clones DIR [FLAG…]")
		}
		repositories, err := lines[repository]("repos.jsonl")
		faults, faultsErr := lines[*fault]("faults.jsonl")
		kinds, kindsErr := lines[map[string][]string]("kinds.json")
		if err := errors.Join(err, faultsErr, kindsErr); err != nil {
			return err
		}
		for i := range repositories {
			repositories[i].isLast = i%3 == 2
		}
		repositories = slices.DeleteFunc(repositories, func(r repository) bool { return *third != "" && r.isLast != (*third == "last") })
		s := scorer{septet: septet, scratch: scratch, kinds: kinds[0]}
		scored, err := s.all(repositories, faults)
		if err != nil {
			return err
		}
		printScores(scored)
		if *noise {
			return s.printNoise(repositories)
		}
		return nil
	})
}

// lines reads the JSON values of a file in the data folder.
func lines[T any](name string) (all []T, err error) {
	raw, err := os.ReadFile(filepath.Join(*data, name))
	for decoder := json.NewDecoder(bytes.NewReader(raw)); err == nil && decoder.More(); {
		var one T
		err = decoder.Decode(&one)
		all = append(all, one)
	}
	return all, err
}
