version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, gocognit, gocritic, lll, misspell, nilerr, revive, unconvert, unparam]
  settings:
    gocognit:
      min-complexity: 25
    lll:
      line-length: 140
      tab-width: 4
    misspell:
      ignore-rules: [prompty, contextos] # file formats
    # What may import what. docs/architecture.md gives the reasons.
    depguard:
      rules:
        # The foundation imports nothing above it.
        base:
          list-mode: lax
          files: ["**/internal/base/**", "!$test"]
          allow:
            - github.com/septet/septet/internal/base
          deny:
            - pkg: github.com/septet/septet/internal
        # Code analysis and the detectors need only the foundation.
        analysis:
          list-mode: lax
          files: ["**/internal/code/**", "**/internal/detect/**", "!$test"]
          allow:
            - github.com/septet/septet/internal/base
            - github.com/septet/septet/internal/code
            - github.com/septet/septet/internal/detect
          deny:
            - pkg: github.com/septet/septet/internal
        # Only the entrances know the entrances.
        ui:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/ui/**", "!$test"]
          deny:
            - pkg: github.com/septet/septet/internal/ui
        # A folder's root package has its use cases, and the parts beneath it never call those.
        parts:
          list-mode: lax
          files: ["**/internal/*/*/**", "!**/internal/ui/**", "!**/internal/team/demo/**", "!$test"]
          deny:
            - pkg: github.com/septet/septet/internal/team$
            - pkg: github.com/septet/septet/internal/problems$
            - pkg: github.com/septet/septet/internal/lessons$
            - pkg: github.com/septet/septet/internal/approval$
            - pkg: github.com/septet/septet/internal/review$
            - pkg: github.com/septet/septet/internal/evals$
            - pkg: github.com/septet/septet/internal/conversations$
            - pkg: github.com/septet/septet/internal/reader$
            - pkg: github.com/septet/septet/internal/project$
        # A root imports only those after it: team, lessons, approval, review, evals, conversations, reader, project.
        # Only this one way up needs a rule: the compiler refuses each of the others as a cycle.
        roots:
          list-mode: lax
          files: ["**/internal/approval/*.go", "!$test"]
          deny:
            - pkg: github.com/septet/septet/internal/lessons$
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
