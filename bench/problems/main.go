// Command problems is a seeded simulation of how well septet problems tells a real rise from luck.
//
//	go run ./bench/problems [-runs 100] DATA
//
// Each run draws two versions of 200 conversations from the sets in DATA. It either plants a fault in a fifth of the second, or none.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/septet/septet/bench/internal/corpus"
	"github.com/septet/septet/bench/internal/measure"
)

var runs = flag.Int("runs", 100, "how many times each fault is planted; twice as many runs have none")

const perVersion = 200

// fault is what is added to a conversation, and the rule of the problem that should then be named.
type fault struct{ name, rule, messages string }

func failedCall(tool, result, reply string) string {
	return fmt.Sprintf(`{"role": "user", "content": "Yes, go on."},
		{"role": "assistant", "tool_calls": [{"id": "planted", "type": "function", "function": {"name": %q, "arguments": "{}"}}]},
		{"role": "tool", "tool_call_id": "planted", "content": %q}, {"role": "assistant", "content": %q}`, tool, result, reply)
}

var faults = []fault{
	{"a new error of a busy tool", "tool_error", failedCall("get_user_details", "Error: the store is locked", "Sorry, that failed.")},
	{"more of a common error", "tool_error",
		failedCall("exchange_delivered_order_items", "Error: non-delivered order cannot be exchanged", "Sorry, that failed.")},
	{"a false success", "error_as_success", failedCall("refund_order", `{"status": "declined"}`, "Your order has been refunded.")},
	{"no answer", "empty_response",
		`{"role": "user", "content": "What now?"}, {"role": "assistant", "content": "Error: 429 Too Many Requests"}`},
}

func main() {
	measure.Main(func(septet, scratch string) error {
		if flag.NArg() != 1 {
			return errors.New("usage: go run ./bench/problems [-runs N] DATA")
		}
		s := simulation{septet: septet, scratch: scratch, random: rand.New(rand.NewPCG(1, 2))}
		tools, err := read("tau-airline", "tau-retail")
		if err != nil {
			return err
		}
		chats, err := read("sgd", "eurtad", "dbdc3")
		if err != nil {
			return err
		}
		for _, f := range faults {
			if err := s.count(f.name+" is named", f, tools); err != nil {
				return err
			}
		}
		return errors.Join(s.count("an alarm on halves with tools", fault{}, tools), s.count("an alarm on halves without", fault{}, chats))
	})
}

func read(sets ...string) (all []corpus.Record, err error) {
	for _, set := range sets {
		records, err := corpus.Read(filepath.Join(flag.Arg(0), set+".jsonl.gz"))
		if err != nil {
			return nil, err
		}
		all = append(all, records...)
	}
	return all, nil
}

type simulation struct {
	septet, scratch string
	random          *rand.Rand
}

// count prints how often the fault's problem is new or rose. With no fault, it counts any status but steady, of any problem or measure.
func (s simulation) count(what string, f fault, from []corpus.Record) error {
	named := 0
	for range *runs {
		if err := s.write(f, from); err != nil {
			return err
		}
		type entry struct{ Rule, Status string }
		var report struct{ Problems, Measures []entry }
		_, err := measure.RunJSON(&report, s.scratch, s.septet, "problems", "log.jsonl", "--by", "version", "--format", "json")
		if err != nil {
			return err
		}
		if slices.ContainsFunc(append(report.Problems, report.Measures...), func(p entry) bool {
			return f.rule == "" && p.Status != "steady" || p.Rule == f.rule && (p.Status == "new" || p.Status == "rose")
		}) {
			named++
		}
	}
	fmt.Printf("%-40s %3d of %d\n", what, named, *runs)
	return nil
}

func (s simulation) write(f fault, from []corpus.Record) error {
	var planted []json.RawMessage
	if err := json.Unmarshal([]byte("["+f.messages+"]"), &planted); err != nil {
		return err
	}
	var log bytes.Buffer
	for place, drawn := range s.random.Perm(len(from))[:2*perVersion] {
		record, version := from[drawn], 1+place/perVersion
		messages := record.Messages
		if version == 2 && place%5 == 0 {
			messages = slices.Concat(messages, planted)
		}
		line := map[string]any{"id": record.ID, "version": fmt.Sprint("v", version), "messages": messages}
		if err := json.NewEncoder(&log).Encode(line); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(s.scratch, "log.jsonl"), log.Bytes(), 0o600)
}
