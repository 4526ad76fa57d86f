#!/usr/bin/env bash
# What action.yml runs: it fetches a release, runs `check` or `done`, and writes the job summary.
set -euo pipefail

fail() {
    echo "::error::$1"
    exit 2
}

case $INPUT_COMMAND in
check | done) ;;
*) fail "The input 'command' has to be check or done." ;;
esac

read -ra words <<<"$INPUT_COMMAND ${INPUT_ARGUMENTS//$'\n'/ }"

has_flag() {
    [[ " ${words[*]} " == *" $1"[\ =]* ]]
}

if has_flag --format || has_flag --json; then
    fail "The job summary is Markdown, so leave --format and --json out of the input 'arguments'."
fi

case $RUNNER_OS-$RUNNER_ARCH in
Linux-X64) target=x86_64-unknown-linux-gnu ;;
Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
macOS-ARM64) target=aarch64-apple-darwin ;;
Windows-X64) target=x86_64-pc-windows-msvc ;;
*) fail "There is no archive for $RUNNER_OS on $RUNNER_ARCH. Use cargo install." ;;
esac
name=git-claims-$target

# Unlike the action's ref, its manifest names a version also when it is pinned to a commit.
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
release=${INPUT_DOWNLOAD_URL:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version}

download() {
    curl --fail --silent --show-error --location --retry 3 --output "$1" --url "$release/$1" ||
        fail "Cannot download $1."
}

# Unpacks the archive into the current folder.
fetch() {
    local expected=$INPUT_SHA256 actual
    download "$name.tar.gz"
    if [[ -z $expected ]]; then
        download "$name.sha256"
        read -r expected _ <"$name.sha256" || fail "$name.sha256 holds no checksum."
    fi
    expected=$(tr A-F a-f <<<"$expected")
    # The three systems have no other such tool in common.
    actual=$(openssl dgst -sha256 -r "$name.tar.gz")
    actual=${actual%% *}
    [[ $actual == "$expected" ]] || fail "$name.tar.gz has the wrong checksum: $actual"
    tar -xzf "$name.tar.gz"
}

# Prints nothing if the event does not say.
base() {
    if [[ -n $INPUT_AGAINST ]]; then
        echo "$INPUT_AGAINST"
    elif [[ -n ${GITHUB_BASE_REF:-} ]]; then
        echo "origin/$GITHUB_BASE_REF"
    # Before a branch's first push, the id is all zeros.
    elif [[ $GITHUB_REF == "refs/heads/$DEFAULT_BRANCH" && $COMMIT_BEFORE == *[!0]* ]]; then
        echo "$COMMIT_BEFORE"
    elif [[ -n $DEFAULT_BRANCH ]]; then
        echo "origin/$DEFAULT_BRANCH"
    fi
}

folder=$(mktemp -d "$RUNNER_TEMP/git-claims.XXXXXX")
(cd "$folder" && fetch)
echo "$folder/$name" >>"$GITHUB_PATH"

against=$(base)
if [[ -n $against ]] && ! has_flag --against && ! has_flag --no-history; then
    words+=("--against=$against")
fi

status=0
"$folder/$name/git-claims" "${words[@]}" --format=markdown >>"$GITHUB_STEP_SUMMARY" || status=$?
if ((status > 1)); then
    echo "\`git claims $INPUT_COMMAND\` gave no answer. The log says why." >>"$GITHUB_STEP_SUMMARY"
fi
exit "$status"
