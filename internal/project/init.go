package project

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"strings"

	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/project/git"
)

// Init writes a commented septet.yaml at the root, and returns its path.
func Init(ctx context.Context) (string, error) {
	root, err := Root(ctx)
	if err != nil {
		return "", err
	}
	return CreateFile(root, config.FileName, []byte(config.Starter))
}

const workflows = ".github/workflows"

//go:embed workflow.yml
var starterWorkflow []byte

// StartWorkflow writes the GitHub Actions workflow, and returns its path.
func StartWorkflow(ctx context.Context) (string, error) {
	root, err := Root(ctx)
	if err != nil {
		return "", err
	}
	return CreateFile(root, workflows+"/septet.yml", starterWorkflow)
}

// LacksWorkflow reports whether this repository looks to be on GitHub, with no workflow that mentions Septet.
func LacksWorkflow(ctx context.Context) bool {
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return false
	}
	defer repo.Close()
	existing, _ := os.ReadDir(filepath.Join(repo.Root, workflows)) // there may be none
	for _, file := range existing {
		content, _ := os.ReadFile(filepath.Join(repo.Root, workflows, file.Name()))
		if strings.Contains(strings.ToLower(file.Name()+string(content)), "septet") {
			return false
		}
	}
	host, _, _ := strings.Cut(repo.Name(), "/")
	return len(existing) > 0 || strings.Contains(host, "github")
}
