# shellcheck shell=sh
# The cases of tests/fate, for the suite and the self-check. A line is a name, a graph and any output options.

# case_names FOLDER
case_names() {
    sed -n 's/^\([a-z][^ ]*\) .*/\1/p' "$1"/*.txt
}

# run_case FOLDER NAME COMMAND...: prints its checksums. The command is an ffmpeg with a CUDA device.
run_case() (
    line=$(sed -n "s/^$2  *//p" "$1"/*.txt)
    shift 2
    set -f
    # shellcheck disable=SC2086 # a list of words
    "$@" -noauto_conversion_filters -lavfi $line -bitexact -f framecrc -
)
