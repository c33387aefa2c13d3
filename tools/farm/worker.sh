#!/bin/sh
# Runs one job of a farm. docs/farms.md shows it under GNU parallel and Slurm.
set -eu

usage() {
    cat >&2 <<END
Usage: worker.sh [OPTION...] FILTERS INPUT OUTPUT [FFMPEG_OUTPUT_OPTION...]

  -g GPU      the GPU's number among those that this job can see (0)
  -c          pass each input through convert_cuda first: upright, SDR, and from any decoder
  -u FORMAT   decode in software and upload as this format, instead of using NVDEC
  -r FILE     a second input for the first filter, such as a reference
  -f FILE     a side file, which FILTERS calls @1@; the next is @2@
  -s SECONDS  the first time to output
  -e SECONDS  the time to stop before
  -l SECONDS  also filter this much before -s, for filters with memory (0)

If FILTERS has @OUT@, that file is the OUTPUT, and no video is written.
FFMPEG names the program. Files appear whole or not at all; if OUTPUT exists, the job is done.
END
    exit 2
}

# The job runs in a child, which the kernel tells when this process dies, even by SIGKILL.
if [ "${WORKER_PARENT:-}" != "$PPID" ]; then
    trap 'kill $!; wait; exit 1' HUP INT TERM
    WORKER_PARENT=$$ setpriv --pdeathsig TERM sh "$0" "$@" &
    wait $!
    exit
fi

gpu=0 start='' end='' lead=0 upload='' convert='' second='' nb_sides=0 is_video='' succeeded='' status=''
while getopts g:s:e:l:u:cr:f: option; do
    case $option in
    g) gpu=$OPTARG ;;
    s) start=$OPTARG ;;
    e) end=$OPTARG ;;
    l) lead=$OPTARG ;;
    u) upload=$OPTARG ;;
    c) convert=convert_cuda ;;
    r) second=$OPTARG ;;
    f) export "WORKER_SIDE_$((nb_sides += 1))=$OPTARG" ;;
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
    [ ! -f "$output" ] || exit 0 # another host has done the job
    echo "worker.sh: $1; $output was not written" >&2
    exit 1
}

# Each try has a folder of its own, and only whole files are renamed out of it. So tries need no lock.
name=$(basename -- "$output")
tries=.part.$(printf %s "$name" | md5sum | cut -c1-20)

# folder_beside FILE
folder_beside() {
    mkdir -p -- "$(dirname -- "$1")"
    mktemp -d "$(realpath -- "$(dirname -- "$1")")/$tries.XXXXXXXX"
}

# publish FILE DESTINATION, which may be on another file system.
publish() {
    beside=$(folder_beside "$2") && mv -- "$1" "$beside/file" && sync "$beside/file" && mv -T -- "$beside/file" "$2" || status=1
    rm -rf "$beside"
    [ -z "$status" ] || fail "cannot write $2"
}

extension() {
    printf %s "${1##*.}" | tr '[:upper:]' '[:lower:]'
}

# destination N: of side file N, or with 0 the output.
destination() {
    if [ "$1" -eq 0 ]; then printf %s "$output"; else printenv "WORKER_SIDE_$1"; fi
}

[ ! -e "$output" ] || fail "the output must be a regular file"
part=$(folder_beside "$output") beside=''
trap 'rm -rf "$part" "$beside"' EXIT
trap 'kill -KILL $! 2>/dev/null; wait; exit 1' HUP INT TERM
mkdir "$part/out"

# Filters reach the folder through a descriptor, so that no path needs escaping.
exec 9<"$part"
for n in $(seq "$nb_sides"); do
    case $filters in *"@$n@"*) ;; *) fail "FILTERS does not name the side file @$n@" ;; esac
    [ "$(realpath -m -- "$(destination "$n")")" != "$(realpath -m -- "$output")" ] || fail "a side file cannot be the output"
    filters=$(printf %s "$filters" | sed "s|@$n@|/dev/fd/9/$n|g")
done
case $filters in
*@OUT@*)
    filters=$(printf %s "$filters" | sed 's|@OUT@|/dev/fd/9/0|g') result=$part/0
    set -- "$@" -f null -
    ;;
