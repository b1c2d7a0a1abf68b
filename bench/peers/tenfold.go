package main

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/septet/septet/bench/internal/history"
	"github.com/septet/septet/bench/internal/measure"
)

// input is something that can grow, and the commands whose work grows with it.
type input struct {
	name     string
	usual    int
	write    func(dir string, count int) error
	commands []checkedCommand
}

// checkedCommand has words that the command's output must hold, which shows that the work was done.
type checkedCommand struct{ args, mustSay string }

func (b *benchmark) inputs() []input {
	checkedOut := func(dir string, files int) error {
		err := generate(dir, files)
		_, resetErr := measure.Run(dir, "git", "reset", "-q", "--hard")
		return errors.Join(err, resetErr)
	}
	ledger := func(dir string, reviews int) error {
		return errors.Join(history.MakeRepository(dir), history.Fill(b.septet, dir, filepath.Join(dir, ".git", "long.db"), reviews, true))
	}
	const audit = "review --all --no-record"
	findsAllTools := []checkedCommand{{audit, "8,000 tools"}}
	return []input{
		{"files", 2000, checkedOut, []checkedCommand{{audit, "1 tool"}}},
		{"files, one changed", 10_000, generate, []checkedCommand{{"review main~1..main", "find_order"}}},
		{"tools", 500, writeTools, []checkedCommand{{audit, "1 agent file read"}}},
		{"tools, all replaced", 500, replaceTools, []checkedCommand{{"review --base base head --no-record", "1 agent file read"}}},
		{"Python tools", 800, python.write, findsAllTools},
		{"TypeScript tools", 800, typeScript.write, findsAllTools},
		{"Go tools", 800, golang.write, findsAllTools},
		{"tools with flows", 200, writeFlows, []checkedCommand{{audit, "2,000 must-fixes"}}},
		{"turns in one conversation", 10_000, writeTurns, []checkedCommand{{"scan chat.jsonl", "user_correction"}}},
		{"lessons", 100, writeLessons, []checkedCommand{
			{"lessons add --dry-run Smile.", "Smile."},
			{"lessons graduate --dry-run", "AGENTS.md"},
		}},
		{"ledger entries", 2000, ledger, []checkedCommand{
			{"ledger verify --db .git/long.db", "verified"},
			{"gate list --db .git/long.db", "change "},
			{"metrics --db .git/long.db", "security"},
		}},
	}
}

// tenfold times each command on an input of the usual size, and on one ten times as large.
func (b *benchmark) tenfold() error {
	for i, in := range b.inputs() {
		small := filepath.Join(b.scratch, fmt.Sprint("usual", i))
		large := filepath.Join(b.scratch, fmt.Sprint("tenfold", i))
		if err := errors.Join(in.write(small, in.usual), in.write(large, 10*in.usual)); err != nil {
			return err
		}
		for _, c := range in.commands {
			args := append([]string{b.septet}, strings.Fields(c.args)...)
			costs, err := inTurns(*runs, command{small, args}, command{large, args})
			if err != nil {
				return err
			}
			if !bytes.Contains(costs[1].Output, []byte(c.mustSay)) {
				return fmt.Errorf("%s does not say %q:\n%.2000s", c.args, c.mustSay, costs[1].Output)
			}
			name, _, _ := strings.Cut(c.args, " --")
			show(fmt.Sprintf("%s, %d %s", name, in.usual, in.name), costs[0], costs[0])
			b.expect(show("  ten times as many", costs[1], costs[0]) <= 12, name+" in 12 times the time with 10 times the "+in.name)
		}
	}
	return nil
}
