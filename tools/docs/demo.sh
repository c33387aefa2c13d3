#!/bin/sh
# Usage: tools/docs/demo.sh FFMPEG DIR [CLIP]
# Runs the filters on a clip or a test pattern, and leaves a GIF and pictures in DIR.
set -eu
. tools/build/lib.sh
. tools/docs/device.sh

ffmpeg=$1
dir=$2
clip=${3:-}
[ -z "$clip" ] || [ -r "$clip" ] || die "cannot read $clip"
choose_device "$ffmpeg"

width=480
[ "$device" != gpu ] || width=1280
if [ -z "$clip" ]; then
    set -- -f lavfi -i "testsrc2=s=${width}x$((width * 9 / 16))"
elif [ "$device" = gpu ]; then
    set -- -hwaccel cuda -hwaccel_output_format cuda -i "$clip"
else
    set -- -i "$clip"
fi

mkdir -p "$dir"
"$ffmpeg" -nostdin -v error -y "$@" -t $((width / 256)) -vf "convert_cuda=$((width / 2)):format=bgra" -c:v gif_cuda "$dir/clip.gif"
say "$dir/clip.gif"
picture=convert_cuda=format=bgr0,hwdownload,format=bgr0
while read -r name filters; do
    # Each of the first frames replaces the last, so that the one that stays shows motion.
    "$ffmpeg" -nostdin -v error -y "$@" -an -vf "convert_cuda=$width:format=nv12,$filters" -frames:v 8 -update 1 "$dir/$name.png"
    say "$dir/$name.png"
done <<END
source $picture
boxblur_row boxblur_row_cuda=w/60,$picture
boxblur_region boxblur_cuda=w/60:3:x=iw/4:y=ih/4:w=iw/2:h=ih/2,$picture
redact redact_cuda=polygon=30% 20% 70% 20% 50% 80%:mode=mosaic,$picture
framediff framediff_cuda,$picture
framediff_overlay framediff_cuda=output=overlay:threshold=12,$picture
lab_L_a_b rgb2lab_cuda=format=yuv444p,hwdownload,format=yuv444p,extractplanes=y+u+v,vstack=3
dither_auto dither_cuda=max_colors=16:format=pal8
dither_gameboy dither_cuda=gameboy:faithful=1:dither=blue_noise:format=pal8
END
