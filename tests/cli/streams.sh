# shellcheck shell=sh
# What the command line tool makes of changing streams, commands and failures.

SMALL=testsrc2=s=64x48:d=0.2

# Two pictures of one size and format, then two of others.
make_changing_clip() {
    stock -f lavfi -i testsrc2=s=64x48 -frames:v 2 -pix_fmt rgb24 in%d.png
    stock -f lavfi -i testsrc2=s=50x70 -frames:v 2 -pix_fmt rgba -start_number 3 in%d.png
}

test_stream_changes_rebuild_the_graph() {
    make_changing_clip
    for filter in boxblur_cuda=3 boxblur_row_cuda framediff_cuda=output=mask dither_cuda=max_colors=4 \
        rgb2lab_cuda,lab2rgb_cuda=format=bgra split,deltae_cuda; do
        graph=format=bgra,hwupload,$filter,hwdownload,format=bgra
        checksums ff -i in%d.png -vf "$graph" -noautoscale >whole
        checksums ff -i in%d.png -vf "$graph" -frames:v 2 >parts
        checksums ff -start_number 3 -i in%d.png -vf "$graph" >>parts
        same whole parts
    done
}

# Three frames of 96x64 and then three of 48x32, in one stream.
make_shrinking_clip() {
    stock -f lavfi -i testsrc2=s=96x64 -frames:v 3 -pix_fmt rgb24 in%d.png
    stock -f lavfi -i testsrc2=s=48x32 -frames:v 3 -pix_fmt rgb24 -start_number 4 in%d.png
}

test_a_rebuild_loses_no_frame() {
    make_shrinking_clip
    for batch in 0 1 2 8; do
        checksums ff -i in%d.png -noautoscale \
            -vf "format=bgra,hwupload,dither_cuda=pico8:batch=$batch,boxblur_cuda,dither_cuda=cga:batch=$batch:format=pal8" >$batch
    done
    [ "$(wc -l <./1)" -eq 6 ]
    same 1 0
    same 1 2
    same 1 8
}

# random_runs SEED: makes in%d.png, four runs of 1 to 20 frames in sizes of their own, and prints the number of frames.
# Each frame is a shade of grey that tells its number, and every seventh has a pattern that makes it look like a cut.
random_runs() {
    rm -f in*.png
    awk -v seed="$1" 'BEGIN { srand(seed); for (i = 0; i < 4; i++) print 2 * int(4 + 20 * rand()) "x" 2 * int(4 + 20 * rand()), 1 + int(20 * rand()) }' | {
        total=0
        while read -r size count; do
            shade="if(mod(N+$total,7)+lt(Y,H/2),3*(N+$total),255*mod(X,2))"
            stock -lavfi "nullsrc=s=$size,format=gbrp,geq=r='$shade':g='$shade':b='$shade'" \
                -frames:v "$count" -pix_fmt rgb24 -start_number $((total + 1)) in%d.png
            total=$((total + count))
        done
        echo $total
    }
}

# Software output is scaled to the first size, and that scaler must pass on all that a filter lets go of at once.
test_every_frame_comes_out_once_and_in_order() {
    need_fixes 'a rebuilt graph'
    up=format=bgra,hwupload
    for seed in $(seq "${CHECK_SEED:-1}" $((${CHECK_SEED:-1} + 2))); do
        seq 0 $(($(random_runs "$seed") - 1)) >expected
        greys=$(seq 0 3 255 | awk '{ printf "|%02x%02x%02x", $1, $1, $1 }' | cut -c2-)
        while read -r graph; do
            echo "seed $seed: $graph" | cut -c1-120
            ff -i in%d.png -i in%d.png -lavfi "$graph,hwdownload,format=bgra,crop=2:2:0:0,scale=1:1:flags=neighbor,format=gbrp,extractplanes=g" \
                -fps_mode passthrough -f rawvideo out
            od -An -v -w1 -tu1 out | awk '{ print $1 / 3 }' >actual
            same expected actual
            ff -i in%d.png -i in%d.png -lavfi "$graph,hwdownload,format=bgra" -fps_mode passthrough -f framecrc - |
                awk -F, '!/^#/ { print $3 + 0 }' >actual
            same expected actual
        done <<END
[0]$up,dither_cuda=$greys
[0]$up,dither_cuda=$greys:batch=7,framediff_cuda=output=source,dither_cuda=$greys
[0]$up,framediff_cuda=output=source:transitions=1
[0]${up}[a];[1]${up}[b];[a][b]deltae_cuda=max_mean=0,dither_cuda=$greys
[0]${up}[a];[1]${up}[b];[a][b]framediff_cuda=ref=input:output=source
[0]$up,framediff_cuda=output=source[a];[1]format=bgra,lutrgb=0:0:0,hwupload[b];[a][b]redact_cuda=mask=1
[0]${up}[a];[1]trim=end_frame=1,${up}[b];[a][b]framediff_cuda=ref=model:empty_scene=1:output=source
END
    done
}

