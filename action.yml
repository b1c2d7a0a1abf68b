name: Septet
description: Review what a pull request does to an AI agent. Check out with fetch-depth 2 first.
branding:
  icon: eye
  color: purple

inputs:
  post:
    description: "Read overturns, and keep a summary and inline comments on the pull request. Needs pull-requests: write."
    default: "true"
  token:
    description: The token that reads the pull request's comments and posts to it.
    default: ${{ github.token }}
  fail-on:
    description: The mildest severity that fails the step, one of blocker, must-fix, should-fix and nit; or never.
    default: must-fix
  args:
    description: More arguments for septet review, one on each line.
    default: ""
  review:
    description: With false, Septet is only put on PATH.
    default: "true"
  cache:
    description: With false, a Septet that has to be built is built on every run.
    default: "true"

outputs:
  verdict:
    description: denied, held, incomplete or ready.
    value: ${{ steps.review.outputs.verdict }}
  json:
    description: The path of the report as JSON.
    value: ${{ steps.review.outputs.json }}
  sarif:
    description: The path of the report as SARIF.
    value: ${{ steps.review.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Download Septet, or identify its source
      id: source
      shell: bash
      working-directory: ${{ github.action_path }}
      env: # in a composite action, these are empty inside run
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: |
        echo "$RUNNER_TEMP/septet-bin" >>"$GITHUB_PATH"
        rm -rf "$RUNNER_TEMP/septet-bin"
        bash release/download.sh "$RUNNER_TEMP/septet-bin"
        if [ ! -d "$RUNNER_TEMP/septet-bin" ]; then
          # hashFiles() sees only the workspace, and an action lies outside it.
          digest=$(find .go-version go.mod go.sum cmd examples internal models reviewers -type f |
            LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | git hash-object --stdin)
          echo "key=septet-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$digest" >>"$GITHUB_OUTPUT"
        fi

    # Only a Septet that has to be built has a key.
    - id: cached
      if: steps.source.outputs.key && inputs.cache != 'false'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/septet-bin
        key: ${{ steps.source.outputs.key }}

    - if: steps.source.outputs.key && steps.cached.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/.go-version
        cache: false

    - name: Build Septet
      id: build
      if: steps.source.outputs.key && steps.cached.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: CGO_ENABLED=1 GOWORK=off GOBIN="$RUNNER_TEMP/septet-bin" go install -trimpath -buildvcs=false -ldflags='-s -w' ./cmd/septet

    # Saved now, since a cache is otherwise kept only if the review passes.
    - if: steps.source.outputs.key && inputs.cache != 'false' && steps.cached.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/septet-bin
        key: ${{ steps.source.outputs.key }}

    - name: Review
      id: review
      if: inputs.review != 'false'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        POST: ${{ inputs.post }}
        FAIL_ON: ${{ inputs.fail-on }}
        EXTRA: ${{ inputs.args }}
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/septet.XXXXXX")
        args=(--format github --fail-on "$FAIL_ON" --also "json=$reports/septet.json" --also "sarif=$reports/septet.sarif")
        [ "$POST" = false ] || args+=(--post)
        while read -r arg; do
          [ -z "$arg" ] || args+=("$arg")
        done <<<"$EXTRA"
        code=0
        septet review "${args[@]}" || code=$?
        if [ -f "$reports/septet.json" ]; then
          {
            echo "verdict=$(sed -n 's/^  "verdict": "\([a-z]*\)".*/\1/p' "$reports/septet.json")"
            echo "json=$reports/septet.json"
            echo "sarif=$reports/septet.sarif"
          } >>"$GITHUB_OUTPUT"
        fi
        exit "$code"
