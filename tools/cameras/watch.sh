#!/bin/sh
# Watches one camera for as long as it is left to. docs/cameras.md describes it.
#
# ffmpeg writes the stream into a ring of short MPEG-TS pieces in memory, and its events into a pipe. An event's video
# is those pieces one after the other, copied while they grow. So it plays at any moment, and needs no closing.
set -eu

usage() {
    cat >&2 <<END
Usage: watch.sh [OPTION...] NAME URL FOLDER

  -c          record by stream copy, without NVENC
  -o OPTIONS  more options for framediff_cuda, such as 'min_area=400:watch=0 50% 100% 50% 100% 100%'
  -p SECONDS  the pre-roll, in whole seconds (3)
  -t SECONDS  the silence after which it connects again (10)
  -x COMMAND  a shell command to run as each event starts, with the line on its standard input
  -g GPU      the GPU's number (0)

NAME has letters, digits, '_' and '-'. FFMPEG names the program.
END
    exit 2
}

copies='' options='' pre_roll=3 patience=10 hook='' gpu=0
while getopts co:p:t:x:g: option; do
    case $option in
    c) copies=1 ;;
    o) options=:$OPTARG ;;
    p) pre_roll=$OPTARG ;;
    t) patience=$OPTARG ;;
    x) hook=$OPTARG ;;
    g) gpu=$OPTARG ;;
    *) usage ;;
    esac
done
shift $((OPTIND - 1))
[ $# -eq 3 ] || usage
name=$1 url=$2 folder=$3
case $name in '' | *[!A-Za-z0-9_-]*) usage ;; esac
for number in "$pre_roll" "$patience" "$gpu"; do
    case $number in '' | 0?* | *[!0-9]*) usage ;; esac
done
[ "$patience" -gt 0 ] || usage

say() {
    printf '%s: %s\n' "$name" "$*" >&2
}

is_alive() {
    kill -0 "$1" 2>/dev/null && ! grep -qs '^State:.*Z' "/proc/$1/status"
}

# ffmpeg repeats the URL in its errors.
hide_secrets() {
    sed -uE "s|://.*@|://***@|; s/(pass[a-z]*|pwd|token|key)=[^& ]*/\1=***/Ig; s/^/$name: /" >&2
}

# run_ffmpeg INPUT_OPTION...: becomes ffmpeg.
run_ffmpeg() {
    exec setpriv --pdeathsig KILL "${FFMPEG:-ffmpeg}" -nostdin -v warning -init_hw_device "cuda:$gpu" "$@" \
        -map '0:a:0?' -c:a aac -map_metadata -1 -fps_mode:v passthrough -f segment -segment_time 1 -individual_header_trailer 0 \
        -segment_format mpegts -segment_format_options flush_packets=1 -max_interleave_delta 500000 "$ring/%d.ts" \
        -map '[still]' -fps_mode passthrough -threads 1 -q:v 3 -f image2 -atomic_writing 1 "$ring/%d.jpg"
}

connect() {
    set -- -hwaccel cuda -hwaccel_output_format cuda -i "$url"
    case $url in
    rtsp://* | rtsps://*) set -- -rtsp_transport tcp -timeout "${patience}000000" "$@" ;;
    *://*) set -- -rw_timeout "${patience}000000" "$@" ;;
    *) set -- -re "$@" ;; # a file stands in for a camera
    esac
    still="framediff_cuda=$detector,metadata=select:lavfi.framediff_cuda.motion_start,$to_jpeg"
    if [ -n "$copies" ]; then
        run_ffmpeg "$@" -filter_complex "[0:v:0]convert_cuda,${still}[still]" -map 0:v:0 -c:v copy
    fi
    run_ffmpeg "$@" -filter_complex "[0:v:0]convert_cuda=format=nv12,split[video][watched];[watched]${still}[still]" \
        -map '[video]' -c:v h264_nvenc -bf 0 -delay 0 -forced-idr 1 -force_key_frames 'expr:gte(t,n_forced)'
}

# pieces FIND_TEST...: their numbers, in order.
pieces() {
    find "$ring" -name '*.ts' "$@" -printf '%f\n' 2>/dev/null | sed 's/.ts$//' | sort -n
}

# keep_ring FFMPEG_PID: removes old pieces, and stops an ffmpeg whose video has stalled though its connection lives.
keep_ring() {
    newest='' idle=0
    while sleep 1 && is_alive "$1"; do
        latest=$(pieces | tail -n 1)
        if [ "$latest" = "$newest" ]; then idle=$((idle + 1)); else idle=0 newest=$latest; fi
        find "$ring" -name '*.ts' ! -name "$newest.ts" ! -newermt "-$((pre_roll + 30)) seconds" -delete 2>/dev/null || :
        if [ $idle -ge $((3 * patience)) ]; then
            say "no key frame has come for $idle s"
            kill -KILL "$1"
        fi
    done
    is_alive $$ || { sleep 2 && rm -rf "$work"; }
}

