package config_test

import (
	"strings"
	"testing"

	"github.com/septet/septet/internal/project/config"
)

func FuzzParse(f *testing.F) {
	f.Add(strings.ReplaceAll(config.Starter, "\n# ", "\n"))
	f.Fuzz(func(t *testing.T, source string) {
		if c, err := config.Parse(source); c == nil && err == nil {
			t.Error("neither settings nor an error")
		}
	})
}
