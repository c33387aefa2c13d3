# shellcheck shell=sh
# Frames into FFmpeg's NVENC code: through a real encoder where there is one, else through tests/nvenc.

# Real encoders take no tiny pictures.
ENCODABLE=testsrc2=s=162x146:d=0.24

# check_encode ENCODER FORMAT FILTERS COMMAND...: the encoder gets the picture that hwdownload does.
check_encode() {
    encoder=$1 format=$2 graph=$3
    shift 3
    case $format in p010le) planar=yuv420p10 ;; nv12) planar=yuv420p ;; *) planar=$format ;; esac
    checksums "$@" -an -vf "$graph,hwdownload,format=$format" -pix_fmt "$planar" >expected
    "$@" -an -vf "$graph" -fps_mode passthrough -c:v "$encoder" -tune lossless out.mkv
    checksums stock -i out.mkv -pix_fmt "$planar" >actual
    cmp expected actual || fail "$encoder got another picture from $graph"
}

# check_encodes PREFIX COMMAND...: for each way in which our filters make or pass on frames.
check_encodes() {
    prefix=$1
    shift
    for filter in boxblur_cuda=8 boxblur_row_cuda=enable=n-2 framediff_cuda=output=overlay framediff_cuda=output=source \
        dither_cuda=pico8:batch=4 crop=150:100:6:8 rgb2lab_cuda,lab2rgb_cuda=format=p010,dither_cuda=depth=8; do
        check_encode h264_nvenc nv12 "$prefix$filter" "$@"
    done
    check_encode h264_nvenc yuv420p "${prefix}rgb2lab_cuda,lab2rgb_cuda=format=yuv420p" "$@"
    check_encode hevc_nvenc yuv444p "${prefix}rgb2lab_cuda,lab2rgb_cuda=format=yuv444p" "$@"
    check_encode hevc_nvenc p010le "${prefix}rgb2lab_cuda,lab2rgb_cuda=format=p010" "$@"
}

test_nvenc_reads_what_hwdownload_does() {
    check_encodes format=nv12,hwupload, ff -f lavfi -i $ENCODABLE,format=nv12,setparams=colorspace=bt709
}

test_nvdec_to_nvenc() {
    need_gpu NVDEC
    need_samples
    check_encodes '' nvdec -t 0.3 -i "$SAMPLES/VID_20191220_170832.mp4"
}

# tags FILE SECTION
tags() {
    "$LEAN/ffprobe" -v error -select_streams v -of csv=p=0 -show_entries "$2=color_range,color_space,chroma_location" "$1" |
        sed -n '1 { s/,*$//; p; }'
}

# check_tags FORMAT,FILTERS TAGS: the bare stream has these, and so has the container.
check_tags() {
    ff -lavfi "$ENCODABLE,format=$1" -c:v h264_nvenc out.mkv
    stock -i out.mkv -c copy out.h264
    [ "$(tags out.h264 frame)" = "$2" ] || fail "$1: the stream has $(tags out.h264 frame)"
    # Without a decoder, only the container speaks.
    "$LEAN/ffmpeg" -codec_whitelist none -i out.mkv 2>&1 | grep -q "Video: .*($(echo "$2" | cut -d, -f1), $(echo "$2" | cut -d, -f2)" ||
        fail "$1: the container has $("$LEAN/ffmpeg" -codec_whitelist none -i out.mkv 2>&1 | grep Video:)"
}

test_nvenc_stream_and_container_have_the_true_tags() {
    need_fixes "RGB into NVENC"
    bt709=setparams=colorspace=bt709:range=tv
    check_tags nv12,$bt709,hwupload,rgb2lab_cuda,lab2rgb_cuda=format=bgr0 tv,bt470bg,left
    check_tags nv12,hwupload,split,deltae_cuda=output=heatmap tv,bt470bg,left
    check_tags nv12,$bt709,hwupload,rgb2lab_cuda,lab2rgb_cuda=format=nv12 tv,bt709,left
    check_tags nv12,$bt709:chroma_location=center,hwupload,boxblur_cuda tv,bt709,center
}

test_nvenc_refuses_a_changed_picture() {
    stock -f lavfi -i $ENCODABLE -frames:v 2 -pix_fmt rgb24 in%d.png
    stock -f lavfi -i testsrc2=s=200x150 -frames:v 2 -pix_fmt rgb24 -start_number 3 in%d.png
    refused 'changed from 162x146 nv12 to 200x150' ff -i in%d.png -vf format=nv12,hwupload,boxblur_cuda -c:v h264_nvenc out.mkv
    stock -f lavfi -i $ENCODABLE -frames:v 2 -pix_fmt rgba -start_number 3 in%d.png
    refused 'changed from 162x146 bgr0 to 162x146 bgra' ff -i in%d.png -vf 'format=bgr0|bgra,hwupload' -c:v h264_nvenc out.mkv
}

# Each change of the input's format rebuilds the graph, which frees a pool whose frames the encoder knows.
test_nvenc_takes_frames_from_new_pools() {
    n=0
    for format in rgb24 rgba gray rgb24; do
        stock -f lavfi -i $ENCODABLE -pix_fmt $format -start_number $((n += 6)) in%d.png
    done
    for upload in hwupload hwupload_cuda; do
        check_encode h264_nvenc nv12 scale=out_range=tv,format=nv12,$upload,boxblur_cuda ff -start_number 6 -i in%d.png
    done
}
