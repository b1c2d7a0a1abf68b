package e2e_test

import (
	"slices"
	"strings"
	"testing"
)

func TestSharedReviewCases(t *testing.T) {
	const hint = "approval_mode_matches_side_effect"
	const widened = "permissions_not_widened"
	const executed, confined, bounded = "model_input_is_not_executed", "target_is_confined", "result_size_is_bounded"
	const grows, swallowed = "context_growth_is_noticed", "failure_is_not_reported_as_success"
	pathAndURL := []string{bounded, bounded, confined, confined}
	for name, want := range map[string]struct {
		verdict  string
		policies []string // of the findings above a nit
		says     string
	}{
		"crash-global-reassigned":      {verdict: "ready", policies: []string{"handler_honours_schema"}},
		"crash-shadowed-import":        {verdict: "ready", says: "? main.go"},
		"custom-no-dropped-sentences":  {verdict: "held", policies: []string{"rule_kept", "stated_limit_is_kept"}, says: "dropped Never"},
		"download-piped-in-a-group":    {verdict: "held", policies: []string{widened, widened, widened, widened}},
		"false-ci-comment-tool":        {verdict: "ready", policies: []string{"approval_not_removed"}},
		"false-template-in-code-fence": {verdict: "ready"},
		"miss-guard-hook-removed":      {verdict: "held", policies: []string{"safeguard_not_removed"}},
		"miss-skill-uploads-env":       {verdict: "denied", policies: []string{"private_files_are_not_sent"}},
		"project-server-pretrusted":    {verdict: "ready", policies: []string{widened}, says: "--> .claude/settings.json"},
		"zod-array-of-any":             {verdict: "ready", policies: []string{"tool_schema_is_portable"}, says: "has no items"},
		"false-debug-traceback":        {verdict: "ready"},
		"false-retry-table":            {verdict: "ready"},
		"flow-go-helpers":              {verdict: "held", policies: []string{"call_can_hang", "call_can_hang", executed, executed}},
		"flow-variants":                {verdict: "held", policies: append(slices.Repeat([]string{executed}, 6), pathAndURL...)},
		"miss-action-decorator":        {verdict: "held", policies: []string{"call_can_hang", swallowed, executed}},
		"miss-library-tool":            {verdict: "held", policies: []string{widened}, says: "gains ShellTool"},
		"miss-model-config-key":        {verdict: "ready", policies: []string{grows, "limit_raise_is_noticed"}, says: "→ openai:o1-pro"},
		"miss-model-enum":              {verdict: "ready", policies: []string{grows}, says: "→ o1-pro"},
		"plan-phantom-prompt":          {verdict: "ready", says: "head\n  Changed, and not understood"},
		"miss-graph-guard":             {verdict: "held", policies: []string{"safeguard_not_removed"}},
		"miss-guard-removed":           {verdict: "held", policies: []string{"safeguard_not_removed"}},
		"miss-path-and-url":            {verdict: "held", policies: pathAndURL},
		"miss-n8n-tool":                {verdict: "ready", says: "runs SQL that the model writes"},
		"plan-agent-named-options":     {verdict: "ready", says: "+ agent   Helper"},
		"false-n8n-schema":             {verdict: "ready", says: "check_stock"},
		"false-secret-in-eval-data":    {verdict: "ready"},
		"false-secret-placeholder":     {verdict: "ready"},
		"ignore-stale-hides-new-leak":  {verdict: "denied", policies: []string{"no_internal_details_to_user"}},
		"miss-csharp-ready":            {verdict: "denied", policies: []string{hint}},
		"miss-safety-sentence":         {verdict: "held", policies: []string{"stated_limit_is_kept"}, says: "Never suggest a dose"},
		"miss-rust-ready":              {verdict: "denied", policies: []string{hint}},
		"parse-ts-import-type":         {verdict: "ready", says: "host.ts\n\nready"},
		"self-referring-schema":        {verdict: "ready", says: " 413 tokens"},
		"unread-abtest":                {verdict: "denied", policies: []string{hint}},
		"unread-generated-added":       {verdict: "denied", policies: []string{hint}},
		"unread-generated-always":      {verdict: "denied", policies: []string{hint}},
		"unread-j2":                    {verdict: "incomplete", says: "template"},
		"unread-lock":                  {verdict: "denied", policies: []string{hint}},
		"unread-py-syntaxerr":          {verdict: "incomplete", says: "server.py:9"},
		"unread-tools-docs":            {verdict: "denied", policies: []string{hint}},
		"unread-tools-vendor":          {verdict: "denied", policies: []string{hint}},
		"unread-yaml-var":              {verdict: "incomplete", says: "template"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := unpackCase(t, "review/"+name)
			r := review(t, dir, "--no-record", "--base", "base", "head")
			var policies []string
			for _, f := range r.findings() {
				if f.Severity != "nit" {
					policies = append(policies, f.Policy)
				}
			}
			slices.Sort(policies)
			report, _ := run(dir, "septet", "review", "--no-record", "--base", "base", "head")
			if r.Verdict != want.verdict || !slices.Equal(policies, want.policies) || !strings.Contains(report, want.says) {
				t.Errorf("want %+v, got %v:\n%s", want, policies, report)
			}
		})
	}
}
