#!/bin/sh
# Usage: tests/system/cameras.sh FFMPEG FFPROBE
# tools/cameras/watch.sh against a real RTSP server on loopback, with the test driver. It runs in real time, for about three minutes.
# It needs mediamtx, which conda-forge has; Debian's ffmpeg, which plays the camera; and root, for a small file system.
set -eu

root=$PWD port=18554
FFMPEG=$(realpath "$1") ffprobe=$(realpath "$2")
export FFMPEG LD_LIBRARY_PATH="$root/build/hostcuda" PATH="$root/build/mediamtx/bin:$PATH"
command -v mediamtx >/dev/null || micromamba create -qy -p build/mediamtx -c conda-forge mediamtx
work=$(mktemp -d) server='' camera='' watcher=''
trap 'kill -KILL $server $camera $watcher 2>/dev/null || :; sleep 1; umount -l "$work/out" || :; rm -rf "$work"' EXIT
cd "$work"

fail() {
    cat log out/porch.jsonl >&2
    echo "FAIL $*" >&2
    exit 1
}

count() {
    grep -c "\"type\":\"$1\"" "${2:-out/porch.jsonl}" 2>/dev/null || :
}

# await TYPE [FILE]: one more such line.
await() {
    before=$(count "$@")
    for _ in $(seq 900); do
        [ "$(count "$@")" = "$before" ] || return 0
        sleep 0.05
    done
    fail "no $1 has come"
}

latest() {
    echo "out/$(sed -n 's/.*"file":"\(.*\)"}$/\1/p' out/porch.jsonl | tail -n 1)"
}

seconds_in() {
    "$ffprobe" -v error -select_streams "$2" -show_entries packet=pts_time -of csv=p=0 "$1" |
        awk -F, '$1 != "" { if (!n++) first = $1; last = $1 } END { print last - first }'
}

# holds WHAT CONDITION
holds() {
    awk "BEGIN { exit !($2) }" || fail "$1: $2"
    echo "PASS $1: $2"
}

serve() {
    mediamtx mediamtx.yml >server.log 2>&1 &
    server=$!
    until grep -qs 'RTSP.*\(listener\|started\)' server.log; do sleep 0.1; done
}

# film SIZE: someone crosses from 5 to 9 s of every 12. The sound is G.711, and a key frame comes every 4 s, as from a real camera.
film() {
    /usr/bin/ffmpeg -nostdin -v error -re -f lavfi -i "movie=$root/build/samples/coffee.png,scale=160:96,loop=-1:1,settb=1/5,setpts=N,fps=5[yard];
        color=blue:s=20x30:r=5[box];[yard][box]overlay=x='(mod(t,12)-5)*35':y=50:enable='between(mod(t,12),5,9)',scale=$1,format=yuv420p" \
        -re -f lavfi -i sine=r=8000 -c:v libx264 -tune zerolatency -crf 10 -g 20 -c:a pcm_mulaw \
        -f rtsp -rtsp_transport tcp "rtsp://owner:s3cret@127.0.0.1:$port/porch" 2>>camera.log &
    camera=$!
}

watch() {
    "$root/tools/cameras/watch.sh" "$@" -t 3 -p 2 -x "cat >>$work/alerts" porch "rtsp://owner:s3cret@127.0.0.1:$port/porch" out 2>>log &
    watcher=$!
}

# A whole event, whose files are looked at 3 s after its end.
check_event() {
    await motion_start
    await motion
    stem=$(latest) line=$(grep '"type":"motion"' out/porch.jsonl | tail -n 1)
    length=$(echo "$line" | sed 's/.*"duration":\([0-9.]*\).*/\1/')
    began=$(date -d "$(echo "$line" | sed 's/.*"wall_start":"\([^"]*\)".*/\1/')" +%s.%N)
    sleep "$(awk "BEGIN { print $began + $length + 2.7 - $(date +%s.%N) }")"
    cp "$stem.ts" video.ts
    holds "$1, the video is taken within 3 s of the end" "$(date +%s.%N) - $began - $length <= 3"
    holds "$1, it has the pre-roll" "$(seconds_in video.ts v) >= $length + 2"
    holds "$1, it has sound" "$(seconds_in video.ts a) >= $length + 2"
    "$FFMPEG" -v error -xerror -i "$stem.jpg" -f null - || fail "$1: the JPEG"
    "$FFMPEG" -v error -i video.ts -f null - || fail "$1: the video"
    grep -qF "${stem##*/}" alerts || fail "$1: no alert"
}

cat >mediamtx.yml <<END
rtspAddress: 127.0.0.1:$port
rtspTransports: [tcp]
rtmp: no
hls: no
webrtc: no
srt: no
authInternalUsers: [{user: owner, pass: s3cret, permissions: [{action: publish}, {action: read}]}]
paths: {porch: {}}
END
mkdir out
mount -t tmpfs -o size=20m tmpfs out
: >alerts
watch
sleep 1
serve
film 160:96
check_event 'through NVENC, from a server that came late'

kill $server
wait $server $camera || :
serve
film 160:96
check_event 'after a restart of the server'

kill -STOP $server
sleep 5
kill -CONT $server
kill $camera 2>/dev/null || :
wait $camera || :
film 128:128
check_event 'after a freeze, in another size'

await motion_start
began=$(date -d "$(tail -n 1 out/porch.jsonl | sed 's/.*"wall_start":"\([^"]*\)".*/\1/')" +%s.%N)
sleep 2
find out -type f ! -name "$(basename "$(latest)").ts" ! -name '*.jsonl' -exec md5sum {} + >sums
cp out/porch.jsonl lines
pkill -KILL -f "watch.sh.*127.0.0.1:$port" || :
holds 'SIGKILL loses at most 2 s' "$(seconds_in "$(latest).ts" v) >= $(date +%s.%N) - $began + 2 - 2"
watch -c
check_event 'by stream copy, after SIGKILL'

dd if=/dev/zero of=out/filler bs=4096 2>/dev/null || :
await motion_start alerts
await motion_start alerts
grep -q 'cannot write' log || fail 'the full disk was not logged'
rm out/filler
check_event 'after a full disk, during which alerts went on'

await motion_start
kill -TERM $watcher
wait $watcher || fail 'SIGTERM gave an error'
tail -n 1 out/porch.jsonl | grep -q '"type":"motion"' || fail 'SIGTERM did not end the event'
md5sum --quiet -c sums || fail 'an earlier file has changed'
head -c "$(wc -c <lines)" out/porch.jsonl | cmp - lines || fail 'an earlier line has changed'
if grep -v '^{"type":.*}$' out/porch.jsonl; then fail 'a line is not whole'; fi
grep -q '://\*\*\*@' log || fail 'no error had the URL'
if grep -r s3cret log out; then fail 'the password is out'; fi
echo 'PASS earlier files and lines are whole, and the password is in none'
