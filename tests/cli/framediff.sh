# shellcheck shell=sh
# framediff_cuda's jobs, on real clips and against the stock filters.

test_framediff_equals_tblend_and_dilation() {
    need_samples
    checksums stock -i "$SAMPLES/vtest.avi" -vf trim=end_frame=6,tblend=all_mode=difference,dilation,extractplanes=y >expected
    checksums ff -i "$SAMPLES/vtest.avi" \
        -vf trim=end_frame=6,hwupload,framediff_cuda,hwdownload,format=yuv420p,trim=start_frame=1,extractplanes=y >ours
    same expected ours
}

test_framediff_agrees_with_scdet() {
    need_samples
    ff -i "$SAMPLES/Megamind.avi" -an -vf 'scdet,hwupload,framediff_cuda=output=source:max_regions=0:dilate=0,metadata=print:file=all,
        metadata=select:key=lavfi.framediff_cuda.score:value=10:function=greater,metadata=print:file=cuts' -f null -
    for key in mafd score; do
        values "scd.$key" all >expected
        values "framediff_cuda.$key" all >ours
        same expected ours
    done
    values scd.time all >expected
    sed -n 's/.*pts_time://p' cuts >ours
    same expected ours
}

test_framediff_agrees_with_freezedetect() {
    need_samples
    for options in d=1 n=-40dB:d=0.5; do
        # One freeze from frame 10 to 30, and one that lasts to the end.
        ff -i "$SAMPLES/vtest.avi" -lavfi "trim=end_frame=50,scale=192:144,split,freezeframes=10:30:10,tpad=stop=15:stop_mode=clone,
            noise=c0s=1:c0f=t,freezedetect=$options:n=0.003,hwupload,framediff_cuda=$options:n=0.003,metadata=print:file=all" -f null -
        grep -E '^frame|freezedetect' all | sed 's/freezedetect/framediff_cuda/' >expected
        grep -E '^frame|framediff_cuda.freeze' all >ours
        same expected ours
        [ "$(grep -c freeze_start ours) $(grep -c freeze_end ours)" = '2 1' ] || fail "the planted freezes were not found"
    done
}

test_framediff_follows_walkers() {
    need_samples
    ff -i "$SAMPLES/vtest.avi" -vf 'trim=end_frame=150,scale=384:288,hwupload,
        framediff_cuda=ref=background:output=source:erode=1:dilate=3:min_area=100:ignore=384x40+0+0:stats_file=stats' -f null -
    # Once the first frame's walkers have faded: several boxes, each of a person or a group, none in the ignored strip.
    tail -n 30 stats | tr ' ' '\n' | sed -n 's/^regions://p' | awk -F '[|,]' '
        { if (NF < 8) exit 1; for (i = 1; i < NF; i += 4) if ($(i + 1) < 40 || $(i + 2) - $i > 110 || $(i + 3) - $(i + 1) > 110) exit 1 }
        END { if (NR != 30) exit 1 }' || fail "$(tail -n 30 stats)"
}

test_framediff_drops_duplicates_and_keeps_the_length() {
    need_samples
    stock -i "$SAMPLES/movie-hello.mp4" -an -vf scale=320:180,tpad=stop=20:stop_mode=clone -c:v ffv1 in.mkv
    ff -i in.mkv -vf hwupload,framediff_cuda=ref=held:drop=1:output=source,hwdownload,format=yuv420p -fps_mode vfr -c:v ffv1 out.mkv
    for name in in out; do
        "$LEAN/ffprobe" -v error -show_entries format=duration -of csv $name.mkv >$name.length
        stock -i $name.mkv -fps_mode passthrough -f framecrc $name.frames
    done
    same in.length out.length
    [ "$(wc -l <out.frames)" -lt $(($(wc -l <in.frames) / 2)) ] || fail "too few frames were dropped"
    if grep -vxFf in.frames out.frames; then fail "these frames changed their time or pixels"; fi
}

test_stats_files_keep_their_format() {
    ff -lavfi 'color=black:s=32x32:d=0.08,drawbox=4:6:8:10:white:t=fill:enable=n,format=yuv420p,hwupload,split[a][b];
        [b]framediff_cuda=output=source:stats_file=motion[c];[a][c]deltae_cuda=stats_file=colour' -f null -
    cat >expected <<END
n:1 time:0 changed:0.000000000 nb_regions:0 mafd:0.000 score:0.000
n:2 time:0.04 changed:0.117187500 x1:3 y1:5 x2:12 y2:16 nb_regions:1 regions:3,5,12,16 mafd:6.683 score:6.683 motion_start:0.04
n:1 time:0 mean:0.000000 max:0.000000 p95:0.000000
n:2 time:0.04 mean:0.000000 max:0.000000 p95:0.000000
END
    cat motion colour >actual
    same expected actual
}

test_a_mask_takes_the_range_that_overlay_cuda_needs() {
    clip=color=gray:s=64x32:d=0.08,drawbox=c=white:t=fill:enable=n,setparams=range=tv,format=yuv420p,hwupload
    levels() {
        ff -lavfi "$clip,$1,hwdownload,format=yuv420p" -f rawvideo - | od -An -v -tu1 -w1 | sort -nu | xargs
    }
    [ "$(levels framediff_cuda=output=mask)" = '0 128 255' ]
    [ "$(levels framediff_cuda=output=mask,format=color_ranges=tv)" = '16 128 235' ]
    # The test driver runs no stock kernel, but it gets as far as loading one.
    graph='split[a][b];[b]framediff_cuda=output=mask[m];[a][m]overlay_cuda'
    if on_gpu; then
        [ "$(levels "$graph")" = '16 128 235' ]
    else
        levels "$graph" 2>log
        if grep 'Impossible to convert' log; then fail "the ranges do not meet"; fi
    fi
}