*)
    result=$part/out/$name is_video=1
    # Audio is kept where the container has it, unless the job is a chunk or chooses for itself.
    kind=$(extension "$name")
    for argument; do
        case $argument in -map | -an | -f) kind='' ;; esac
    done
    case $start$end:$kind in
    :mkv | :mp4 | :m4v | :mov | :ts)
        case $kind in mkv | "$(extension "$input")") set -- -c:a copy "$@" ;; esac
        set -- -map '0:a?' "$@"
        ;;
    esac
    set -- -abort_on empty_output "$@" "$result"
    ;;
esac

# minus SECONDS SECONDS: the difference, or 0 if it is not positive.
minus() {
    LC_ALL=C awk "BEGIN { t = $1 - $2; printf (t > 0 ? \"%f\" : \"0\"), t }"
}

# run_ffmpeg FIRST FFMPEG_OUTPUT_OPTION...: the filters see the frames from the time FIRST on, or all if it is 0.
# Frames are chosen by their times alone, so that ranges meet exactly. Those of a later start are marked as a chunk.
run_ffmpeg() {
    seek=$(minus "$1" 1) before=null after=${start:+,trim=start=$start} has_no_index=''
    [ "$1" = 0 ] || before=trim=start=$1,metadata=add:lavfi.chunk:1
    before=$before${end:+,trim=end=$end}${upload:+,format=$upload,hwupload}${convert:+,$convert}
    shift
    if [ -n "$second" ]; then
        set -- -filter_complex "[0:v:0]${before}[main];[1:v:0]${before}[second];[main][second]$filters${after}[out]" -map '[out]' \
            -fps_mode passthrough "$@"
    else
        set -- -map 0:v:0 -vf "$before,$filters$after" -fps_mode passthrough "$@"
    fi
    for file in ${second:+"$second"} "$input"; do
        [ ! -e "$file" ] || file=file:$file
        set -- -i "$file" "$@"
        [ -n "$upload" ] || set -- -hwaccel cuda -hwaccel_output_format cuda "$@"
        # Only containers with an index seek to a keyframe. The others are decoded from their start.
        case $(extension "$file") in
        mp4 | m4v | mov | mkv | webm) [ "$seek" = 0 ] || set -- -noaccurate_seek -ss "$seek" "$@" ;;
        *) has_no_index=1 ;;
        esac
    done
    if [ -z "$has_no_index" ] || [ -n "$second" ]; then set -- -copyts -start_at_zero "$@"; fi
    setpriv --pdeathsig KILL "${FFMPEG:-ffmpeg}" -nostdin -y -v level+warning -xerror \
        -init_hw_device "cuda:$gpu" "$@" 2>"$part/log" &
    wait $! && exit_status=0 || exit_status=$?
}

# ffmpeg logs some damage, but succeeds; so any error of its own fails the job. Not so the
# lines in which a decoder finds that NVDEC cannot take the stream, and goes on in software.
logged_errors() {
    awk '/Failed setup for format cuda/ { count -= run[$3]; run[$3] = 0; next }
         /\[(error|fatal|panic)\] / { count++; run[$3] += run[$3] < 3 } END { exit !count }' "$part/log"
}

# A filter that counts frames refuses a chunk at its first frame, with this status, and then gets the video from its start.
needs_whole_video=227
run_ffmpeg "$(minus "${start:-0}" "$lead")" "$@"
[ "$exit_status" -ne $needs_whole_video ] || run_ffmpeg 0 "$@"
[ "$exit_status" -ne 0 ] || logged_errors || succeeded=1
cat "$part/log" >&2 || :
if [ -z "$succeeded" ]; then
    for n in $(seq 0 "$nb_sides"); do
        if grep -qs '^  "pass": false' "$part/$n"; then publish "$part/$n" "$(destination "$n").failed"; fi
    done
    fail "$input failed"
fi
if [ ! -f "$result" ] || [ "$(find "$part/out" -mindepth 1 -printf .)" != "${is_video:+.}" ]; then
    fail "a job must make exactly one file, beside its side files"
fi

# The output marks the job as done, so it goes last.
for n in $(seq "$nb_sides" -1 0); do
    if [ "$n" -eq 0 ]; then publish "$result" "$output"; else publish "$part/$n" "$(destination "$n")"; fi
    rm -f -- "$(destination "$n").failed" 2>/dev/null || :
done
rm -rf -- "${part%/*}/$tries".* "${part%/*}/.part.$name" 2>/dev/null || :
