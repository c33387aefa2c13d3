#!/bin/sh
# Usage: tests/case.sh fate-NAME|cli-NAME
# Runs one command-line test, with these helpers. TMP is an empty folder of its own.
set -eu

ROOT=$PWD
FFMPEG=$(realpath "$FFMPEG")
CHECK=$(realpath "$CHECK")
LEAN=$(realpath "$LEAN")
SAMPLES=$(realpath "$SAMPLES")

fail() {
    echo "$*" >&2
    exit 1
}

skip() {
    echo "$*" >&2
    exit 77
}

on_gpu() {
    [ -z "${DRIVER:-}" ]
}

need_gpu() {
    on_gpu || skip "$1 needs a GPU"
}

has_fixes() {
    [ "${FIXES:-1}" != 0 ]
}

need_fixes() {
    has_fixes || skip "$1 needs the fixes to FFmpeg"
}

is_ffmpeg_7() {
    case " $MACHINE " in *' ffmpeg-7 '*) ;; *) false ;; esac
}

need_build_tree() {
    [ -n "${TREE:-}" ] || skip "this needs the build tree, and runs in make test"
}

need() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# need_part NAME: a filter or codec that the lean build lacks.
need_part() {
    { "$FFMPEG" -filters && "$FFMPEG" -decoders && "$FFMPEG" -encoders; } 2>/dev/null | grep -q " $1 " || skip "this needs $1, and runs in make test-dist"
}

need_samples() {
    [ -f "$SAMPLES/444.hevc" ] || skip "the sample files are missing: run make samples"
}

# ffmpeg with a CUDA device for hwupload.
ff() {
    "$FFMPEG" -nostdin -hide_banner -y -v error -init_hw_device cuda "$@"
}

# ffmpeg without sanitizers, for preparing inputs and running stock filters.
stock() {
    "$LEAN/ffmpeg" -nostdin -hide_banner -y -v error "$@"
}

# checksums ff|stock ARGUMENT...: one for each frame.
checksums() {
    "$@" -fps_mode passthrough -f framecrc "$TMP/crc"
    sed -n 's/^0,.*, //p' "$TMP/crc" | grep .
}

# values KEY FILE: those that the metadata filter printed.
values() {
    sed -n "s/^lavfi\.$1=//p" "$2"
}

same() {
    [ -s "$1" ] || fail "$1 is empty"
    diff "$1" "$2" || fail "$1 and $2 differ"
}

equal() {
    [ "$1" = "$2" ] || fail "got '$1', and not '$2'"
}

# probe ENTRIES FILE: of its video, joined by commas.
probe() {
    "$LEAN/ffprobe" -v error -select_streams v -count_packets -show_entries "$1" -of csv=p=0 "$2" | xargs
}

frames_in() {
    probe stream=nb_read_packets "$1"
}

# alike DECIBELS FILE FILE [FILTERS FOR THE SECOND]: their pictures, as RGB, have at least this PSNR.
alike() {
    psnr=$(stock -v info -i "$2" -i "$3" -an -lavfi "[0:v]scale,format=gbrp[a];[1:v]${4:-null},scale,format=gbrp[b];[a][b]psnr=shortest=1" -f null - 2>&1 |
        sed -n 's/.*average:\([0-9inf]*\).*/\1/p')
    [ "$psnr" = inf ] || [ "${psnr:-0}" -ge "$1" ] || fail "$2 and $3 have ${psnr:-no} dB in common, and not $1"
}

# status_of COMMAND...
status_of() {
    "$@" >"$TMP/output" 2>&1 && echo 0 || echo $?
}

# refused MESSAGE COMMAND...
refused() {
    message=$1
    shift
    if "$@" >"$TMP/refusal" 2>&1; then fail "this succeeded: $*"; fi
    if ! grep -qF -e "$message" "$TMP/refusal" || grep -qE 'Sanitizer|hostcuda:' "$TMP/refusal"; then
        fail "no clean '$message' in: $(cat "$TMP/refusal")"
    fi
}

# warns TEXT FFMPEG_ARGUMENT...: our filters give one warning, which has the text. For no text, they give none.
warns() {
    text=$1
    shift
    ff -v warning "$@" -f null - 2>"$TMP/log" || fail "this failed: $*: $(cat "$TMP/log")"
    sed -n '/^.Parsed_[a-z]*_cuda/p' "$TMP/log" >"$TMP/warnings"
    if [ "$(wc -l <"$TMP/warnings")" -ne $((${#text} > 0)) ] || grep -qvF -e "$text" "$TMP/warnings"; then
        fail "$* warns '$(cat "$TMP/warnings")', and not '$text'"
    fi
}

# Makes narrowing%d.png, a clip that goes from 64x32 to 32x32.
narrowing() {
    stock -lavfi color=white:s=64x32 -frames:v 2 narrowing%d.png
    stock -lavfi color=white:s=32x32 -frames:v 2 -start_number 3 narrowing%d.png
}

fate() {
    run_case "$ROOT/tests/fate" "$1" ff >"$TMP/$1.$2"
    grep -q '^0,' "$TMP/$1.$2" || fail "$1 gives no frame; a figure may be outside its limits"
    [ "${GEN:-}" != 1 ] || cp "$TMP/$1.$2" "$ROOT/tests/ref/$1"
    same "$ROOT/tests/ref/$1" "$TMP/$1.$2"
}

. tools/selfcheck/cases.sh
for file in tests/cli/*.sh; do
    # shellcheck disable=SC1090 # each is checked on its own
    . "$file"
done
cd "$TMP"
case $1 in
fate-*) fate "${1#fate-}" out ;;
*) "test_${1#cli-}" ;;
esac
