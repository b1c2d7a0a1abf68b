package app

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
)

// VerifyLedger verifies a project's own ledger.
func VerifyLedger(ctx context.Context, proj *project.Project, anchor string) (ledger.Verification, error) {
	return reading(ctx, proj, func(d *Proposals) (ledger.Verification, error) { return d.Verify(ctx, anchor) })
}

// Verify checks the chain, and that it holds the anchor if there is one.
func (d *Proposals) Verify(ctx context.Context, anchor string) (ledger.Verification, error) {
	if anchor = strings.ToLower(strings.TrimSpace(anchor)); anchor != "" && (len(anchor) < 16 || !proposalID().MatchString(anchor)) {
		return ledger.Verification{}, &text.Error{Cause: fmt.Sprintf("%q is not a head hash", anchor), Hint: "give at least 16 characters of one that septet ledger verify printed"}
	}
	return d.Ledger.Verify(ctx, anchor)
}

// ExportLedger gives write each line of the chain.
func ExportLedger(ctx context.Context, proj *project.Project, write func(line any) error) error {
	_, err := reading(ctx, proj, func(d *Proposals) (any, error) { return nil, d.Export(ctx, write) })
	return err
}

// ImportLedger adds what an export has and the chain lacks, and returns how many entries that was.
func ImportLedger(ctx context.Context, proj *project.Project, name string, export io.Reader) (int, error) {
	return withDesk(ctx, proj, func(d *Proposals) (int, error) { return d.Import(ctx, name, export) })
}
