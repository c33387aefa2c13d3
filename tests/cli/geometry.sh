# shellcheck shell=sh
# Stock filters that change the picture's part or size, on CUDA frames. Software frames are the oracle.

PATTERN=testsrc2=s=200x150:d=0.12

test_crop_is_that_of_software_frames() {
    need_fixes "stock crop of CUDA frames"
    for format in nv12 yuv420p yuv444p p010le bgra; do
        for crop in 100:80:60:40 51:33:149:117 "64:48:x=n*31:y=n*17,crop=32:32" iw:ih; do
            checksums stock -lavfi "$PATTERN,format=$format,crop=$crop" >expected
            checksums ff -lavfi "$PATTERN,format=$format,hwupload,crop=$crop,hwdownload,format=$format" >actual
            same expected actual
        done
    done
}

test_filters_see_only_what_crop_leaves() {
    down=hwdownload,format=nv12
    for filter in dither_cuda=pico8:format=pal8 palettegen_cuda=max_colors=8 "boxblur_cuda=9:x=iw/2:w=20,$down" \
        "framediff_cuda=stats_file=stats,$down" "split[a][b];[b]boxblur_cuda[c];[a][c]deltae_cuda=stats_file=stats,$down" \
        "rgb2lab_cuda,lab2rgb_cuda=format=nv12,$down"; do
        for order in crop=100:80:60:40,hwupload hwupload,crop=100:80:60:40; do
            : >stats
            checksums ff -lavfi "$PATTERN,format=nv12,$order,$filter" >"${order%%[=,]*}"
            cat stats >>"${order%%[=,]*}"
        done
        same crop hwupload
    done
}

test_crop_before_stock_cuda_filters() {
    need_fixes "stock crop of CUDA frames"
    need_gpu scale_cuda
    for order in crop=480:480,hwupload hwupload,crop=480:480; do
        checksums ff -lavfi "testsrc2=s=854x480:d=0.12,format=nv12,$order,scale_cuda=320:320,hwdownload,format=nv12" >"${order%%[=,]*}"
    done
    same crop hwupload
}

# The stream itself says that its top left is not shown.
test_nvdec_crops_as_the_stream_says() {
    need_gpu NVDEC
    need_samples
    checksums stock -i "$SAMPLES/cropped.h264" -vf format=nv12 >expected
    checksums nvdec -i "$SAMPLES/cropped.h264" -vf boxblur_cuda=0,hwdownload,format=nv12 >actual
    same expected actual
}

# The main picture is shared, so overlay_cuda copies it; and the overlay hangs over its edges.
test_overlay_cuda_keeps_the_picture() {
    need_gpu overlay_cuda
    for main in scale_cuda=480:360:format=yuv420p scale_cuda=480:360:format=yuv420p,boxblur_cuda=0; do
        checksums ff -lavfi "color=gray:s=640x480:d=0.12,format=nv12,hwupload,$main,hwdownload,format=yuv420p[m];
            color=red:s=64x64:d=0.12,format=yuv420p[o];[m][o]overlay=440:340,format=yuv420p" >expected
        checksums ff -lavfi "color=gray:s=640x480:d=0.12,format=nv12,hwupload,$main,split[m][rest];[rest]nullsink;
            color=red:s=64x64:d=0.12,format=yuv420p,hwupload[o];[m][o]overlay_cuda=440:340,boxblur_cuda=0,hwdownload,format=yuv420p" >actual
        same expected actual
    done
}
