package cli

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/ui/report"
)

// The release command sets these through the linker.
var releaseVersion, releaseCommit, releaseDate string

// build says what the running program was made from. Date is the commit's, so that a rebuild gives the same bytes.
type build struct {
	Version  string `json:"version"`
	Commit   string `json:"commit"`
	Date     string `json:"date"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// thisBuild falls back on what Go recorded, for a program that was not built as a release.
func thisBuild() build {
	recorded := map[string]string{}
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded["version"] = info.Main.Version
		for _, setting := range info.Settings {
			recorded[setting.Key] = setting.Value
		}
	}
	return build{
		Version:  cmp.Or(releaseVersion, recorded["version"], "(devel)"),
		Commit:   cmp.Or(releaseCommit, recorded["vcs.revision"]),
		Date:     cmp.Or(releaseDate, recorded["vcs.time"]),
		Go:       runtime.Version(),
		Platform: runtime.GOOS + "/" + runtime.GOARCH,
	}
}

func version() string { return thisBuild().Version }

func newVersion(*project.Project) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Show the version, and what it was built from",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return emit(cmd, thisBuild(), func(w io.Writer, b build, _ report.Options) error {
				_, err := fmt.Fprintf(w, "septet    %s\ncommit    %s\ndate      %s\ngo        %s\nplatform  %s\n",
					b.Version, cmp.Or(b.Commit, "unknown"), cmp.Or(b.Date, "unknown"), b.Go, b.Platform)
				return err
			})
		},
	}
	addFormat(cmd)
	return cmd
}
