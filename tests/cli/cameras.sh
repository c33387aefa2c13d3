# shellcheck shell=sh
# framediff_cuda=live=1, and the watcher. tests/system/cameras.sh tries that against an RTSP server.

# types FILE
types() {
    sed 's/^{"type":"\([a-z_]*\)".*/\1/' "$1" | xargs
}

test_live_events_are_appended_as_they_happen() {
    yard
    printf '{"torn' >events
    for name in one 'Süd \\ "2"'; do
        TZ=XXX-5:30 ff -t 7 -i camera.mp4 \
            -vf "hwupload,framediff_cuda=ref=model:live=1:interval=1:events_file=events:name='$name':watch=160x20+0+0|40x96+0+0|120 96 160 96 160 0|60 50 110 50 85 96" \
            -f null -
    done
    sed 1d events >lines
    equal "$(head -n 1 events) $(types lines)" '{"torn motion_start motion_ongoing motion motion_start motion_ongoing motion'
    equal "$(grep -o '"zones":[][0-9,]*]' lines | head -n 3 | cut -d: -f2 | xargs)" '[4] [2,4] [2,4]'
    equal "$(grep -cE '"wall":"[0-9]{4}-[0-9-]{5}T[0-9:]{8}\.[0-9]{3}\+05:30"' lines)" 6
    equal "$(grep -o '"wall_start":"[^"]*"' lines | uniq | wc -l)" 2
    wall=$(date -d "$(sed -n '$s/.*"wall":"\([^"]*\)".*/\1/p' lines)" +%s)
    [ $((wall <= $(date +%s) && wall >= $(stat -c %Y camera.mp4))) = 1 ] || fail "the time of day is $wall"
    equal "$(sed -n '$s/.*"name"://p' lines)" '"Süd \\ \"2\""}'
    refused 'control characters' ff -lavfi "$SMALL,hwupload,framediff_cuda=name=$(printf 'a\033b')" -f null -
}

test_live_events_keep_whole_lines_on_a_full_disk() {
    blinking="color=s=16x16:d=4,drawbox=c=white:t=fill:enable='mod(n,10)',hwupload"
    # shellcheck disable=SC2016 # for the inner shell
    refused 'Cannot write the events file' sh -c 'trap "" XFSZ; ulimit -f 2; exec "$@"' - "$FFMPEG" -v error -init_hw_device cuda \
        -lavfi "$blinking,framediff_cuda=live=1:gap=0:events_file=events" -f null -
    equal "$(tail -c 2 events)" '}'
}

# The file ends, so the watcher connects to it again.
test_watcher_keeps_each_event() {
    yard
    ff -ss 2 -t 4.5 -i camera.mp4 -f lavfi -i sine=d=4.5 -vf fps=5 -c:v h264_nvenc -g 5 -c:a aac porch.ts
    for mode in -c -g0; do
        rm -rf out
        : >alerts
        # shellcheck disable=SC2016 # for the hook's shell
        "$ROOT/tools/cameras/watch.sh" $mode -t 60 -x 'cat >>alerts && test -s "$EVENT_JPEG"' porch porch.ts out 2>log &
        until [ "$(grep -cs '"type":"motion",' out/porch.jsonl)" = 2 ]; do
            kill -0 $! || fail "$(cat log)"
            sleep 0.2
        done
        kill $!
        wait $!
        equal "$(types alerts)$(grep 'failed\|cannot' log)" 'motion_start motion_start'
        equal "$(for file in out/*.jpg; do probe stream=width "$file"; done | xargs)" '160 160'
        for file in out/*.ts; do
            [ "$(frames_in "$file" | cut -d' ' -f1)" -ge 15 ] || fail "$file has $(frames_in "$file") frames"
            stock -i "$file" -map 0:a -map 0:v -f null -
        done
    done
}

# This ffmpeg writes the end of an event's video as it exits, while the watcher's copy is behind.
test_watcher_stops_with_whole_videos() {
    cat >camera <<'END'
#!/bin/sh
mkdir once 2>/dev/null || exec sleep 600
for last; do ring=${last%/*}; done
echo start >"$ring/0.ts" && echo still >"$ring/1.jpg"
echo '{"type":"motion_start","wall_start":"2020-01-01T00:00:00Z"}'
until grep -qs start out/*.ts; do sleep 0.01; done
echo middle >"$ring/1.ts" && echo end >"$ring/2.ts"
echo '{"type":"motion","start":0}'
END
    # Ubuntu 24.04's cp warns of -n, which must not get into the log.
    cat >./cp <<'END'
#!/bin/sh
[ "$1" != -n ] || echo 'cp: warning: -n is not portable' >&2
command -p cp "$@"
END
    chmod +x camera cp
    mkfifo log
    PATH=$PWD:$PATH FFMPEG=./camera "$ROOT/tools/cameras/watch.sh" porch porch.ts out 2>log &
    {
        read -r first
        kill $!
        wait $!
        equal "$first$(cat)" 'porch: ffmpeg has ended with status 0; connecting again in 1 s'
        equal "$(cat out/*.ts out/*.jpg | xargs)" 'start middle end still'
    } <log
}
