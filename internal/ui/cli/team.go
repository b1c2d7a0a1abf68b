package cli

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/team/roster"
	"github.com/septet/septet/internal/ui/client"
	"github.com/septet/septet/internal/ui/report"
)

func newTeam(proj *project.Project) *cobra.Command {
	cmd := group("team", "Set up a team's server: repositories, people and tokens",
		newTeamList(proj), newRepository(proj), newPerson(proj), newToken(proj), newRevoke(proj), newEraseScope(proj))
	cmd.Long = "Set up a team's server. Run these at its database with --db, or as an admin with --server."
	return cmd
}

// administer runs one of an admin's commands, at the database or through the server, and shows its result.
func administer[In, Out any](
	cmd *cobra.Command, proj *project.Project, in In,
	local func(team.Administration, context.Context, In) (Out, error),
	method, path string, asText func(io.Writer, Out, report.Options) error,
) error {
	server, err := serverOf(cmd, proj)
	if err != nil {
		return err
	}
	var out Out
	if server == nil {
		out, err = team.Administer(cmd.Context(), proj, func(a team.Administration) (Out, error) { return local(a, cmd.Context(), in) })
	} else {
		var body any
		if method == http.MethodPost {
			body = in
		}
		out, err = client.Call[Out](cmd.Context(), server, method, "/team"+path, nil, body)
	}
	if err != nil {
		return err
	}
	return emit(cmd, out, asText)
}

// teamCommand gives a command the usual flags. It takes the one argument that what describes, or none if that is "".
func teamCommand(proj *project.Project, cmd *cobra.Command, what string) *cobra.Command {
	cmd.Args = cobra.NoArgs
	if what != "" {
		cmd.Args = cobra.MatchAll(needs(what), cobra.MaximumNArgs(1))
	}
	return withServer(withLedger(cmd, proj))
}

// ifGiven returns nil for a flag that was left out, which then changes nothing.
func ifGiven[T any](cmd *cobra.Command, flag string, value T) *T {
	if !cmd.Flag(flag).Changed {
		return nil
	}
	return &value
}

func rolesOf(names []string) []roster.Role {
	roles := []roster.Role{}
	for _, name := range names {
		roles = append(roles, roster.Role(strings.TrimSpace(name)))
	}
	return roles
}

func newTeamList(proj *project.Project) *cobra.Command {
	overview := func(a team.Administration, ctx context.Context, _ string) (*team.Overview, error) {
		return a.Overview(ctx)
	}
	return teamCommand(proj, &cobra.Command{
		Use: "list", Short: "List the repositories, people and tokens",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return administer(cmd, proj, "", overview, http.MethodGet, "", report.Team)
		},
	}, "")
}

// parseRequirements reads the values of --require, each ROLE or ROLE=PATH,PATH. An empty one adds nothing.
func parseRequirements(values []string) ([]config.Requirement, error) {
	required := []config.Requirement{}
	for _, value := range values {
		role, paths, _ := strings.Cut(value, "=")
		need := config.Requirement{Role: role}
		for path := range strings.FieldsFuncSeq(paths, func(r rune) bool { return r == ',' }) {
			var glob config.Glob
			if err := glob.UnmarshalText([]byte(path)); err != nil {
				return nil, err
			}
			need.Paths = append(need.Paths, glob)
		}
		if value != "" {
			required = append(required, need)
		}
	}
	return required, nil
}

func newRepository(proj *project.Project) *cobra.Command {
	var solo bool
	var days int
	var webhook, rules string
	var require []string
	cmd := teamCommand(proj, &cobra.Command{
		Use:   "repository NAME",
		Short: "Add a repository, or change its settings",
		Long:  "Add a repository, or change its settings. Name it by the address of its origin, with no scheme.",
		Example: `  septet team repository example.com/shop/agent --retention-days 90
  septet team repository example.com/shop/agent --require payments_lead=agents/payments/`,
		RunE: func(cmd *cobra.Command, args []string) error {
			required, err := parseRequirements(require)
			if err != nil {
				return err
			}
			edit := team.RepositoryEdit{
				Name:          args[0],
				Solo:          ifGiven(cmd, "solo", solo),
				Require:       ifGiven(cmd, "require", required),
				RetentionDays: ifGiven(cmd, "retention-days", days),
				Webhook:       ifGiven(cmd, "webhook", webhook),
			}
			if rules != "" {
				raw, err := readInput(cmd, rules)
				if err != nil {
					return err
				}
				name := rules
				if rules, err = text.Decode(raw); err != nil {
					return problem.InFile(name, err.Error(), "give a septet.yaml")
				}
			}
			edit.Rules = ifGiven(cmd, "rules", rules)
			return administer(cmd, proj, edit, team.Administration.EditRepository, http.MethodPost, "/repositories", report.Repository)
		},
	}, "a name")
	flags := cmd.Flags()
	flags.BoolVar(&solo, "solo", false, "let an author decide about their own change")
	flags.StringArrayVar(&require, "require", nil, "demand the approval of this `ROLE[=PATHS]`; together they replace the old ones")
	flags.IntVar(&days, "retention-days", 0, "delete conversations after this `many` days; 0 keeps them")
	flags.StringVar(&rules, "rules", "", "scan the conversations that arrive by the settings in this `septet.yaml`")
	flags.StringVar(&webhook, "webhook", "", "tell this `URL` of verdicts, security events and critical findings")
	return cmd
}

