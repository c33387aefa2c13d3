#!/bin/sh
# Usage: tests/bench/cameras.sh KIT COUNT...
# Runs so many watchers on one GPU, each on 1080p H.264 at 15 frames/s, and tells whether they keep up and what they hold.
# A COUNT of 0 instead runs one small camera for a million frames, and prints its memory on the way.
set -eu

kit=$(realpath "$1")
shift
export FFMPEG="$kit/ffmpeg"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

gpu_memory() {
    nvidia-smi --query-gpu=memory.used --format=csv,noheader,nounits | head -n 1
}

# Shared pages count in part.
host_memory() {
    for pid; do cat "/proc/$pid/smaps_rollup"; done 2>/dev/null | awk '/^Pss:/ { sum += $2 } END { printf "%.1f", sum / 1024 }'
}

million_frames() {
    "$FFMPEG" -nostdin -v error -init_hw_device cuda -lavfi "color=gray:s=128x72:r=15:d=8[yard];color=blue:s=16x24:r=15[box];
        [yard][box]overlay=x=t*30:y=30:shortest=1,format=nv12,hwupload,loop=-1:120,
        framediff_cuda=ref=model:output=source:cut_ratio=0:live=1:name=long:pre_roll=1:events_file=$work/events,trim=end=66667" \
        -f null - &
    while sleep 20 && kill -0 $! 2>/dev/null; do
        echo "at frame $(sed -n '$s/.*"start":\([0-9]*\).*/\1/p' "$work/events" | awk '{ print $1 * 15 }'): $(host_memory $!) MB on the host, $(gpu_memory) MB on the GPU"
    done
    wait $!
    tail -n 1 "$work/events"
}

# A line's lateness is how much more the clock has advanced than the stream, since that camera's line of ten seconds before.
watch_cameras() {
    idle=$(gpu_memory) watchers=''
    for n in $(seq "$1"); do
        tools/cameras/watch.sh -c -o interval=1 "c$n" "$work/camera.ts" "$work/$1" 2>>"$work/log" &
        watchers="$watchers $!"
    done
    sleep $((22 + $1 / 3))
    # shellcheck disable=SC2046 # a list of numbers
    host=$(host_memory $(pgrep -f "$work/camera.ts")) gpu=$(($(gpu_memory) - idle))
    load=$(nvidia-smi --query-gpu=utilization.gpu,utilization.decoder --format=csv,noheader | head -n 1)
    for file in "$work/$1"/*.jsonl; do
        sed -n 's/^{"type":"motion_.*"time":\([0-9.]*\).*"wall":"[^T]*T\([0-9]*\):\([0-9]*\):\([0-9.]*\).*/\1 \2 \3 \4/p' "$file" | tail -n 11 |
            awk '{ wall = $2 * 3600 + $3 * 60 + $4 } NR == 1 { time = $1; first = wall } END { print (NR > 1 ? 15 * ($1 - time) / (wall - first) : 0) }'
    done | sort -n | awk -v n="$1" -v host="$host" -v gpu="$gpu" -v load="$load" 'NR == 1 { least = $1 }
        END { printf "%d cameras, %d heard from: the slowest does %.1f frames/s; %.0f MB on the GPU and %.0f MB on the host for each; GPU and NVDEC busy: %s\n", n, NR, least, gpu / n, host / n, load }'
    # shellcheck disable=SC2086 # a list of numbers
    kill $watchers
    wait
    rm -rf "${work:?}/$1"
}

"$FFMPEG" -nostdin -v error -i "$kit/samples/VID_20191220_170832.mp4" -an -c copy -f h264 - |
    tee "$work/once.h264" >/dev/null
for _ in $(seq 60); do cat "$work/once.h264"; done | "$FFMPEG" -v error -r 15 -f h264 -i - -c copy -bsf:v setts=ts=N/15/TB "$work/camera.ts"
for count; do
    if [ "$count" -eq 0 ]; then million_frames; else watch_cameras "$count"; fi
done
