# shellcheck shell=sh
# convert_cuda on files as people upload them.

CONVERT=docs/filters/convert_cuda.md

# upload_forms: one picture in many forms, which all look like upright.png.
upload_forms() {
    need_samples
    stock -i "$SAMPLES/coffee.png" -vf scale=384:256,setsar=1 -update 1 upright.png
    mkdir forms
    form() {
        name=$1 graph=$2
        shift 2
        ff -i upright.png -vf "loop=2:1,$graph" "$@" "forms/$name"
    }
    sdr=scale=out_color_matrix=bt709:out_range=tv,setparams=color_primaries=bt709:color_trc=bt709
    form plain.mp4 $sdr,format=nv12,hwupload -c:v h264_nvenc -tune lossless
    form anamorphic.mp4 scale=288:256,$sdr,format=nv12,hwupload -c:v h264_nvenc -tune lossless
    form full.mkv scale=out_range=pc,format=yuv420p -c:v ffv1
    form 422.mov $sdr,format=yuv422p10 -c:v prores
    form 444.mkv $sdr,format=yuv444p12 -c:v ffv1
    form rgb.mov format=rgb24 -c:v png
    for trc in smpte2084 arib-std-b67; do
        form $trc.mp4 setparams=color_trc=bt709,convert_cuda=format=p010:trc=$trc:primaries=bt2020 -c:v hevc_nvenc -tune lossless
    done
    form sideways.mp4 transpose=clock,$sdr,format=nv12,hwupload -c:v h264_nvenc -tune lossless
    stock -display_rotation 90 -i forms/sideways.mp4 -c copy forms/phone.mp4
    rm forms/sideways.mp4
}

test_one_command_is_right_for_every_upload() {
    upload_forms
    for file in forms/*; do
        cp "$file" in.mov
        manual $CONVERT sdr.mov
        equal "$(probe stream=width,height,pix_fmt sdr.mov)" 384,256,yuv420p
        case $file in *smpte* | *arib*) least=20 ;; *) least=30 ;; esac # tone mapping dims the highlights
        alike $least sdr.mov upright.png
        if on_gpu || [ "$file" = forms/phone.mp4 ]; then
            cp "$file" in.mp4
            manual README.md out.gif
            equal "$(probe stream=width,height out.gif)" 640,426
            alike $((least - 3)) out.gif upright.png scale=640:426
        fi
    done
}

test_convert_turns_as_ffmpeg_does() {
    stock -lavfi testsrc2=s=162x146:d=0.04,format=nv12 -f rawvideo raw
    ff -f rawvideo -s 162x146 -pix_fmt nv12 -i raw -vf hwupload -c:v h264_nvenc -tune lossless plain.mp4
    for angle in 0 90 180 270; do
        for mirror in '' -display_hflip; do
            stock -display_rotation $angle $mirror -i plain.mp4 -c copy turned.mp4
            checksums stock -i turned.mp4 >expected
            checksums ff -noautorotate -i turned.mp4 -vf convert_cuda,hwdownload,format=yuv420p >ours
            same expected ours
            checksums ff -hwaccel cuda -hwaccel_output_format cuda -i turned.mp4 -vf convert_cuda=format=yuv420p,hwdownload,format=yuv420p >ours
            same expected ours
        done
    done
}

# NVDEC takes the first and last parts, but not the one in 10 bits.
test_convert_follows_the_decoder_in_mid_stream() {
    need_samples
    cat "$SAMPLES/cropped.h264" "$SAMPLES/high10.h264" "$SAMPLES/cropped.h264" >mixed.h264
    set -- -i mixed.h264 -vf convert_cuda=160:format=bgra,hwdownload,format=bgra
    checksums ff "$@" >expected
    checksums ff -hwaccel cuda -hwaccel_output_format cuda "$@" >ours
    equal "$(wc -l <ours)" 15
    same expected ours
}

test_rgb_stays_full_range_for_any_encoder() {
    checksums ff -lavfi "$SMALL,convert_cuda=format=bgra,hwdownload,format=bgra" >expected
    checksums ff -lavfi "$SMALL,convert_cuda=format=bgra,hwdownload,format=bgra:color_ranges=tv" >actual
    same expected actual
}

test_thumbnail_recipe() {
    upload_forms
    cp forms/phone.mp4 in.mov
    manual $CONVERT thumbnail.png
    alike 30 thumbnail.png upright.png crop=256:256
}
