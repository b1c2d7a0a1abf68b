name: Septet

on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # an edit may change the target; skip none, since a skipped check passes
  issue_comment: # for /septet overturn
    types: [created, edited, deleted]
  push: # only fills the cache, so that no pull request waits for Septet to compile
    branches: [main, master]

permissions:
  contents: read
  pull-requests: write # comments
  actions: write # runs the check again after an overturn

jobs:
  # After a comment, the token can write even for a fork. Add no step that runs anything from the checkout.
  septet:
    name: ${{ github.event_name == 'push' && 'cache' || 'septet' }} # only a review may satisfy the required check
    if: >-
      github.event_name != 'issue_comment' || github.event.issue.pull_request &&
      (startsWith(github.event.comment.body, '/septet') || startsWith(github.event.changes.body.from, '/septet'))
    concurrency: septet-${{ github.event_name }}-${{ github.event.pull_request.number || github.event.issue.number || github.sha }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.issue.number && format('refs/pull/{0}/merge', github.event.issue.number) || '' }}
          # After an edit, GitHub's trial merge may still be with the old target, so the branches are fetched whole.
          fetch-depth: ${{ github.event.pull_request && github.event.action == 'edited' && '0' || '2' }}
          persist-credentials: false
      - uses: septet/septet@main # or your own copy of that repository, at a commit that you trust
        with:
          review: ${{ github.event_name != 'push' }}
