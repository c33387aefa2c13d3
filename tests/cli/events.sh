# shellcheck shell=sh
# framediff_cuda's events and recordings, by the manual's commands.

MOTION=docs/filters/framediff_cuda.md

# A yard of 160x96, 14 s long at 10 frames/s. A box crosses it from 3 to 5 s, and from 10 to 11 s.
yard() {
    need_samples
    stock -i "$SAMPLES/coffee.png" -lavfi "scale=160:96,setsar=1,format=yuv420p,loop=139:1,settb=1/10,setpts=N,fps=10,noise=c0s=3:c0f=t[yard];
        color=blue:s=24x24:r=10[box];[yard][box]overlay=x='mod(t,3.5)*24':y=60:shortest=1:enable='between(t,2.99,4.99)+between(t,9.99,10.99)'" \
        -c:v mpeg4 -q:v 1 camera.mp4
}

# spans TYPE FILE: the start and end of each such event.
spans() {
    sed -n "s/^{\"type\":\"$1\",\"start\":\([0-9.]*\),\"end\":\([0-9.]*\),.*}\$/\1 \2/p" "$2" | xargs -r printf '%g\n' | xargs
}

watch_yard() {
    ff -i camera.mp4 -vf "$1hwupload,framediff_cuda=ref=model:events_file=events:$2" -f null -
    spans motion events
}

test_events_recipe_logs_each_visit() {
    yard
    manual $MOTION events.jsonl
    equal "$(spans motion events.jsonl)" '3 5 10 11'
    sed -n 's/.*"y1":\([0-9]*\).*"y2":\([0-9]*\)}}/\1 \2/p' events.jsonl | awk '$1 < 57 || $1 > 62 || $2 < 81 || $2 > 86 { exit 1 }'
}

test_events_recipe_with_the_empty_scene() {
    yard
    stock -i camera.mp4 -frames:v 1 empty.png
    stock -ss 4 -i camera.mp4 -c:v mpeg4 -q:v 1 -g 1 late.mp4
    mv late.mp4 camera.mp4
    manual $MOTION empty_scene
    equal "$(spans motion all.jsonl)" '0 1 6 7'
}

test_events_join_and_have_a_least_duration() {
    yard
    equal "$(watch_yard '' gap=6)" '3 11'
    equal "$(watch_yard '' min_duration=1.5)" '3 5'
    equal "$(watch_yard trim=end=4, stats_file=stats)" '3 4'
    equal "$(watch_yard '' min_area=2000)" ''
    watch_yard '' stats_file=stats
    equal "$(grep -o 'motion_[a-z]*:[0-9.]*' stats | xargs)" \
        'motion_start:3 motion_duration:2 motion_end:5 motion_start:10 motion_duration:1 motion_end:11'
}

test_events_heed_zones() {
    yard
    equal "$(watch_yard '' 'ignore=0 50 160 50 160 96 0 96')" ''
    equal "$(watch_yard '' 'watch=0 0 160 0 0 55')" ''
    equal "$(watch_yard '' 'watch=160x46+0+50:ignore=10x10+0+0')" '3 5 10 11'
    manual $MOTION watch=
    equal "$(spans motion drive.jsonl)" ''
}

test_events_warn_of_zones_that_miss() {
    narrowing
    stock -lavfi color=s=32x16:d=0.2 -c:v ffv1 plain.mkv
    stock -display_rotation 90 -i plain.mkv -c copy turned.mkv
    warns 'zones for the upright picture' -noautorotate -i turned.mkv -vf hwupload,framediff_cuda=watch=8x8+0+0
    warns '' -noautorotate -i turned.mkv -vf convert_cuda,framediff_cuda=watch=8x8+0+0
    warns '' -noautorotate -i turned.mkv -vf hwupload,framediff_cuda
    warns 'zones in pixels' -i narrowing%d.png -vf format=bgra,hwupload,framediff_cuda=ignore=8x8+0+0,convert_cuda
    warns '' -i narrowing%d.png -vf 'format=bgra,hwupload,framediff_cuda=ignore=0 0 50% 0 0 50%,convert_cuda'
}