# record FILE PIECE MARK FFMPEG_PID: copies from that piece on, until ffmpeg ends, or for a second after the file MARK
# appears, since the muxer is behind the detector.
record() {
    piece=$2 quarters=0
    exec 3<"$ring/$piece.ts"
    while :; do
        is_last=''
        if [ $quarters -gt 4 ] || ! is_alive "$4"; then is_last=1; fi
        has_next=$(pieces -name $((piece + 1)).ts)
        cat <&3 >>"$1" || { say "cannot write $1" && return; }
        if [ -n "$has_next" ]; then
            piece=$((piece + 1))
            exec 3<"$ring/$piece.ts"
        elif [ -n "$is_last" ]; then
            return
        else
            sleep 0.25
            if [ $quarters -gt 0 ] || [ -e "$3" ]; then quarters=$((quarters + 1)); fi
        fi
    done
}

# alert NUMBER STEM LINE: keeps the picture, and then starts the user's command, for which nothing waits.
alert() {
    for _ in $(seq 40); do [ -e "$ring/$1.jpg" ] || sleep 0.05; done
    if ! { cp "$ring/$1.jpg" "$2.jpg.part" && mv -n "$2.jpg.part" "$2.jpg"; }; then
        say "cannot write $2.jpg"
        rm -f "$2.jpg.part"
    fi
    rm -f "$ring/$1.jpg"
    [ -z "$hook" ] || printf '%s\n' "$3" | EVENT_JPEG=$2.jpg EVENT_VIDEO=$2.ts sh -c "$hook" || say "the command of -x failed" &
}

# Finds a stem that no file has, and claims it.
claim_stem() {
    stem=$folder/$name-$(date -d "@$1" +%Y%m%d-%H%M%S) tries=1
    first=$stem
    while [ -e "$stem.ts" ] || [ -e "$stem.jpg" ]; do stem=$first-$((tries += 1)); done
    (set -C && : >"$stem.ts") || say "cannot write $stem.ts"
}

# A full disk may take a part of the line, which is then taken back.
log_line() {
    size=$(stat -c %s "$events" 2>/dev/null || echo 0)
    printf '%s\n' "$1" >>"$events" && return
    say "cannot write $events; this line is lost: $1"
    truncate -c -s "$size" "$events" || :
}

# Reads ffmpeg's events until it ends, and returns once their files are whole. Those of motion gain the files' name.
follow_events() {
    count=0 stem=''
    while IFS= read -r line; do
        case $line in '{"type":"motion_start"'*)
            wall=${line#*'"wall_start":"'}
            began=$(date -d "${wall%%\"*}" +%s)
            count=$((count + 1))
            claim_stem "$began"
            ;;
        esac
        case $line in '{"type":"motion'*) line="${line%\}},\"file\":\"${stem##*/}\"}" ;; esac
        log_line "$line"
        case $line in
        '{"type":"motion_start"'*)
            piece=$(pieces -newermt "@$((began - pre_roll))" | head -n 1)
            record "$stem.ts" "${piece:-$(pieces | tail -n 1)}" "$ring/$count.over" "$ffmpeg" </dev/null &
            alert $count "$stem" "$line" </dev/null &
            ;;
        '{"type":"motion",'*)
            rm -f "$ring/$((count - 9)).over"
            touch "$ring/$count.over" || :
            jobs >/dev/null # the shell forgets the jobs that are done
            ;;
        esac
    done
    wait
}

detector=ref=model:output=source:cut_ratio=0:live=1:name=$name:events_file=-$options
to_jpeg=convert_cuda=format=yuv420p:matrix=bt470bg:range=pc,hwdownload,format=yuv420p
mkdir -p -- "$folder"
folder=$(realpath -- "$folder")
events=$folder/$name.jsonl
[ -z "$(tail -c 1 "$events" 2>/dev/null)" ] || log_line ''
work=$(mktemp -d "${RUNTIME_DIRECTORY:-/dev/shm}/camera-$name.XXXXXX") ffmpeg='' reader='' pause=1 round=0
trap 'rm -rf "$work"' EXIT
# On these, ffmpeg ends the event that is going on.
trap 'trap "" HUP INT TERM; stop' HUP INT TERM

stop() {
    if [ -n "$ffmpeg" ] && kill -TERM "$ffmpeg" 2>/dev/null; then
        (sleep 3 && kill -KILL "$ffmpeg") 2>/dev/null &
    fi
    if [ -n "$reader" ]; then
        wait "$reader" || :
        sleep 1 # for a command of -x that has just begun
    fi
    exit 0
}

while :; do
    rm -rf "${work:?}/$((round - 1))"
    ring=$work/$((round += 1)) connected=$(date +%s)
    mkdir "$ring"
    mkfifo "$ring/events" "$ring/log"
    (trap '' HUP INT TERM && hide_secrets <"$ring/log") &
    connect >"$ring/events" 2>"$ring/log" &
    ffmpeg=$!
    (trap '' HUP INT TERM && follow_events <"$ring/events") &
    reader=$!
    keep_ring $ffmpeg &
    wait $ffmpeg && status=0 || status=$?
    ffmpeg=''
    wait $reader || :
    reader=''
    # A camera that stays away is tried less and less often, but at least every 8 s.
    if [ $(($(date +%s) - connected)) -gt $((2 * patience)) ]; then pause=1; fi
    say "ffmpeg has ended with status $status; connecting again in $pause s"
    sleep $pause &
    wait $!
    pause=$((pause < 8 ? 2 * pause : 8))
done
