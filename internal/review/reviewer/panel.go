package reviewer

import (
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/project/config"
)

// Panel is the reviewers of one review, in order of name.
type Panel []*Reviewer

// Folders returns the reviewers' folders in dir.
func Folders(files snapshot.Tree, dir string) ([]string, error) {
	entries, err := files.List(dir)
	var folders []string
	for _, entry := range entries {
		if entry.Mode != snapshot.File && !strings.HasPrefix(entry.Name, ".") {
			folders = append(folders, path.Join(dir, entry.Name))
		}
	}
	return folders, err
}

// With returns the panel with one more reviewer. One that has the name of a
// member extends it, and can add policies but not change any.
func (p Panel) With(r *Reviewer) Panel {
	p = slices.Clone(p)
	i, isMember := slices.BinarySearchFunc(p, r.Name, func(member *Reviewer, name string) int {
		return strings.Compare(member.Name, name)
	})
	if !isMember {
		return slices.Insert(p, i, r)
	}
	extended := *p[i]
	extended.Version += "+team." + strings.ReplaceAll(r.Version, "+", ".")
	extended.Owner = r.Owner
	extended.Broken = r.Broken
	extended.Rubric = strings.TrimSpace(extended.Rubric + "\n\n" + r.Rubric)
	extended.Policies = slices.Concat(extended.Policies, r.Policies)
	extended.Rules = slices.Concat(extended.Rules, r.Rules)
	extended.Reads = slices.Concat(extended.Reads, r.Reads)
	extended.Rebaselined = max(extended.Rebaselined, r.Rebaselined)
	p[i] = &extended
	return p
}

// Policy returns the policy with an id, and its reviewer. Both are nil if there is none.
func (p Panel) Policy(id string) (*Reviewer, *Policy) {
	for _, r := range p {
		for _, policy := range r.Policies {
			if policy.ID == id {
				return r, policy
			}
		}
	}
	return nil, nil
}

// Owner returns the reviewer of a policy or of a rubric's rule, or nil.
func (p Panel) Owner(id string) *Reviewer {
	if i := slices.IndexFunc(p, func(r *Reviewer) bool { return r.Rule(id) != nil }); i >= 0 {
		return p[i]
	}
	owner, _ := p.Policy(id)
	return owner
}

// Standards returns the highest severity of each policy and rubric rule, by id. The configuration is checked against these.
func (p Panel) Standards() map[string]config.Standard {
	standards := map[string]config.Standard{}
	for _, r := range p {
		for _, policy := range r.Policies {
			standards[policy.ID] = policy.Standard()
		}
		for _, rule := range r.Rules {
			standard := standards[rule.ID]
			standard.Severity = max(standard.Severity, rule.Severity)
			standards[rule.ID] = standard
		}
	}
	return standards
}
