#!/bin/sh
# Runs one job of a farm. docs/farms.md shows it under GNU parallel and Slurm.
set -eu

usage() {
    cat >&2 <<END
Usage: worker.sh [OPTION...] FILTERS INPUT OUTPUT [FFMPEG_OUTPUT_OPTION...]

  -g GPU      the GPU's number among those that this job can see (0)
  -s SECONDS  the first time to output
  -e SECONDS  the time to stop before
  -l SECONDS  also filter this much before -s, for filters with memory (0)
  -u FORMAT   decode in software and upload as this format, instead of using NVDEC

FFMPEG names the program. OUTPUT appears whole or not at all; if it exists, the job is done.
END
    exit 2
}

gpu=0 start='' end='' lead=0 upload=''
while getopts g:s:e:l:u: option; do
    case $option in
    g) gpu=$OPTARG ;;
    s) start=$OPTARG ;;
    e) end=$OPTARG ;;
    l) lead=$OPTARG ;;
    u) upload=$OPTARG ;;
    *) usage ;;
    esac
done
shift $((OPTIND - 1))
[ $# -ge 3 ] || usage
case $start$end$lead in *[!0-9.]*) usage ;; esac
filters=$1 input=$2 output=$3
shift 3
[ ! -f "$output" ] || exit 0

fail() {
    echo "worker.sh: $1; $output was not written" >&2
    exit 1
}

[ ! -e "$output" ] || fail "the output must be a regular file"
name=$(basename -- "$output")
mkdir -p -- "$(dirname -- "$output")"
part=$(realpath -- "$(dirname -- "$output")")/.part.$name

# A retry has the same temporary folder, so it replaces what a killed job left.
# The lock keeps it from doing so while that job's ffmpeg still runs. A job that
# ends removes the folder, so whoever waited for it must start again.
while :; do
    mkdir -p "$part"
    exec 9<"$part"
    flock 9
    [ "$(stat -Lc %i /dev/fd/9)" != "$(stat -c %i "$part" 2>/dev/null)" ] || break
done
log=$(mktemp)
trap 'rm -rf "$part" "$log"' EXIT
trap 'kill -KILL $! 2>/dev/null; wait; exit 1' HUP INT TERM
[ ! -f "$output" ] || exit 0
find "$part" -mindepth 1 -delete

before_start() {
    LC_ALL=C awk "BEGIN { t = $start - $lead - $1; printf \"%f\", (t > 0 ? t : 0) }"
}

# Frames are chosen by their times alone, so that ranges meet exactly.
filters=${upload:+format=$upload,hwupload,}$filters
[ -z "$end" ] || filters=trim=end=$end,$filters
[ -z "$start" ] || filters=trim=start=$(before_start 0),$filters,trim=start=$start
[ ! -e "$input" ] || input=file:$input
set -- -i "$input" -map 0:v:0 -vf "$filters" -fps_mode passthrough "$@" "$part/$name"
# Only containers with an index seek to a keyframe. The others are decoded from their start.
case $input in
*.mp4 | *.m4v | *.mov | *.mkv | *.webm | *.MP4 | *.MOV)
    set -- -copyts -start_at_zero "$@"
    [ -z "$start" ] || [ "$(before_start 1)" = 0.000000 ] || set -- -noaccurate_seek -ss "$(before_start 1)" "$@"
    ;;
esac
[ -n "$upload" ] || set -- -hwaccel cuda -hwaccel_output_format cuda "$@"

"${FFMPEG:-ffmpeg}" -nostdin -v error -xerror -abort_on empty_output -init_hw_device "cuda:$gpu" "$@" 2>"$log" &
# ffmpeg logs an input that is cut short, but succeeds; so any error that it logs fails the job.
if ! wait $! || [ -s "$log" ]; then
    cat "$log" >&2
    fail "${input#file:} failed"
fi
[ "$(ls -A "$part")" = "$name" ] || fail "a job must make exactly one file"
sync "$part/$name"
mv -- "$part/$name" "$output"
