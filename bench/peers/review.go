package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/bench/internal/measure"
)

// sideBySide is the costs of Septet and of gitleaks on the same commits.
type sideBySide struct{ ours, peer []measure.Cost }

func (s *sideBySide) add(ours, peer measure.Cost) {
	s.ours = append(s.ours, ours)
	s.peer = append(s.peer, peer)
}

// show prints the medians, and returns that of gitleaks as a multiple of Septet's.
func (s *sideBySide) show(which string) float64 {
	ours := measure.Median(s.ours)
	show(fmt.Sprintf("septet, median of %d %s", len(s.ours), which), ours, ours)
	return show("gitleaks", measure.Median(s.peer), ours)
}

// commits reviews and records the last commits of each repository in turn, and has gitleaks scan the same ones.
func (b *benchmark) commits() error {
	if !isInstalled("gitleaks") {
		return nil
	}
	repos := []string{*repo}
	if *clones != "" {
		repos, _ = filepath.Glob(filepath.Join(*clones, "*")) // with none, there is no commit
	}
	var all, withAgentFiles sideBySide
	for i, original := range repos {
		// A fresh clone has no cache and no ledger.
		clone := filepath.Join(b.scratch, fmt.Sprint("clone-", i))
		if _, err := measure.Run("", "git", "clone", "-q", "--shared", "--no-checkout", original, clone); err != nil {
			return err
		}
		if err := b.commitsOf(clone, &all, &withAgentFiles); err != nil {
			return err
		}
	}
	if len(withAgentFiles.ours) == 0 {
		return errors.New("no commit here changes an agent")
	}
	b.expect(all.show("commits") >= 1, "a commit no slower than gitleaks")
	b.expect(withAgentFiles.show("with agent files") >= 1/1.5, "a commit to the agent in 1.5 times gitleaks' time")
	var seconds, peaks []float64
	for _, cost := range all.ours {
		seconds, peaks = append(seconds, cost.Wall.Seconds()), append(peaks, cost.PeakMB)
	}
	slices.Sort(seconds)
	slices.Sort(peaks)
	high, last := len(seconds)*95/100, len(seconds)-1
	fmt.Printf("  95th percentile: %.2f s and %.0f MB; worst: %.2f s and %.0f MB\n", seconds[high], peaks[high], seconds[last], peaks[last])
	b.expect(seconds[high] < 1 && peaks[high] < 200, "19 commits in 20 in a second and 200 MB")
	return nil
}

func (b *benchmark) commitsOf(clone string, all, withAgentFiles *sideBySide) error {
	log, err := measure.Run(clone, "git", "rev-list", "--first-parent", "--min-parents=1", "--reverse", "-n", fmt.Sprint(*commits), "HEAD")
	if err != nil {
		return err
	}
	for commit := range strings.FieldsSeq(string(log.Output)) {
		span := commit + "~1.." + commit
		ours, err := measure.Run(clone, b.septet, "review", span)
		peer, peerErr := measure.Run(clone, "gitleaks", "git", "--no-banner", "--log-opts", span)
		if err := errors.Join(err, peerErr); err != nil {
			return err
		}
		all.add(ours, peer)
		if !bytes.Contains(ours.Output, []byte("\n0 agent files read")) {
			withAgentFiles.add(ours, peer)
		}
	}
	return nil
}

func (b *benchmark) audit() error {
	commands := []command{{*repo, []string{b.septet, "review", "--all", "--db", filepath.Join(b.scratch, "audit.db")}}}
	if *rules == "" {
		fmt.Println("  Trustabl needs -rules")
	} else if isInstalled("trustabl") {
		measure.Env = append(measure.Env, "TRUSTABL_TELEMETRY=0")
		if _, err := measure.Run("", "trustabl", "rules", "pull", "--rules-repo", *rules); err != nil {
			return err
		}
		commands = append(commands, command{*repo, []string{"trustabl", "scan", ".", "--rules-repo", *rules, "--no-rules-update"}})
	}
	if *semgrep == "" {
		fmt.Println("  Semgrep needs -semgrep")
	} else if isInstalled("semgrep") {
		args := []string{"semgrep", "scan", "--config", *semgrep, "--metrics=off", "--disable-version-check", "--quiet"}
		commands = append(commands, command{*repo, args})
	}
	costs, err := inTurns(*runs, commands...)
	if err != nil {
		return err
	}
	show("septet review --all", costs[0], costs[0])
	b.expect(costs[0].PeakMB < 300, "an audit in under 300 MB")
	for i, peer := range commands[1:] {
		b.expect(show(peer.args[0]+" scan", costs[i+1], costs[0]) >= 10, "an audit 10 times as fast as "+peer.args[0])
	}
	size, err := sourceMB(*repo)
	fmt.Printf("  %.1f MB of source, at %.1f MB a second for each core\n", size, size/costs[0].CPU.Seconds())
	return err
}

// sourceMB counts only the languages that Septet parses, though it reads the other files too.
func sourceMB(repo string) (size float64, err error) {
	tracked, err := measure.Run(repo, "git", "ls-files", "-z", "*.py", "*.go", "*.ts", "*.tsx", "*.js", "*.jsx", "*.[mc][jt]s")
	for name := range strings.SplitSeq(string(tracked.Output), "\x00") {
		if info, err := os.Lstat(filepath.Join(repo, name)); err == nil && info.Mode().IsRegular() {
			size += float64(info.Size()) / 1e6
		}
	}
	return size, err
}
