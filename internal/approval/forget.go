package approval

import (
	"context"

	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
)

// Forget erases what models have said of a scope's conversations. The scope "global" stands for those that have none, and for evals.
func Forget(ctx context.Context, proj *project.Project, scope string) error {
	owners := []string{ledger.ScopeOwner(scope), ledger.ScopeOwner(secret.MaskPrivate(scope))}
	if scope == "global" {
		owners = append(owners, ledger.ScopeOwner(""), ledger.EvalsOwner)
	}
	_, err := WithLedger(ctx, proj, func(ps *Proposals) (none struct{}, err error) { return none, ps.EraseAnswers(ctx, owners...) })
	return err
}
