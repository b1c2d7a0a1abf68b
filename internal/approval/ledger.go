package approval

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/project"
)

// VerifyLedger verifies a project's own ledger.
func VerifyLedger(ctx context.Context, proj *project.Project, anchor string) (ledger.Verification, error) {
	return readLedger(ctx, proj, func(ps *Proposals) (ledger.Verification, error) { return ps.Verify(ctx, anchor) })
}

// Verify checks the chain, and that it holds the anchor if there is one.
func (ps *Proposals) Verify(ctx context.Context, anchor string) (ledger.Verification, error) {
	anchor = strings.ToLower(strings.TrimSpace(anchor))
	if anchor != "" && (len(anchor) < 16 || !proposalID().MatchString(anchor)) {
		return ledger.Verification{}, problem.New(
			fmt.Sprintf("%q is not a head hash", anchor),
			"give at least 16 characters of one that septet ledger verify printed",
		)
	}
	return ps.Ledger.Verify(ctx, anchor)
}

// ExportLedger gives write each line of the chain.
func ExportLedger(ctx context.Context, proj *project.Project, write func(line any) error) error {
	_, err := readLedger(ctx, proj, func(ps *Proposals) (any, error) { return nil, ps.Export(ctx, write) })
	return err
}

// ImportLedger adds what an export has and the chain lacks, and returns how many entries that was.
func ImportLedger(ctx context.Context, proj *project.Project, name string, export io.Reader) (int, error) {
	return WithLedger(ctx, proj, func(ps *Proposals) (int, error) { return ps.Import(ctx, name, export) })
}
