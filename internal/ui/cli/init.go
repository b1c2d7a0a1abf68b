package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/report"
)

// initCommand holds the flags of septet init, and what it has done so far.
type initCommand struct {
	solo, workflow bool

	written, next []string
	// existing is the error for the last file that was there already.
	existing error
}

func newInit(proj *project.Project) *cobra.Command {
	c := &initCommand{}
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a septet.yaml and a lessons.md to start from",
		Long: `Write a septet.yaml that shows every key and sets none, and a lessons.md for scans to fill.
Reviews work without either. No file is ever overwritten.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd, proj) },
	}
	cmd.Flags().BoolVar(&c.solo, "solo", false, "also declare that you work alone, and so may approve your own changes")
	cmd.Flags().BoolVar(&c.workflow, "workflow", false, "also write a GitHub Actions workflow that reviews every pull request")
	addDB(cmd, proj)
	return cmd
}

// run writes whatever is missing. It fails for a file that exists only if nothing was left to start.
func (c *initCommand) run(cmd *cobra.Command, proj *project.Project) error {
	ctx := cmd.Context()
	if err := c.startSettings(ctx, proj); err != nil {
		return err
	}
	lessonsFile, how, err := lessons.Start(ctx, proj)
	if err := c.note(lessonsFile, how, err); err != nil {
		return err
	}
	if c.workflow {
		const next = "commit the workflow, then require the septet check and one approval in the default branch's rules"
		workflow, err := proj.StartWorkflow(ctx)
		if err := c.note(workflow, next, err); err != nil {
			return err
		}
	} else if proj.LacksWorkflow(ctx) {
		c.next = append(c.next, "to review every pull request on GitHub, run septet init --workflow")
	}
	if len(c.written) == 0 && !c.solo {
		return c.existing
	}
	return report.Created(cmd.OutOrStdout(), c.written, c.next...)
}

func (c *initCommand) startSettings(ctx context.Context, proj *project.Project) error {
	if !c.solo {
		settings, err := proj.Init(ctx)
		return c.note(settings, "uncomment what you need in septet.yaml, then run septet review --all", err)
	}
	settings, counts, err := approval.InitSolo(ctx, proj)
	next := "commit septet.yaml to the default branch; from then on you can approve your own changes"
	if counts {
		next = "commit septet.yaml; you can approve your own changes already, and the record will say that you did"
	}
	return c.note(settings, next, err)
}

// note keeps the outcome of one step, and returns its error unless that is only of a file that exists.
func (c *initCommand) note(written, next string, err error) error {
	if project.IsExisting(err) {
		c.existing = err
		return nil
	}
	if written != "" {
		c.written = append(c.written, written)
	}
	if next != "" {
		c.next = append(c.next, next)
	}
	return err
}
