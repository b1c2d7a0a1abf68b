package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/report"
)

func newInit(proj *project.Project) *cobra.Command {
	var solo, workflow bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a septet.yaml and a lessons.md to start from",
		Long: `Write a septet.yaml that shows every key and sets none, and a lessons.md for scans to fill.
Reviews work without either. No file is ever overwritten.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if solo {
				return initSolo(cmd, proj)
			}
			if workflow {
				return initWorkflow(cmd, proj)
			}
			settings, settingsErr := proj.Init(cmd.Context())
			lessonsFile, how, err := lessons.Start(cmd.Context(), proj)
			if lessonsFile == "" && settingsErr != nil { // there was nothing left to start
				return settingsErr
			} else if err != nil {
				return err
			}
			next := []string{"uncomment what you need, then run septet review --all", how}
			if proj.LacksWorkflow(cmd.Context()) {
				next = append(next, "to review every pull request on GitHub, run septet init --workflow")
			}
			return report.Created(cmd.OutOrStdout(), written(settings, lessonsFile), next...)
		},
	}
	cmd.Flags().BoolVar(&solo, "solo", false, "declare that you work alone, and so may approve your own changes")
	cmd.Flags().BoolVar(&workflow, "workflow", false, "write only a GitHub Actions workflow that reviews every pull request")
	cmd.MarkFlagsMutuallyExclusive("solo", "workflow")
	addDB(cmd, proj)
	return cmd
}

func initWorkflow(cmd *cobra.Command, proj *project.Project) error {
	workflow, err := proj.StartWorkflow(cmd.Context())
	if err != nil {
		return err
	}
	return report.Created(cmd.OutOrStdout(), written(workflow),
		"commit it, then require the septet check and one approval in the default branch's rules")
}

func initSolo(cmd *cobra.Command, proj *project.Project) error {
	settings, counts, err := approval.InitSolo(cmd.Context(), proj)
	if err != nil {
		return err
	}
	next := "commit septet.yaml to the default branch; from then on you can approve your own changes"
	if counts {
		next = "commit septet.yaml; you can approve your own changes already, and the record will say that you did"
	}
	return report.Created(cmd.OutOrStdout(), written(settings), next)
}

func written(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