func newPerson(proj *project.Project) *cobra.Command {
	var roles, aliases []string
	var repository string
	var remove bool
	cmd := teamCommand(proj, &cobra.Command{
		Use:   "person EMAIL",
		Short: "Give someone roles, in place of those they had there",
		Long: `Give someone roles in one repository, or in all, in place of those they had there.

The roles are viewer, sender, submitter, approver, transcripts and admin.
approver:NAME also holds a role that a repository can require.`,
		Example: `  septet team person ada@example.com --role admin,approver
  septet team person bo@example.com --repository example.com/shop/agent --role approver:payments_lead`,
		RunE: func(cmd *cobra.Command, args []string) error {
			edit := team.PersonEdit{Email: args[0], Aliases: ifGiven(cmd, "alias", aliases), Remove: remove}
			if cmd.Flag("role").Changed {
				edit.Roles = roster.Grants{cmp.Or(repository, roster.Everywhere): rolesOf(roles)}
			}
			return administer(cmd, proj, edit, team.Administration.EditPerson, http.MethodPost, "/people", report.Person)
		},
	}, "an e-mail address")
	flags := cmd.Flags()
	flags.StringSliceVar(&roles, "role", nil, "their `roles`")
	flags.StringVar(&repository, "repository", "", "the one `repository` that those are for")
	flags.StringSliceVar(&aliases, "alias", nil, "other `addresses` that they commit under")
	flags.BoolVar(&remove, "remove", false, "take away every role, everywhere")
	cmd.MarkFlagsMutuallyExclusive("remove", "repository")
	return cmd
}

func newToken(proj *project.Project) *cobra.Command {
	var request team.TokenRequest
	var roles []string
	var days int
	cmd := teamCommand(proj, &cobra.Command{
		Use:   "token NAME",
		Short: "Make a token, for a person or for a program in one repository",
		Long:  "Make a token. Standard output is its secret alone, which is shown only this once.",
		Example: `  septet team token ci --repository example.com/shop/agent --role submitter
  septet team token laptop --person ada@example.com --days 90`,
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Name = args[0]
			request.Roles = rolesOf(roles)
			if days != 0 {
				request.Expires = proj.Now().UTC().AddDate(0, 0, days).Truncate(time.Second)
			}
			return administer(cmd, proj, request, team.Administration.IssueToken, http.MethodPost, "/tokens", report.Secret)
		},
	}, "a name")
	flags := cmd.Flags()
	flags.StringVar(&request.Email, "person", "", "the `address` of the person that it stands for")
	flags.StringVar(&request.Repository, "repository", "", "the `repository` of a program's token")
	flags.StringSliceVar(&roles, "role", nil, "a program's `roles`: viewer, sender, submitter or transcripts")
	flags.IntVar(&days, "days", 0, "let it expire after this `many` days")
	return cmd
}

func newRevoke(proj *project.Project) *cobra.Command {
	return teamCommand(proj, &cobra.Command{
		Use: "revoke ID", Short: "End a token at once",
		RunE: func(cmd *cobra.Command, args []string) error {
			path := "/tokens/" + url.PathEscape(args[0])
			return administer(cmd, proj, args[0], team.Administration.RevokeToken, http.MethodDelete, path, report.Token)
		},
	}, "a token's id from septet team list")
}

func newEraseScope(proj *project.Project) *cobra.Command {
	return teamCommand(proj, &cobra.Command{
		Use:   "erase SCOPE",
		Short: "Delete one customer's or family's conversations for good",
		Long: "Delete a scope's conversations and traces for good. Give it in full, as it was sent. " +
			"SEPTET_REPOSITORY chooses among repositories.",
		Example: "  septet team erase customer-1042 --server https://septet.example.com",
		RunE: func(cmd *cobra.Command, args []string) error {
			server, err := serverOf(cmd, proj)
			if err != nil {
				return err
			}
			if server == nil {
				return problem.New(
					"erasing takes a running server, which first scans what is waiting",
					"give --server, with an admin's token")

			}
			erased, err := server.EraseScope(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return emit(cmd, erased, report.Erased)
		},
	}, "a scope")
}