test_events_close_gaps_across_a_change_of_size() {
    blink="d=0.8,drawbox=c=white:t=fill:enable='between(n,5,9)*mod(n,2)'"
    stock -lavfi "color=s=64x32:$blink" blink%d.png
    stock -lavfi "color=s=128x64:$blink" -start_number 21 blink%d.png
    # Frames 6 to 11 of each part change, and the first of each is kept.
    times_after() {
        ff -start_number "${3:-1}" -i blink%d.png -vf "convert_cuda=format=yuv420p,framediff_cuda=output=source:close_gaps=1$1,hwdownload,format=yuv420p$2" \
            -fps_mode passthrough -f framecrc - | awk -F, '!/^#/ { print $3 + 0 }' | xargs
    }
    equal "$(times_after '' '')" "$(seq 0 13 | xargs)"
    equal "$(times_after '' ,fps=25 21)" "$(seq 0 6 | xargs)"
    ff -start_number 21 -i blink%d.png -lavfi 'convert_cuda=format=yuv420p,split[a][b];[b]trim=end_frame=1[still];
        [a][still]framediff_cuda=ref=input:output=source:close_gaps=1,hwdownload,format=yuv420p,fps=25' -f framecrc paired
    equal "$(grep -c '^0,' paired)" 3 # the white frames
    ff -start_number 21 -i blink%d.png -lavfi 'convert_cuda=format=yuv420p,split[a][b];[b]trim=end_frame=15,hwdownload,format=yuv420p,lutyuv=y=16,hwupload[black];
        [a][black]framediff_cuda=ref=input:output=source:close_gaps=1:shortest=1,hwdownload,format=yuv420p,fps=25' -f framecrc paired
    equal "$(grep -c '^0,' paired)" 3
    equal "$(times_after ":enable='lt(n,15)'" '')" "$(seq 0 31 | xargs)"
}

test_events_recipes_record_only_the_motion() {
    yard
    manual $MOTION event-%03d
    equal "$(for file in event-*; do frames_in "$file"; done | xargs)" '50 40'
    manual $MOTION digest.mp4
    equal "$(frames_in digest.mp4) $(probe packet=pts_time digest.mp4 | xargs -n 1 | sort -n | tail -n 1)" '90 8.900000'
}

test_recorded_frames_are_the_cameras_own() {
    yard
    checksums stock -i camera.mp4 -vf "select='between(t,1.99,5.41)+between(t,8.99,11.41)'" >expected
    checksums ff -i camera.mp4 -vf hwupload,framediff_cuda=ref=model:output=source:pre_roll=1:post_roll=0.5,hwdownload,format=yuv420p >ours
    same expected ours
}

test_drop_heeds_min_area() {
    clip="color=black:s=64x64:d=0.4,drawbox=4:4:4:4:white:t=fill:enable='mod(n,2)',format=yuv420p,hwupload"
    for area in 16:10 17:2; do
        checksums ff -lavfi "$clip,framediff_cuda=drop=1:dilate=0:min_area=${area%:*},hwdownload,format=yuv420p" >kept
        equal "$(wc -l <kept)" "${area#*:}"
    done
}

test_freeze_recipe_logs_each_freeze() {
    need_samples
    stock -i "$SAMPLES/vtest.avi" -lavfi 'trim=end_frame=70,scale=192:144,split[a][b];[a][b]freezeframes=10:24:10,split[c][d];
        [c][d]freezeframes=35:54:35,tpad=stop=15:stop_mode=clone' -c:v mpeg4 -q:v 1 -g 1 in.mp4
    manual $MOTION freezes.jsonl
    equal "$(spans freeze freezes.jsonl)" '1 2.5 3.5 5.5 6.9 8.5'
}

test_last_frame_has_a_duration_without_a_frame_rate() {
    strip=setpts=PTS:strip_fps=1
    ! is_ffmpeg_7 || strip=setpts=PTS
    ff -lavfi "color=s=64x48:d=1,$strip,hwupload,framediff_cuda=d=0.5:events_file=events.jsonl" -f null -
    equal "$(spans freeze events.jsonl)" '0 1'
}

test_motion_bench_scores_labelled_clips() {
    need_samples
    mkdir kit clips
    ln -s "$FFMPEG" kit/ffmpeg
    cc -O2 -o kit/motion-score "$ROOT/tests/motion/score.c"
    stock -i "$SAMPLES/coffee.png" -lavfi "scale=160:96,setsar=1,format=yuv420p,loop=29:1,settb=1/10,setpts=N,fps=10[yard];
        color=blue:s=24x24:r=10[box];[yard][box]overlay=x=t*30:y=60:shortest=1:enable='gte(t,1)'" -c:v mpeg4 -q:v 1 clips/right.mp4
    cp clips/right.mp4 clips/wrong.mp4
    stock -lavfi "color=s=160x96:r=10:d=3[yard];color=white:s=24x24:r=10[box];[yard][box]overlay=x=t*30:y=60:shortest=1:enable='gte(t,1)',
        scale=out_range=pc,format=gray" -c:v ffv1 clips/right.truth.mkv
    stock -lavfi color=s=160x96:r=10:d=3,scale=out_range=pc,format=gray -c:v ffv1 clips/wrong.truth.mkv
    "$ROOT/tests/motion/bench.sh" kit clips | tee table
    grep -E '^. right .* 0\.9[0-9]* . 1 . 0 .$' table
    grep -E '^. wrong .* 0\.000 . 1 . 1 .$' table
}