# The file has all of the first stream before the second, so each change arrives while earlier frames lack their partners.
test_held_frames_meet_a_late_second_input() {
    need_fixes 'a rebuilt graph'
    up=format=bgra,hwupload
    for seed in $(seq "${CHECK_SEED:-1}" $((${CHECK_SEED:-1} + 2))); do
        seq 0 $(($(random_runs "$seed") - 1)) >expected
        stock -i in%d.png -itsoffset 100 -i in%d.png -map 0 -map 1 -c copy -max_interleave_delta 0 late.mkv
        for holder in framediff_cuda=output=source dither_cuda=pico8:batch=7; do
            ff -threads 1 -i late.mkv -lavfi "[0:0]$up,${holder}[a];[0:1]setpts=PTS-100/TB,${up}[b];[a][b]redact_cuda=mask=1,hwdownload,format=bgra" \
                -fps_mode passthrough -f framecrc crc
            awk -F, '!/^#/ { print $3 + 0 }' crc >actual
            same expected actual
        done
    done
}

test_nvdec_changes_size_without_losing_a_frame() {
    need_gpu NVDEC
    need_fixes 'a rebuilt graph'
    for size in 320x240 640x144 256x320; do
        stock -lavfi testsrc2=s=$size:d=0.2 -c:v mpeg4 -f mpegts -
    done >sizes.ts
    for filter in dither_cuda framediff_cuda=output=source convert_cuda,dither_cuda; do
        equal "$(checksums ff -hwaccel cuda -hwaccel_output_format cuda -i sizes.ts -vf $filter,hwdownload,format=nv12 | wc -l)" 15
    done
}

test_commands_keep_their_time_across_a_batch() {
    for batch in 0 1; do
        checksums ff -lavfi "$SMALL,format=nv12,hwupload,sendcmd='0.1 boxblur_cuda lr 5',dither_cuda=cga:batch=$batch,
            boxblur_cuda=1,sendcmd='0.05 dither_cuda strength 0',hwdownload,format=nv12" >$batch
    done
    same 1 0
}

test_packed_bytes_are_never_scaled() {
    make_shrinking_clip
    refused 'the size cannot change' ff -i in%d.png -vf format=bgra,hwupload,dither_cuda=mono:pack=1 -f rawvideo out
    ff -i in%d.png -vf convert_cuda,dither_cuda=mono:pack=1 -f rawvideo out
    equal "$(wc -c <out)" $((6 * 96 * 64 / 8))
}

test_a_rebuild_keeps_counts_and_stats() {
    need_fixes "a rebuilt graph"
    make_shrinking_clip
    ff -v info -i in%d.png -i in%d.png -noautoscale -f null - -lavfi "
        [0:v]format=bgra,hwupload,framediff_cuda=output=source:stats_file=diff.log,boxblur_cuda=3:enable='eq(n,4)'[a];
        [1:v]format=bgra,hwupload[b];[a][b]deltae_cuda=stats_file=deltae.log" 2>log
    seq -f n:%g 6 >numbers
    for stats in diff.log deltae.log; do
        cut -d' ' -f1 $stats >actual
        same numbers actual
    done
    [ "$(grep -v 'max:0\(\.0*\)\?\( \|$\)' deltae.log | cut -d' ' -f1)" = n:5 ] || fail "$(cat deltae.log)"
    [ "$(grep 'DeltaE mean' log | grep -o 'frames:[0-9]*')" = frames:6 ] || fail "$(cat log)"
}

test_palette_input_across_a_rebuild() {
    make_shrinking_clip
    stock -i in1.png -vf palettegen -update 1 palette.png
    graph='[0:v]format=bgra,hwupload[v];[v][1:v]dither_cuda=palette=input:format=pal8'
    checksums ff -i in%d.png -i palette.png -lavfi "$graph" -noautoscale >whole
    checksums ff -i in%d.png -i palette.png -lavfi "$graph" -frames:v 3 >parts
    checksums ff -start_number 4 -i in%d.png -i palette.png -lavfi "$graph" >>parts
    same parts whole
}

test_a_rebuild_keeps_the_counted_colours() {
    stock -f lavfi -i color=red:s=96x64,format=rgb24 -frames:v 3 in%d.png
    stock -f lavfi -i color=blue:s=48x32,format=rgb24 -frames:v 3 -start_number 4 in%d.png
    ff -i in%d.png -vf format=bgra,hwupload,palettegen_cuda=reserve_transparent=0 -update 1 palette.png
    [ "$(colours palette.png | xargs)" = 'ff0000ff ffff0000' ] || fail "$(colours palette.png)"
}

# colours FILE: those that it shows.
colours() {
    stock -i "$1" -f rawvideo -pix_fmt bgra - | od -An -v -tx4 -w4 | sort -u
}

test_scaled_pal8_keeps_its_palette() {
    make_shrinking_clip
    graph='format=bgra,hwupload,dither_cuda=1d2b53|7e2553|008751|ffccaa:format=pal8'
    printf ' ff%s\n' 008751 1d2b53 7e2553 ffccaa >palette
    ff -i in%d.png -vf "$graph" changed.gif
    ff -i in1.png -vf "$graph" -s 50x30 sized.gif
    for gif in changed.gif sized.gif; do
        colours $gif >actual
        same palette actual
    done
    [ "$(checksums stock -i changed.gif | wc -l)" -eq 6 ]
    for n in 1 2 3 4; do stock -i in$n.png -pix_fmt rgba rgba$n.png; done
    refused 'changed from 96x64 to 48x32' ff -reinit_filter 0 -i rgba%d.png -vf "${graph#*,}" junk.gif
    refused -noautoscale ff -i in%d.png -vf "$graph" -noautoscale junk.gif
}

