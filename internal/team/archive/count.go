package archive

import (
	"context"
	"fmt"

	"github.com/septet/septet/internal/project/database"
)

// countLimit is where counting stops, unless the number is known already.
const countLimit = 1000

// Count returns how many conversations are selected. If isCapped, counting stopped there, and there may be more.
func (s *Selection) Count(ctx context.Context) (count int, isCapped bool, err error) {
	f := s.filter
	candidates, hasAll := s.matches, s.hasAll
	if len(f.Phrase) == 0 {
		if !f.hasScopeOrWindow() {
			count, err = s.archive.breaking(ctx, f.Rule)
			return count, false, err
		}
		candidates, err = s.archive.someCandidates(ctx, f, countLimit+1)
		if err != nil {
			return 0, false, err
		}
		hasAll = len(candidates) <= countLimit
	}
	for _, c := range candidates {
		if count == countLimit && !hasAll {
			break
		}
		matches, err := s.archive.isInWindow(ctx, c, f)
		if err != nil {
			return 0, false, err
		}
		if matches {
			count++
		}
	}
	return count, !hasAll, nil
}

// breaking returns how many conversations break a rule, or for "" how many there are.
func (a *Archive) breaking(ctx context.Context, rule string) (count int, err error) {
	const query = `SELECT coalesce(sum(conversations), 0) FROM septet_tallies WHERE repository = $1 AND rule = $2`
	_, err = a.query(ctx, query, storableRule(rule)).ScanOne(&count)
	return count, err
}

// rareRule is the number of conversations below which it is quicker to go through all of a rule's than through those of a scope or a time.
const rareRule = 20_000

// someCandidates returns up to limit candidates in no order, whatever the filter's phrase.
func (a *Archive) someCandidates(ctx context.Context, f Filter, limit int) ([]candidate, error) {
	args := database.Args{a.repository}
	where, indexed := f.inScopeAndWindow(&args)
	useRanks := f.Rule != "" && where == ""
	if f.Rule != "" && where != "" {
		count, err := a.breaking(ctx, f.Rule)
		if err != nil {
			return nil, err
		}
		useRanks = count < rareRule
	}
	query := `SELECT id, score, began, ended FROM `
	if useRanks {
		query += `septet_ranks WHERE repository = $1` + where + ` AND rule = ` + args.Bind(storableRule(f.Rule))
	} else {
		query += `septet_conversations WHERE repository = $1` + where + f.amongRules(&args) + ` ORDER BY ` + indexed
	}
	return a.collectCandidates(ctx, fmt.Sprint(query, ` LIMIT `, limit), args)
}
