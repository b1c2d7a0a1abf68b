package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/septet/septet/internal/ui/cli"
)

// contents is what every package holds, each in its own layout.
type contents struct {
	program, readme, license, notices []byte
	manual                            files
	bash, zsh, fish, powershell       bytes.Buffer
}

func programName() string {
	if runtime.GOOS == "windows" {
		return "septet.exe"
	}
	return "septet"
}

// gather builds the program in a temporary folder, and collects what is shipped with it.
func gather(work string, s stamp) (*contents, error) {
	program := filepath.Join(work, programName())
	_, err := run("go", "build", "-trimpath", "-buildvcs=false", "-ldflags", s.linkerFlags(), "-o", program, "./cmd/septet")
	if err != nil {
		return nil, err
	}
	c := &contents{}
	for name, content := range map[string]*[]byte{program: &c.program, "README.md": &c.readme, "LICENSE": &c.license} {
		if *content, err = os.ReadFile(name); err != nil {
			return nil, err
		}
	}
	if c.notices, err = notices(); err != nil {
		return nil, err
	}
	if c.manual, err = manual(s); err != nil {
		return nil, err
	}
	root := cli.Root()
	return c, errors.Join(root.GenBashCompletionV2(&c.bash, true), root.GenZshCompletion(&c.zsh),
		root.GenFishCompletion(&c.fish, true), root.GenPowerShellCompletionWithDesc(&c.powershell))
}

var licenseName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)

// notices joins the licences of Go and of the modules in the program, which ask to travel with it.
func notices() ([]byte, error) {
	const nameAndFolder = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	list, err := run("go", "list", "-deps", "-f", nameAndFolder, "./cmd/septet")
	if err != nil {
		return nil, err
	}
	goRoot, err := run("go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	var all []byte
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq("Go\t"+goRoot+"\n"+list, "\n"))) {
		name, dir, _ := strings.Cut(line, "\t")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenseName.MatchString(entry.Name()) {
				continue
			}
			license, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			all = fmt.Appendf(all, "==> %s: %s\n\n%s\n", name, entry.Name(), license)
		}
	}
	return all, nil
}