test_sendcmd_moves_a_region() {
    checksums ff -lavfi "$SMALL,format=nv12,hwupload,sendcmd='0.1 boxblur_cuda x 30;0.15 boxblur_cuda x nonsense',
        boxblur_cuda=4:x=2:w=20,hwdownload,format=nv12" >commanded
    checksums ff -lavfi "$SMALL,format=nv12,hwupload,boxblur_cuda=4:x='if(gt(t,0.1),30,2)':w=20,hwdownload,format=nv12" >expected
    same expected commanded
}

test_software_frames_are_refused_with_a_documented_message() {
    message='Impossible to convert between the formats supported by the filter'
    refused "$message" ff -f lavfi -i $SMALL -vf boxblur_cuda -f null -
    grep -qF "$message" "$ROOT/docs/errors.md"
}

test_a_failing_gpu_fails_the_command() {
    need_fixes "a failure in hwupload"
    on_gpu && skip "only the test driver can be made to fail"
    for call in cuStreamSynchronize:2 cuMemcpy2DAsync_v2:3 cuLaunchKernel:4 cuMemAlloc_v2:2 cuModuleLoadData:1; do
        HOSTCUDA_FAIL=$call refused 'reported by the test driver' \
            ff -lavfi "$SMALL,format=nv12,hwupload,boxblur_cuda,hwdownload,format=nv12" -f null -
    done
}

test_floats_are_uploaded_only_on_request() {
    need_fixes "uploading floats"
    for upload in hwupload hwupload_cuda; do
        ff -v verbose -lavfi "$SMALL,format=rgb48,$upload" -f null - 2>log
        grep -q 'fmt:rgb48le.* -> .*fmt:yuv444p16le' log || fail "$upload negotiates differently: $(grep fmt: log)"
    done
    checksums stock -lavfi "$SMALL,format=gbrpf32" >expected
    checksums ff -lavfi "$SMALL,format=gbrpf32,hwupload_cuda=float=1,boxblur_cuda=0,hwdownload,format=gbrpf32" >actual
    same expected actual
}

test_lab_frames_survive_storage() {
    checksums stock -lavfi "$SMALL,format=rgb24,format=bgra" >expected
    ff -lavfi "$SMALL,format=rgb24,format=bgra,hwupload,rgb2lab_cuda=white=d65,hwdownload,format=yuv444p16" -c:v ffv1 lab.mkv
    checksums ff -i lab.mkv -vf hwupload,lab2rgb_cuda=white=d65:format=bgra,hwdownload,format=bgra >actual
    same expected actual

    # Stored floats are the planes L, a and b, one after the other.
    ff -lavfi color=white:s=2x1:d=0.04,format=bgra,hwupload,rgb2lab_cuda=format=gbrpf32,hwdownload,format=gbrpf32 -f rawvideo lab.f32
    [ "$(od -An -v -f lab.f32 | xargs printf '%.2f ')" = '100.00 100.00 0.00 0.00 0.00 0.00 ' ] || fail "$(od -f lab.f32)"
}

test_palette_files_give_the_listed_palette() {
    printf 'GIMP Palette\r\n0 0 0 ink\r\n230 220 200 paper\r\n160 30 20\r\n' >panel.gpl
    checksums ff -lavfi "$SMALL,format=nv12,hwupload,dither_cuda=000000|e6dcc8|a01e14:format=pal8" >expected
    checksums ff -lavfi "$SMALL,format=nv12,hwupload,dither_cuda=palette_file=panel.gpl:format=pal8" >actual
    same expected actual
    echo '#000 #e6dcc8 #a01e14' |
        checksums ff -lavfi "$SMALL,format=nv12,hwupload,dither_cuda=palette_file=/dev/stdin:format=pal8" >actual
    same expected actual
    : >empty.hex
    refused 'empty.hex:1: the palette has no colours' ff -lavfi "$SMALL,hwupload,dither_cuda=palette_file=empty.hex" -f null -
}

test_gif_keeps_transparency() {
    source="$SMALL,format=bgra,geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a='255*gt(X,20+N)'"
    ff -lavfi "$source,hwupload,dither_cuda=max_colors=16:format=pal8" out.gif
    checksums stock -lavfi "$source,format=bgra,extractplanes=a" >expected
    checksums stock -i out.gif -vf format=bgra,extractplanes=a >actual
    same expected actual
}

# What an FFmpeg without the fixes tells its users to do.
test_the_cure_for_a_change_in_mid_stream() {
    make_shrinking_clip
    ff -reinit_filter 0 -i in%d.png -vf convert_cuda=format=nv12,dither_cuda,hwdownload,format=nv12 -fps_mode passthrough -f framecrc out
    equal "$(grep -c '^0,' out)" 6
}
