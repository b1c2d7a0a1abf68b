package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/ui/report"
)

// editFlags are the flags with which septet review writes to the user's files.
type editFlags struct{ fix, baseline, undo bool }

func (f *editFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.fix, "fix", false, "make the edits that findings carry, show their diff, and review again")
	cmd.Flags().BoolVar(&f.baseline, "baseline", false, "list every finding of --all under ignore in septet.yaml")
	cmd.Flags().BoolVar(&f.undo, "undo", false, "take back the last --fix or --baseline")
	cmd.MarkFlagsMutuallyExclusive("fix", "baseline", "undo")
}

// edit does what those flags ask, and reports whether a review is to follow.
func (c *reviewCommand) edit(cmd *cobra.Command, proj *project.Project, request review.Request) (goesOn bool, err error) {
	var rewrite func(context.Context, *project.Project, review.Request, bool) (*review.Rewrite, error)
	switch {
	case c.edits.fix:
		rewrite = review.Fix
	case c.edits.baseline:
		rewrite = review.Baseline
	case c.edits.undo:
		rewrite = review.Undo
	default:
		return true, nil
	}
	done, err := rewrite(cmd.Context(), proj, request, c.dryRun)
	if err != nil {
		return false, err
	}
	w := cmd.OutOrStdout()
	if c.format.value != "text" { // a program reads the report
		w = cmd.ErrOrStderr()
	}
	return !c.dryRun && !c.edits.undo, report.Rewrite(w, done, c.dryRun, layout(cmd))
}
