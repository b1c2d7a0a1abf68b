#!/usr/bin/env bash
# download.sh FOLDER puts a released Septet there, for the action. If the action's ref has no release
# that runs on this system, it leaves no such folder, and the action builds. A wrong sum is an error.
set -euo pipefail
folder=$1

give_up() {
  echo "Septet is built from source: $1"
  exit 0
}

[[ ${ACTION_REF:-} =~ ^v[0-9]+\.[0-9]+\.[0-9]+[-.0-9A-Za-z]*$ ]] || give_up "the action's ref is not a version"
case $RUNNER_OS in
Linux) system=linux suffix=tar.gz ;;
macOS) system=darwin suffix=tar.gz ;;
*) system=windows suffix=zip ;;
esac
case $RUNNER_ARCH in
X64) processor=amd64 ;;
ARM64) processor=arm64 ;;
*) give_up "nothing is released for $RUNNER_ARCH" ;;
esac
name=septet_${ACTION_REF#v}_${system}_$processor
archive=$name.$suffix

cd "$(mktemp -d "$RUNNER_TEMP/septet.XXXXXX")"
for file in SHA256SUMS "$archive"; do
  curl --fail --silent --location --proto-redir =https --retry 3 --max-time 120 --output "$file" \
    "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF/$file" || give_up "$file of $ACTION_REF cannot be downloaded"
done

wanted=$(awk -v archive="$archive" '$2 == archive { print $1 }' SHA256SUMS)
if [ "$system" = darwin ]; then sum=$(shasum -a 256 <"$archive"); else sum=$(sha256sum <"$archive"); fi
if [ "${sum%% *}" != "$wanted" ]; then
  echo "::error::$archive does not match the release's SHA256SUMS. Run the job again, or name the action by a commit to build it."
  exit 1
fi

if [ "$suffix" = zip ]; then unzip -q "$archive"; else tar xzf "$archive"; fi
"$name/septet" version || give_up "the release does not run on this system"
mkdir -p "$folder"
mv "$name"/septet* "$folder"
