# shellcheck shell=sh
# The manual's command lines, options and messages.

# manual_commands [PAGE...]: the command lines that start a line, each joined into one.
manual_commands() {
    [ $# -gt 0 ] || set -- README.md 'docs/*.md' 'docs/*/*.md'
    # shellcheck disable=SC2048,SC2086 # patterns
    (cd "$ROOT" && cat $*) |
        awk 'command || /^(ffmpeg|tools\/farm\/worker.sh) / { command = command $0; if (!sub(/\\$/, "", command)) { print command; command = "" } }'
}

# manual PAGE TEXT
# Runs the page's commands that contain the text, as they stand, with tests/bin/ffmpeg. The test
# makes their inputs, and checks their results. MANUAL_LOG is the log level.
manual() {
    manual_commands "$1" | grep -F -e "$2" >"$TMP/commands" || fail "$1 has no command with '$2'"
    FFMPEG=$FFMPEG PATH=$ROOT/tests/bin:$LEAN:$PATH sh -ex "$TMP/commands"
}

test_manual_has_every_option() {
    "$FFMPEG" -version | grep -q "^ffmpeg version [^ ]*-cudafilters$(cat "$ROOT/VERSION") "
    (cd "$ROOT" && tools/docs/pages.sh "$FFMPEG" "$TMP")
    for folder in filters texi; do diff -r $folder "$ROOT/docs/$folder" || fail "run make docs"; done
    if grep '^| [^|]* |  |' filters/*; then fail "these options have no help"; fi
}

test_manual_messages_exist() {
    # shellcheck disable=SC2016 # Markdown
    sed -n '/^## From the filters/,/^## From FFmpeg/s/^| `\([^`]*\)`.*/\1/p' "$ROOT/docs/errors.md" | grep . >messages
    while read -r message; do
        grep -rqF -e "$message" "$ROOT/libavfilter" || fail "no filter says '$message'"
    done <messages
}
