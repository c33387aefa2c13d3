# shellcheck shell=sh
# The manual's command lines, options and messages.

# manual_commands [PAGE...]: the command lines that start a line, each joined into one.
manual_commands() {
    [ $# -gt 0 ] || set -- README.md 'docs/*.md' 'docs/*/*.md'
    # shellcheck disable=SC2048,SC2086 # patterns
    (cd "$ROOT" && cat $*) |
        awk 'command || /^(ffmpeg|tools\/(farm|gif|selfcheck)\/[a-z]*.sh)( |$)/ { command = command $0; if (!sub(/\\$/, "", command)) { print command; command = "" } }'
}

# manual PAGE TEXT
# Runs the page's commands that contain the text, as they stand, with tests/bin/ffmpeg. The test
# makes their inputs, and checks their results. MANUAL_LOG is the log level.
manual() {
    manual_commands "$1" | grep -F -e "$2" >"$TMP/commands" || fail "$1 has no command with '$2'"
    FFMPEG=$FFMPEG PATH=$ROOT/tests/bin:$LEAN:$PATH sh -ex "$TMP/commands"
}

test_manual_commands_all_have_a_test() {
    # shellcheck disable=SC2016 # for eval
    cat "$ROOT"/tests/cli/*.sh | sed -n 's/^  *farm_recipe / manual docs\/farms.md /; s/^  *\(refused .* \)\?manual \([^ ]* [^ ]*\).*/\2/p' | while read -r call; do
        eval "set -- $call"
        manual_commands "$1" | grep -F -e "${2:-no such text}" || :
    done >tested
    if manual_commands | grep -vxFf tested; then fail "no test runs these"; fi
}

test_manual_links_lead_somewhere() {
    cd "$ROOT" || exit
    for page in README.md docs/*.md docs/*/*.md; do
        grep -o '](\([^):]*\))' "$page" | tr -d '])(' | while IFS='#' read -r file anchor; do
            target=$(dirname "$page")/${file:-${page##*/}}
            [ -e "$target" ] || fail "$page: there is no $file"
            [ -z "$anchor" ] || sed -n 's/^#* //p' "$target" | tr -d "\`',:=" | tr 'A-Z ' 'a-z-' | grep -qx -e "$anchor" ||
                fail "$page: $file has no $anchor"
        done
    done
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
