package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// Launch is what a command downloads and runs.
type Launch struct {
	Package string // as written, with its version if it has one
	Source  string // "npm", "pypi", "image", "git", "go", "nuget", "jsr" or "url"
	Pinned  bool   // an exact version, a digest, a commit or a version-like image tag
}

// Each set whose name ends in Valued holds the flags of one program that take a value.
var (
	npmValued = text.SetOf(`-p --package -c --call --registry --cache --userconfig -w --workspace --prefix -C --dir
		--node-options --node-arg --loglevel --shell --script-shell --filter --allow-build --reporter --cwd`)
	pythonValued = text.SetOf(`--from --spec -w --with --with-editable --with-requirements -p --python -i --index --index-url
		--default-index --extra-index-url -f --find-links --index-strategy --keyring-provider -c --constraints --constraint
		--overrides --build-constraints --env-file --directory --project --cache-dir --config-file --color --resolution
		--prerelease --exclude-newer --refresh-package --reinstall-package -P --upgrade-package --link-mode -C
		--config-setting --python-preference --python-platform --allow-insecure-host --pip-args --extra --group --package`)
	denoValued   = text.SetOf("-c --config --import-map --cert --location --seed -L --log-level")
	goValued     = text.SetOf("-C -p -tags -ldflags -gcflags -mod -modfile -exec -overlay")
	dotnetValued = text.SetOf("--version --source --add-source --configfile -v --verbosity")
	engineValued = text.SetOf("-H --host -c --context --config -l --log-level --connection --url -n --namespace")
	// Most flags of "docker run" take a value, so it is the others that are listed.
	runSwitches = text.SetOf(`--rm --interactive --tty --detach --init --privileged --read-only --publish-all --quiet
		--no-healthcheck --oom-kill-disable --sig-proxy --disable-content-trust --use-api-socket --replace --rmi
		--env-host --no-hosts --http-proxy --tls-verify --read-only-tmpfs --rootfs --help`)

	// These run a file of the project's, which is then the server.
	fileRunners = text.SetOf("tsx ts-node ts-node-esm vite-node jiti esno nodemon node bun python fastmcp mcp")
	scriptTypes = text.SetOf(".js .mjs .cjs .ts .mts .cts .tsx .py")
)

// LaunchOf returns what argv downloads and runs. It is nil if that is nothing,
// or if a variable hides the package or its version. Of several packages it
// prefers one that is not pinned.
func LaunchOf(argv []string) *Launch {
	// Some clients take a whole line as the command, but a path may hold spaces too.
	if len(argv) > 0 && strings.Contains(argv[0], " ") && len(Split(argv[0])) > 1 {
		return cmp.Or(leastPinnedIn(argv[0], argv[1:], 0), launchOf(argv, 0))
	}
	return launchOf(argv, 0)
}

func launchOf(argv []string, depth int) *Launch {
	argv = unwrap(argv)
	if len(argv) < 2 || depth > maxDepth {
		return nil
	}
	name, args := program(argv[0]), argv[1:]
	switch name {
	case "xargs":
		return launchOf(skipFlags(args, xargsValued), depth+1)
	case "npx", "bunx", "pnpx":
		return npmLaunch(args)
	case "npm":
		return npmLaunch(after(args, npmValued, "exec", "x"))
	case "pnpm", "yarn", "bun":
		return npmLaunch(after(args, npmValued, "dlx", "x"))
	case "deno":
		return denoLaunch(args)
	case "uvx":
		return pythonLaunch(args)
	case "uv":
		if tool := after(args, pythonValued, "tool"); tool != nil {
			return pythonLaunch(after(tool, pythonValued, "run", "uvx"))
		}
		return uvRunLaunch(after(args, pythonValued, "run"))
	case "pipx":
		return pythonLaunch(after(args, pythonValued, "run"))
	case "python", "py":
		if args[0] == "-m" {
			return launchOf(args[1:], depth+1)
		}
	case "docker", "podman", "nerdctl", "finch", "container":
		args = without(args, engineValued, "container")
		return imageLaunch(after(args, engineValued, "run"))
	case "go":
		return goLaunch(skipFlags(after(args, goValued, "run"), goValued))
	case "dnx":
		return nugetLaunch(args)
	case "dotnet":
		args = without(args, nil, "tool")
		return nugetLaunch(after(args, nil, "dnx", "exec", "execute"))
	}
	at := slices.IndexFunc(args, takesScript)
	if !shells[name] || at < 0 || at+1 == len(args) {
		return nil
	}
	script := args[at+1:]
	if name != "cmd" && name != "pwsh" && name != "powershell" {
		return leastPinnedIn(script[0], nil, depth+1)
	}
	// Windows' shells take all their remaining arguments as the command.
	return cmp.Or(launchOf(script, depth+1), leastPinnedIn(script[0], script[1:], depth+1))
}

// LaunchIn returns what a script downloads and runs, as LaunchOf does for one command.
func LaunchIn(script string) *Launch { return leastPinnedIn(script, nil, 0) }

