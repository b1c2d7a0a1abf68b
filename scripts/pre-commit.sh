#!/usr/bin/env sh
# Runs Septet for pre-commit, and builds it the first time. pre-commit's own support for Go
# would build every program in the repository, the benchmarks and the packaging among them.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
built=$root/dist/pre-commit

if [ ! -d "$built" ]; then
  if ! command -v go >/dev/null; then
    echo "septet: this hook is built with Go, which is not on PATH; install it, or use the hook septet-system" >&2
    exit 2
  fi
  (
    # These point git at the commit that is being made, and Go may run git to fetch a module.
    # shellcheck disable=SC2046
    unset $(git rev-parse --local-env-vars)
    CGO_ENABLED=1 GOWORK=off GOBIN=$built.$$ go -C "$root" install -buildvcs=false ./cmd/septet
  )
  mv "$built.$$" "$built" # so that a build that was interrupted is not taken for a finished one
fi
exec "$built/septet" "$@"
