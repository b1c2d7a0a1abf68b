package project

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"strings"

	"github.com/septet/septet/internal/project/config"
)

// Init writes a commented septet.yaml at the root, and returns its path.
func (p *Project) Init(ctx context.Context) (string, error) {
	root, err := p.FindRoot(ctx)
	if err != nil {
		return "", err
	}
	return p.CreateFile(root, config.FileName, []byte(config.Starter))
}

const workflows = ".github/workflows"

//go:embed workflow.yml
var starterWorkflow []byte

// StartWorkflow writes the GitHub Actions workflow, and returns its path.
func (p *Project) StartWorkflow(ctx context.Context) (string, error) {
	root, err := p.FindRoot(ctx)
	if err != nil {
		return "", err
	}
	return p.CreateFile(root, workflows+"/septet.yml", starterWorkflow)
}

// LacksWorkflow reports whether this repository looks to be on GitHub, with no workflow that mentions Septet.
func (p *Project) LacksWorkflow(ctx context.Context) bool {
	c, _ := p.Open(ctx) // a repository that cannot be opened gets no advice
	defer c.Close()
	if c.Repo == nil {
		return false
	}
	existing, _ := os.ReadDir(filepath.Join(c.Root, workflows)) // there may be none
	for _, file := range existing {
		content, _ := os.ReadFile(filepath.Join(c.Root, workflows, file.Name()))
		if strings.Contains(strings.ToLower(file.Name()+string(content)), "septet") {
			return false
		}
	}
	host, _, _ := strings.Cut(c.Repo.Name(), "/")
	return len(existing) > 0 || strings.Contains(host, "github")
}
