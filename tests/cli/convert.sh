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

test_convert_gives_nvenc_what_it_takes() {
    deep='yuv422p10/320x180 yuv420p10/320x180'
    ! is_ffmpeg_7 || deep='' # there they keep their depth, which H.264 does not take
    for form in $deep yuva420p/320x180 yuv422p/320x180 yuv420p/321x181 bgr0/321x180; do
        stock -lavfi "gradients=s=${form#*/}:d=0.08:seed=1,scale,format=${form%/*}" -c:v ffv1 in.mkv
        rm -f out.mp4
        "$WORKER" -c redact_cuda=polygon=2x2+0+0 in.mkv out.mp4 -c:v h264_nvenc -tune lossless 2>log
        equal "$(probe stream=width,height out.mp4) $(grep -c redact_cuda log)" '320,180 0'
        alike 35 out.mp4 in.mkv crop=320:180:0:0
    done
    ff -i in.mkv -vf convert_cuda=301:format=nv12 -c:v h264_nvenc out.mp4
    equal "$(probe stream=width,height out.mp4)" 300,168
    # Nothing changes for a GIF, or for software.
    ff -i in.mkv -vf convert_cuda -c:v gif_cuda out.gif
    ff -i in.mkv -vf convert_cuda,hwdownload,format=bgr0 -c:v ffv1 -color_range pc out.mkv
    equal "$(probe stream=width out.gif) $(probe stream=width out.mkv)" '321 321'
}

# No link can have a reserved matrix, so this needs a real stream.
test_convert_takes_reserved_tags_for_missing_ones() {
    ! is_ffmpeg_7 || skip "FFmpeg 7.1 refuses a reserved matrix before any filter sees it"
    need_samples
    ff -i "$SAMPLES/reserved.h264" -vf convert_cuda=2:2:format=bgra,hwdownload,format=bgra -f rawvideo out.bgra
    od -An -tu1 -N3 out.bgra | awk '{ exit ($1 - 40) ^ 2 + ($2 - 60) ^ 2 + ($3 - 200) ^ 2 > 12 }' || fail "$(od -An -tu1 out.bgra)"
}

test_convert_rounds_no_side_to_nothing() {
    for case in 38/640x6/38,2 -2:38/6x640/2,38 38:-1/640x6/38,1; do
        ff -lavfi "color=s=$(echo "$case" | cut -d/ -f2):d=0.04,convert_cuda=${case%%/*}:format=bgra" -c:v gif_cuda out.gif
        equal "$(probe stream=width,height out.gif)" "${case##*/}"
    done
}

test_convert_crops_and_rotates_as_stock_does() {
    source=testsrc2=s=162x146:d=0.04,format=yuv420p
    while IFS='|' read -r ours theirs; do
        checksums stock -lavfi "$source,$theirs" >expected
        checksums ff -lavfi "$source,convert_cuda=$ours,hwdownload,format=yuv420p" >actual
        same expected actual
    done <<'END'
crop=64x40+18+6|crop=64:40:18:6
crop=64x40|crop=64:40
crop='64\:40\:32\:100'|crop=64:40:32:100
rotate=90|transpose=clock
rotate=-90:crop=20x100+4+8|transpose=cclock,crop=20:100:4:8
rotate=180:crop=20x100+4+8|hflip,vflip,crop=20:100:4:8
END
    for case in 'crop=200x10/reaches outside' 'crop=10x10+0+140/reaches outside' 'crop=10/Cannot take crop' 'crop=8x8+2/Cannot take crop' 'rotate=45/multiple of 90'; do
        refused "${case#*/}" ff -lavfi "$source,convert_cuda=${case%/*}" -f null -
    done
}

# A dvcC box takes the place of the btrt box. With hevc_cuvid, nothing else tells of the profile.
test_dolby_vision_5_is_refused_from_cuvid() {
    need_gpu NVDEC
    need_fixes 'the profile'
    ff -lavfi testsrc2=s=256x144:d=0.2,format=p010,hwupload -c:v hevc_nvenc in.mp4
    set -- ff -hwaccel cuda -hwaccel_output_format cuda -c:v hevc_cuvid -i in.mp4 -vf convert_cuda -f null -
    "$@"
    printf 'dvcC\001\000\012\035\000' | dd of=in.mp4 bs=1 seek="$(grep -abo btrt in.mp4 | cut -d: -f1)" conv=notrunc
    refused 'Dolby Vision profile 5' "$@"
}
