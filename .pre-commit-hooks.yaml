# Septet asks git what is staged, so it takes no file names. It runs even if a commit only deletes.
- id: septet
  name: septet
  description: Review what the commit does to the agent. Builds Septet, which needs Go and a C compiler.
  language: script
  entry: scripts/pre-commit.sh review --staged --no-record
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: septet-system
  name: septet
  description: Review what the commit does to the agent, with the septet that is on PATH.
  language: system
  entry: septet review --staged --no-record
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
