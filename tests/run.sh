#!/bin/sh
# Usage: tests/run.sh [PATTERN]
# Runs the tests whose names match, several at a time. make test and make
# test-gpu set FFMPEG, CHECK, LEAN and SAMPLES; DRIVER names the test driver's
# folder, and is empty on a GPU. The test NVENC, in the folder NVENC, stands in where there is no real one.
set -eu
. tools/selfcheck/cases.sh

# What the filters say where FFmpeg lacks a fix. A test that meets one is skipped, if tests/skips expects that.
CURES='The video changed in mid-stream|does not announce rotation or cropping|has no float CUDA frames'

list() {
    "$CHECK" | sed 's/^/check-/'
    case_names tests/fate | sed 's/^/fate-/'
    sed -n 's/^test_\([a-z0-9_]*\)() {$/cli-\1/p' tests/cli/*.sh
}

has_samples() {
    [ -d "$SAMPLES" ] && [ -n "$(ls "$SAMPLES")" ]
}

# Any test may need the samples.
may_skip() {
    ! has_samples ||
        sed -n "s/^$1  *//p" tests/skips/*.txt | tr ' ' '\n' | grep -qxE "$(echo "$MACHINE" | tr ' ' '|')"
}

# Prints the test's result on one line, then its output if it failed.
run_one() {
    TMP=$(mktemp -d)
    export TMP
    status=0
    case $1 in
    check-*) set -- "$1" "$CHECK" "${1#check-}" ;;
    *) set -- "$1" tests/case.sh "$1" ;;
    esac
    name=$1
    shift
    timeout -k 5 "${TEST_TIMEOUT:-400}" "$@" >"$TMP.log" 2>&1 </dev/null || status=$?
    if [ $status -ne 0 ] && [ "${FIXES:-1}" = 0 ] && cure=$(grep -m 1 -oE "$CURES" "$TMP.log"); then
        echo "it stops with an error that names the cure: $cure" >>"$TMP.log"
        status=77
    fi
    if [ $status -eq 77 ] && ! may_skip "$name"; then
        echo "tests/skips does not expect this skip on such a machine ($MACHINE)." >>"$TMP.log"
        status=1
    fi
    case $status in
    0) echo "PASS $name${VERBOSE:+$(echo && sed 's/^/    /' "$TMP.log")}" ;;
    77) echo "SKIP $name: $(tail -n 1 "$TMP.log")" ;;
    *) printf 'FAIL %s (status %s)\n%s\n' "$name" "$status" "$(tail -n 25 "$TMP.log" | sed 's/^/    /')" ;;
    esac
    rm -rf "$TMP" "$TMP.log"
}

if [ "${1:-}" = --one ]; then
    run_one "$2"
    exit
fi

if ! has_samples && [ "${WITHOUT_SAMPLES:-}" != 1 ]; then
    echo "error: $SAMPLES has no sample clips, so much would go untested. Run make samples, or give WITHOUT_SAMPLES=1." >&2
    exit 1
fi
if [ -n "${DRIVER:-}" ]; then
    export LD_LIBRARY_PATH="$PWD/$DRIVER:$PWD/$NVENC"
    MACHINE='driver no-nvenc'
elif ! "$FFMPEG" -v error -init_hw_device cuda -lavfi nullsrc -frames:v 1 -f null -; then
    echo "error: there is no CUDA GPU here. make test runs without one." >&2
    exit 1
elif "$LEAN/ffmpeg" -v quiet -lavfi color=s=256x256:d=0.04 -c:v h264_nvenc -f null -; then
    MACHINE=gpu
else
    MACHINE='gpu no-nvenc'
    LD_LIBRARY_PATH=$(realpath "$NVENC")${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    export LD_LIBRARY_PATH
fi
command -v nvcc >/dev/null || MACHINE="$MACHINE no-toolkit"
[ "${FIXES:-1}" != 0 ] || MACHINE="$MACHINE no-fixes"
! "$LEAN/ffmpeg" -version | grep -q '^libavfilter  *10\.' || MACHINE="$MACHINE ffmpeg-7"
[ -n "${MODELS:-}" ] || MACHINE="$MACHINE no-models"
export MACHINE
names=$(list | grep -E -e "${1:-.}") || {
    echo "error: no test matches '${1:-}'" >&2
    exit 1
}
results=$(mktemp)
trap 'rm -f "$results"' EXIT
# Processes take turns on a GPU, so the long job, which waits for it in each frame, runs alone.
{
    echo "$names" | grep -v long_job | xargs -r -n 1 -P "${TEST_JOBS:-$(nproc)}" "$0" --one
    echo "$names" | grep long_job | xargs -r -n 1 "$0" --one
} | tee "$results"
passed=$(grep -c '^PASS' "$results" || :)
skipped=$(grep -c '^SKIP' "$results" || :)
failed=$(($(echo "$names" | wc -l) - passed - skipped))
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ]
