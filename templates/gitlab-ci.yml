# Reviews each merge request, and shows the findings as a Code Quality report. Set one of two
# variables, in the project's CI/CD settings or under this job's name:
#
#   SEPTET_IMAGE  an image built from Septet's Dockerfile
#   SEPTET_SOURCE Septet's git repository, to compile on each run, at SEPTET_REF or its default branch

# Every pipeline has .post, whatever its other stages are. But GitLab starts no pipeline for .post
# alone, so if these can be a pipeline's only jobs, name one of your own stages here.
.septet:
  stage: .post
  needs: [] # starts at once
  inherit:
    default: [tags] # not the project's before_script, services or cache

septet:
  extends: .septet
  image:
    name: $SEPTET_IMAGE
    entrypoint: [""]
  variables:
    SEPTET_IMAGE: golang:1.26
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # Where the other jobs run only in branch pipelines, it is those that decide a merge request.
    - if: $CI_PIPELINE_SOURCE != "schedule" && $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH
  script:
    - |
      if ! command -v septet >/dev/null; then
        source=$(mktemp -d)
        git -C "$source" init -q
        git -C "$source" fetch -q --depth 1 "${SEPTET_SOURCE:?set it, or SEPTET_IMAGE}" "${SEPTET_REF:-HEAD}"
        git -C "$source" checkout -q FETCH_HEAD
        GOBIN="$source/bin" go -C "$source" install -trimpath ./cmd/septet
        PATH="$source/bin:$PATH"
      fi
    - git config --global --add safe.directory "$CI_PROJECT_DIR" # the runner clones as another user
    # A fork may lack the target branch. Septet then takes its configuration from the merge base, and says so.
    - target=${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_DEFAULT_BRANCH}
    - git fetch -q origin "+refs/heads/$target:refs/remotes/origin/$target" || true
    - septet review --also gitlab=gl-code-quality-septet.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-septet.json

# GitLab shows a report only if the target branch has one to compare with.
# Septet reports only what a change introduces, so that one is empty.
septet-baseline:
  extends: .septet
  image: debian:trixie-slim
  variables:
    GIT_STRATEGY: none
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - echo '[]' >gl-code-quality-septet.json
  artifacts:
    reports:
      codequality: gl-code-quality-septet.json
