# The .deb, as nfpm builds it. debian.go sets the variables, and writes the files that src names.
name: septet
version: ${VERSION}
version_schema: none # it is already in Debian's form
arch: ${ARCH}
maintainer: The Septet maintainers
section: devel
priority: optional
depends: ["${LIBC}"]
recommends: ["git (>= 1:2.31)"]
description: |
  review AI agents' changes and conversations
  Septet reviews changes to an agent's tools, prompts, skills, settings and
  code, and scans the agent's logs for what goes wrong in conversations.

# Every mode is given, so that the builder's umask does not decide who can run the program.
contents:
  - {src: septet, dst: /usr/bin/septet, file_info: {mode: 0755}}
  - {src: README.md, dst: /usr/share/doc/septet/README.md, file_info: {mode: 0644}}
  - {src: copyright, dst: /usr/share/doc/septet/copyright, file_info: {mode: 0644}}
  - {src: man/man1/*.gz, dst: /usr/share/man/man1/, file_info: {mode: 0644}}
  - {src: completions/septet.bash, dst: /usr/share/bash-completion/completions/septet, file_info: {mode: 0644}}
  - {src: completions/_septet, dst: /usr/share/zsh/vendor-completions/_septet, file_info: {mode: 0644}}
  - {src: completions/septet.fish, dst: /usr/share/fish/vendor_completions.d/septet.fish, file_info: {mode: 0644}}
