package cli

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/ui/ci"
	"github.com/septet/septet/internal/ui/report"
)

var reviewFormats = []string{"text", "json", "sarif", "markdown", "github", "gitlab"}

// writeReview leaves out the annotations of the github format, which follow any posting.
func writeReview(w io.Writer, format string, r *review.Result, options report.Options, markdown report.Markdown) error {
	switch format {
	case "json":
		return report.JSON(w, r)
	case "sarif":
		return report.SARIF(w, r, version())
	case "gitlab":
		return report.CodeQuality(w, r)
	case "markdown":
		markdown.Verbose = options.Verbose
		_, err := io.WriteString(w, markdown.Review(r))
		return err
	}
	return report.Review(w, r, options)
}

// postReview returns the fingerprints that have a comment, and whether all went well.
func postReview(cmd *cobra.Command, pull *ci.PullRequest, r *review.Result, passes bool) (text.Set, bool) {
	commented, err := pull.Post(cmd.Context(), r)
	warn(cmd, "annotations take the place of comments: ", err)
	warn(cmd, "the pull request's check was not refreshed: ", pull.Refresh(cmd.Context(), passes))
	return commented, err == nil
}

func warn(cmd *cobra.Command, opening string, err error) {
	if err != nil {
		report.Warnings(cmd.ErrOrStderr(), opening, []error{err})
	}
}

// annotate writes annotations, and adds to the job's summary if there is one.
func annotate(cmd *cobra.Command, w io.Writer, r *review.Result, markdown report.Markdown, commented text.Set) error {
	if name := os.Getenv("GITHUB_STEP_SUMMARY"); name != "" {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
		if err == nil {
			_, err = file.WriteString("\n" + markdown.Review(r))
			err = errors.Join(err, file.Close())
		}
		warn(cmd, "the job summary was not written: ", err)
	}
	return report.Annotations(w, r, commented)
}

// extraReports is the value of --also: each is FORMAT=FILE.
type extraReports []string

func (c *extraReports) String() string { return strings.Join(*c, " ") }
func (c *extraReports) Type() string   { return "FORMAT=FILE" }

func (c *extraReports) Set(value string) error {
	if format, file, _ := strings.Cut(value, "="); file == "" || format == "github" || !slices.Contains(reviewFormats, format) {
		return errors.New("write FORMAT=FILE, with text, json, sarif, markdown or gitlab as the format")
	}
	*c = append(*c, value)
	return nil
}

func (c *extraReports) save(r *review.Result, verbose bool, markdown report.Markdown) error {
	for _, value := range *c {
		format, file, _ := strings.Cut(value, "=")
		var content bytes.Buffer
		if err := writeReview(&content, format, r, report.Options{Width: pipedWidth, Verbose: verbose}, markdown); err != nil {
			return err
		}
		if err := project.SaveReport(file, content.Bytes()); err != nil {
			return err
		}
	}
	return nil
}
