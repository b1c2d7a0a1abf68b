package cli

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/client"
	"github.com/septet/septet/internal/ui/report"
)

func newLedger(proj *project.Project) *cobra.Command {
	return group("ledger", "Verify and move the record of decisions", newVerify(proj), newExport(proj), newImport(proj),
		newStep(proj, gate.Erase, "PROPOSAL", "Erase a proposal's text for good, and keep its place in the chain",
			"  septet ledger erase 3f2a"),
		newForget(proj))
}

func newForget(proj *project.Project) *cobra.Command {
	cmd := &cobra.Command{
		Use: "forget SCOPE", Short: "Erase what models have said of a scope's conversations", Args: needs("a scope, or global"),
		Example: "  septet ledger forget customer-17\n  septet ledger forget global   conversations with no scope, and evals",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := approval.Forget(cmd.Context(), proj, args[0]); err != nil {
				return err
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "the ledger now holds no model's answer about that scope")
			return err
		},
	}
	addDB(cmd, proj)
	return cmd
}

func newVerify(proj *project.Project) *cobra.Command {
	var anchor string
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check every hash, and name the first entry that was altered",
		Long: `Check every hash, and name the first entry that was altered. The exit code is then 1.

Whoever can write the ledger can also rewrite its hashes. Keep the head that this
prints somewhere else, and give it to --head later.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			result, err := verify(cmd, proj, anchor)
			if err != nil {
				return err
			}
			if err := emit(cmd, result, report.Verification); err != nil || result.Holds {
				return err
			}
			return exitFindings
		},
	}
	cmd.Flags().StringVar(&anchor, "head", "", "a head `hash` from an earlier run, which the chain must hold")
	return withServer(withLedger(cmd, proj))
}

func verify(cmd *cobra.Command, proj *project.Project, anchor string) (report.Verified, error) {
	server, err := serverOf(cmd, proj)
	if err != nil {
		return report.Verified{}, err
	}
	if server == nil {
		return report.VerifiedOf(approval.VerifyLedger(cmd.Context(), proj, anchor))
	}
	return client.Call[report.Verified](cmd.Context(), server, http.MethodGet, "/ledger", url.Values{"head": {anchor}}, nil)
}

func newExport(proj *project.Project) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Write the chain and its text as JSON Lines",
		Example: "  septet ledger export > ledger.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out := bufio.NewWriter(cmd.OutOrStdout())
			err := approval.ExportLedger(cmd.Context(), proj, func(line any) error { return report.JSONLine(out, line) })
			return errors.Join(err, out.Flush())
		},
	}
	addDB(cmd, proj)
	return cmd
}

func newImport(proj *project.Project) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "import [FILE]",
		Short:   "Add an export's entries to an empty ledger, or to an earlier copy of it",
		Example: "  septet ledger export | septet ledger import --db postgres://db.example.com/septet",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name, export := "standard input", cmd.InOrStdin()
			if len(args) > 0 && args[0] != "-" {
				name = args[0]
				file, err := os.Open(name)
				if err != nil {
					return problem.InFile(name, errors.Unwrap(err).Error(), "check the path")
				}
				defer file.Close()
				export = file
			} else if len(args) == 0 && !isPiped(os.Stdin) {
				return needs("a file")(cmd, args)
			}
			added, err := approval.ImportLedger(cmd.Context(), proj, name, export)
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), "imported", text.Count(added, "entry"))
			}
			return err
		},
	}
	addDB(cmd, proj)
	return cmd
}