// leastPinnedIn returns the first launch in a script that is not pinned, or else its first. The last command also gets args.
func leastPinnedIn(script string, args []string, depth int) *Launch {
	all := Commands(script)
	var chosen *Launch
	for i, argv := range all {
		if i == len(all)-1 {
			argv = append(argv, args...)
		}
		chosen = lessPinned(chosen, launchOf(argv, depth))
	}
	return chosen
}

func lessPinned(a, b *Launch) *Launch {
	if a == nil || b != nil && a.Pinned && !b.Pinned {
		return b
	}
	return a
}

// after returns what follows the subcommand in args, if it is one of those named.
func after(args []string, valued text.Set, subcommands ...string) []string {
	args = skipFlags(args, valued)
	if len(args) > 0 && slices.Contains(subcommands, args[0]) {
		return args[1:]
	}
	return nil
}

// without drops a subcommand that may be left out.
func without(args []string, valued text.Set, subcommands ...string) []string {
	if rest := after(args, valued, subcommands...); rest != nil {
		return rest
	}
	return args
}

func npmLaunch(args []string) *Launch {
	flags, operands := splitFlags(args, npmValued)
	if valuesOf(flags, "--no", "--no-install", "--offline") != nil {
		return nil
	}
	return packageLaunch(valuesOf(flags, "-p", "--package"), operands, npmPackage)
}

func pythonLaunch(args []string) *Launch {
	flags, operands := splitFlags(args, pythonValued)
	return packageLaunch(valuesOf(flags, "--from", "--spec"), operands, pythonPackage)
}

// uvRunLaunch is nil unless the command comes from a package added with --with.
func uvRunLaunch(args []string) *Launch {
	flags, operands := splitFlags(args, pythonValued)
	for _, spec := range valuesOf(flags, "-w", "--with") {
		if len(operands) > 0 && packageName(spec) == operands[0] {
			return packageLaunch([]string{spec}, operands, pythonPackage)
		}
	}
	return nil
}

func valuesOf(flags []flag, names ...string) []string {
	var values []string
	for _, f := range flags {
		if slices.Contains(names, f.name) {
			values = append(values, f.value)
		}
	}
	return values
}

// packageLaunch judges the packages that flags name, or else the first operand.
func packageLaunch(specs, operands []string, judge func(string) *Launch) *Launch {
	if len(operands) > 0 && fileRunners[packageName(operands[0])] && slices.ContainsFunc(operands[1:], isLocalFile) {
		return nil
	}
	if len(specs) == 0 {
		specs = operands[:min(1, len(operands))]
	}
	var chosen *Launch
	for _, spec := range specs {
		if !isUnknown(spec) && !isLocal(spec) {
			chosen = lessPinned(chosen, judge(spec))
		}
	}
	return chosen
}

func isLocalFile(word string) bool {
	file, _, _ := strings.Cut(path.Base(word), ":") // server.py:app
	return !strings.Contains(word, "://") && (isLocal(word) || scriptTypes[path.Ext(file)])
}

func denoLaunch(args []string) *Launch {
	operands := skipFlags(without(args, denoValued, "run", "x", "serve"), denoValued)
	if len(operands) == 0 || isUnknown(operands[0]) {
		return nil
	}
	switch scheme, _, _ := strings.Cut(operands[0], ":"); scheme {
	case "npm", "jsr":
		return &Launch{Package: operands[0], Source: scheme, Pinned: hasExactVersion(operands[0])}
	case "http", "https":
		return urlPackage(operands[0])
	}
	return nil
}

func imageLaunch(args []string) *Launch {
	flags, operands := readFlags(args, func(name string) bool {
		if strings.HasPrefix(name, "--") {
			return !runSwitches[name]
		}
		// In a cluster such as -ite only the last letter can want the next word.
		return len(strings.TrimLeft(name, "-itdPq")) == 1
	})
	if len(operands) == 0 || slices.Contains(flags, flag{"--pull", "never"}) {
		return nil
	}
	return imagePackage(operands[0])
}

func goLaunch(operands []string) *Launch {
	// Without a version, go.mod decides.
	if len(operands) == 0 || !strings.Contains(operands[0], "@") || isUnknown(operands[0]) || isLocal(operands[0]) {
		return nil
	}
	_, version, _ := strings.Cut(operands[0], "@")
	return &Launch{Package: operands[0], Source: "go", Pinned: isFixedRef(version)}
}

func nugetLaunch(args []string) *Launch {
	flags, operands := splitFlags(args, dotnetValued)
	if len(operands) == 0 {
		return nil
	}
	later, _ := splitFlags(operands[1:], dotnetValued)
	spec := operands[0]
	if versions := valuesOf(append(flags, later...), "--version"); len(versions) > 0 {
		spec += "@" + versions[0]
	}
	if isUnknown(spec) || isLocal(spec) {
		return nil
	}
	return &Launch{Package: spec, Source: "nuget", Pinned: hasExactVersion(spec)}
}
