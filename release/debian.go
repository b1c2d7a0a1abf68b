package main

import (
	"bytes"
	"debug/elf"
	_ "embed" // for nfpm.yaml
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/mod/semver"
)

// nfpm is run as a program, so that its dependencies stay out of Septet's module.
const nfpm = "github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.45.2"

//go:embed nfpm.yaml
var nfpmConfig []byte

// debian writes the contents to an empty folder, and returns the .deb that nfpm makes of them.
func debian(dir string, c *contents, s stamp) ([]byte, error) {
	libc, err := libcDependency(c.program)
	if err != nil {
		return nil, err
	}
	all := c.forArchive(".")
	all["nfpm.yaml"] = nfpmConfig
	all["copyright"] = fmt.Appendf(nil, "%s\n%s", c.license, c.notices)
	for name, page := range c.manual {
		all["man/man1/"+name+".gz"] = gzipped(page)
	}
	if err := all.write(dir); err != nil {
		return nil, err
	}
	cmd := exec.Command("go", "run", nfpm, "package", "--target", "septet.deb")
	cmd.Dir = dir
	cmd.Stderr = os.Stderr
	cmd.Env = append(cmd.Environ(),
		"VERSION="+debianVersion(s.version), "ARCH="+runtime.GOARCH, "LIBC="+libc, fmt.Sprint("SOURCE_DATE_EPOCH=", s.date.Unix()))
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("nfpm: %w", err)
	}
	return os.ReadFile(filepath.Join(dir, "septet.deb"))
}

// debianVersion sorts a pre-release before its release, which takes a tilde.
func debianVersion(version string) string {
	return strings.ReplaceAll(strings.Replace(strings.TrimPrefix(version, "v"), "-", "~", 1), "-", ".")
}

// libcDependency names the oldest C library that has every symbol the program asks for.
func libcDependency(program []byte) (string, error) {
	file, err := elf.NewFile(bytes.NewReader(program))
	if err != nil {
		return "", err
	}
	symbols, err := file.ImportedSymbols()
	if err != nil {
		return "", err
	}
	newest := "v2"
	for _, symbol := range symbols {
		version, isGlibc := strings.CutPrefix(symbol.Version, "GLIBC_")
		if !isGlibc && symbol.Library != "" {
			return "", fmt.Errorf("the program needs %s, which the .deb does not depend on", symbol.Library)
		}
		if semver.Compare("v"+version, newest) > 0 {
			newest = "v" + version
		}
	}
	return "libc6 (>= " + newest[1:] + ")", nil
}
