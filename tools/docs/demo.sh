#!/bin/sh
# Usage: tools/docs/demo.sh FFMPEG DIR [CLIP]
# Runs the filters on a clip or a test pattern, and leaves pictures in DIR.
set -eu
. tools/build/lib.sh
. tools/docs/device.sh

ffmpeg=$1
dir=$2
clip=${3:-}
[ -z "$clip" ] || [ -r "$clip" ] || die "cannot read $clip"
choose_device "$ffmpeg"

upload=format=nv12,hwupload
if [ -z "$clip" ]; then
    set -- -f lavfi -i "testsrc2=s=$([ "$device" = gpu ] && echo 1920x1080 || echo 480x270)"
elif [ "$device" = gpu ] && "$ffmpeg" -nostdin -v quiet -hwaccel cuda -hwaccel_output_format cuda -i "$clip" \
    -an -vf boxblur_row_cuda -frames:v 1 -f null -; then
    say "Decoding with NVDEC."
    set -- -hwaccel cuda -hwaccel_output_format cuda -i "$clip"
    upload=null
else
    [ "$device" != gpu ] || say "NVDEC does not take this clip, so it is decoded in software."
    [ "$device" = gpu ] || upload=scale=480:-2,$upload
    set -- -i "$clip"
fi

mkdir -p "$dir"
picture=rgb2lab_cuda,lab2rgb_cuda,hwdownload,format=bgr0
while read -r name filters; do
    # Each of the first frames replaces the last, so that the one that stays shows motion.
    "$ffmpeg" -nostdin -v error -y -init_hw_device cuda "$@" -an -vf "$upload,$filters" -frames:v 8 -update 1 "$dir/$name.png"
    say "$dir/$name.png"
done <<END
source $picture
boxblur_row boxblur_row_cuda=w/60,$picture
boxblur_region boxblur_cuda=w/60:3:x=iw/4:y=ih/4:w=iw/2:h=ih/2,$picture
framediff framediff_cuda,$picture
framediff_overlay framediff_cuda=output=overlay:threshold=12,$picture
lab_L_a_b rgb2lab_cuda=format=yuv444p,hwdownload,format=yuv444p,extractplanes=y+u+v,vstack=3
dither_auto dither_cuda=max_colors=16:format=pal8
dither_gameboy dither_cuda=gameboy:dither=blue_noise:format=pal8
END
