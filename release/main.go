// Release builds what is published for the system that it runs on: an archive,
// on Linux a .deb, and their checksums. Septet uses cgo, so it does not cross-compile.
//
//	go run -trimpath ./release [-version v1.2.3] [-out dist]
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

func main() {
	version := flag.String("version", "", "the version, such as v1.2.3; by default the commit's tag, or one made of its date and id")
	out := flag.String("out", "dist", "the `folder` to write to")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := release(*version, *out); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(version, out string) error {
	if _, err := os.Stat("cmd/septet"); err != nil {
		return errors.New("run this at the top of Septet's repository")
	}
	s, err := newStamp(version)
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "septet-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	c, err := gather(work, s)
	if err != nil {
		return err
	}

	name := fmt.Sprintf("septet_%s_%s_%s", strings.TrimPrefix(s.version, "v"), runtime.GOOS, runtime.GOARCH)
	packages := files{}
	if runtime.GOOS == "windows" {
		packages[name+".zip"], err = zipped(c.forArchive(name), s.date)
	} else {
		packages[name+".tar.gz"], err = tarred(c.forArchive(name), s.date)
	}
	if err != nil {
		return err
	}
	if runtime.GOOS == "linux" {
		packages[name+".deb"], err = debian(filepath.Join(work, "deb"), c, s)
		if err != nil {
			return err
		}
	}

	var sums []byte
	for _, name := range packages.names() {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(packages[name]), name)
	}
	packages["SHA256SUMS"] = sums
	if err := packages.write(out); err != nil {
		return err
	}
	for _, name := range packages.names() {
		fmt.Println(filepath.Join(out, name))
	}
	return nil
}

// run returns a command's output. A failure carries what the command said.
func run(name string, args ...string) (string, error) {
	out, err := exec.Command(name, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %w\n%s", name, args[0], err, exit.Stderr)
	}
	return strings.TrimSpace(string(out)), err
}
