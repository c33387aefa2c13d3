# shellcheck shell=sh
# What only a real GPU can show: NVDEC, sharing a card, and the sanitizers.

nvdec() {
    "$FFMPEG" -nostdin -y -v error -hwaccel cuda -hwaccel_output_format cuda "$@"
}

# check_decoder FILE FORMAT OPTION...
# Decoding is exact, so each filter must give what it gives on frames decoded in software.
check_decoder() {
    need_gpu NVDEC
    need_samples
    file=$SAMPLES/$1
    format=$2
    shift 2
    graph="setparams=colorspace=bt709:range=tv:color_trc=bt709:color_primaries=bt709:chroma_location=left,split=7[a][b][c][d][e][f][g];
        [a]boxblur_row_cuda=9,hwdownload,format=$format;
        [b]framediff_cuda=ref=held:output=overlay,hwdownload,format=$format;
        [c]rgb2lab_cuda,hwdownload,format=yuv444p16;
        [d]dither_cuda=format=pal8;
        [e]palettegen_cuda;
        [f]boxblur_cuda,framediff_cuda,rgb2lab_cuda,lab2rgb_cuda=format=p010,dither_cuda=depth=8[h];
        [h][g]deltae_cuda=output=heatmap,hwdownload,format=bgr0"
    ff -i "$file" -an -lavfi "format=$format,hwupload,$graph" -fps_mode passthrough -f framecrc software
    nvdec "$@" -i "$file" -an -lavfi "$graph" -fps_mode passthrough -f framecrc hardware
    for name in software hardware; do
        sed -n 's/^\([0-9]\),.*, 0x/\1 /p' $name | sort -s -k1,1 >$name.sums
    done
    same software.sums hardware.sums
}

test_nvdec_h264() {
    check_decoder VID_20191220_170832.mp4 nv12
}

test_nvdec_unsafe_output() {
    check_decoder VID_20191220_170832.mp4 nv12 -hwaccel_flags +unsafe_output
}

test_nvdec_hevc_10_bit() {
    check_decoder main10.hevc p010
}

test_nvdec_hevc_444() {
    check_decoder 444.hevc yuv444p
}

test_nvdec_h264_cuvid() {
    check_decoder VID_20191220_170832.mp4 nv12 -c:v h264_cuvid
}

test_nvdec_hevc_cuvid() {
    check_decoder main10.hevc p010 -c:v hevc_cuvid
}

# A batch reads the decoder's own frames on another stream, while that decoder and others go on.
test_nvdec_frames_outlast_the_work_of_a_batch() {
    need_gpu NVDEC
    need_samples
    ff -stream_loop 4 -i "$SAMPLES/VID_20191220_170832.mp4" -an -c copy in.mp4
    for batch in 1 16; do
        set --
        for flags in +unsafe_output -unsafe_output +unsafe_output -unsafe_output; do
            set -- "$@" -hwaccel cuda -hwaccel_output_format cuda -hwaccel_flags $flags -i in.mp4
        done
        for use in 0:mask 1:mask 2:source 3:source; do
            set -- "$@" -map "${use%:*}:v" -vf "framediff_cuda=ref=model:output=${use#*:}:batch=$batch:stats_file=${use%:*}-$batch.txt" -f null -
        done
        ff "$@"
    done
    [ "$(wc -l <0-1.txt)" -ge 205 ] || fail "$(wc -l <0-1.txt) lines"
    for n in 0 1 2 3; do same $n-1.txt $n-16.txt; done
}

test_vertical_video_on_its_own_blur() {
    need_gpu overlay_cuda
    stock -f lavfi -i color=0x808080:s=1080x1920:d=0.04 -c:v mpeg4 -q:v 1 vertical.mp4
    manual docs/filters/boxblur_cuda.md vertical.mp4
    stock -i wide.mp4 -map_metadata -1 -pix_fmt yuv420p out.y4m
    head -n 1 out.y4m | grep -q 'W1920 H1080 .* A1:1' || fail "$(head -n 1 out.y4m)"
    # The source is grey (126, 128, 128), give or take the scaler's rounding; a green line or a gap is not.
    [ "$(tail -c 3110400 out.y4m | tr -d '\174-\201' | wc -c)" -eq 0 ] || fail "some samples are not grey"
}

test_sixteen_processes_share_the_card() {
    need_gpu 'sharing a card'
    need_samples
    graph='split=3[a][b][c];[a]dither_cuda=format=pal8;[b]dither_cuda=pico8:dither=sierra3:format=pal8;
        [c]boxblur_cuda=20,framediff_cuda=ref=background:output=overlay,rgb2lab_cuda,lab2rgb_cuda,dither_cuda=cga:dither=knoll:format=pal8'
    nvdec -i "$SAMPLES/VID_20191220_170832.mp4" -an -lavfi "$graph" -f framecrc alone
    jobs=
    for n in $(seq 16); do
        nvdec -i "$SAMPLES/VID_20191220_170832.mp4" -an -lavfi "$graph" -f framecrc "shared$n" &
        jobs="$jobs $!"
    done
    for job in $jobs; do wait "$job"; done
    for n in $(seq 16); do same alone "shared$n"; done
}

sanitize() {
    need_gpu compute-sanitizer
    need compute-sanitizer
    cd "$ROOT" || exit
    compute-sanitizer --error-exitcode 1 --tool "$@" "$CHECK" every_kernel
}

test_sanitizer_memcheck() {
    sanitize memcheck
}

test_sanitizer_racecheck() {
    sanitize racecheck
}

test_sanitizer_synccheck() {
    sanitize synccheck
}

# FFmpeg's downloads take unwritten row padding along, so only kernels are checked.
test_sanitizer_initcheck() {
    sanitize initcheck --check-api-memory-access no
}
