#!/bin/sh
# Usage: tools/docs/gallery.sh FFMPEG PHOTO MODEL DIR
# Draws the manual's pictures: gallery.png, comparison.png, gif.png and faces.png.
set -eu
. tools/build/lib.sh
. tools/docs/device.sh

ffmpeg=$(realpath "$1")
source=$(realpath "$2")
model=$(realpath "$3")
dir=$(realpath "$4")
choose_device "$ffmpeg"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

ff() {
    "$ffmpeg" -nostdin -v error -y "$@"
}

# sheet NAME COLUMNS FILE...: each is labelled with its name, less any number before it.
sheet() {
    name=$1 columns=$2
    shift 2
    for file; do
        label=${file#[0-9]*-}
        set -- "$@" -label "${label%.png}" "$file"
        shift
    done
    montage -font DejaVu-Sans -pointsize 13 "$@" -tile "${columns}x" -geometry +3+3 -depth 8 -strip "$dir/$name.png"
}

# dither OPTIONS FILE
dither() {
    ff -i photo.png -vf "convert_cuda,dither_cuda=$1:format=pal8" -update 1 "$2"
}

ff -i "$source" -vf crop=300:300:80:10,scale=180:180 -update 1 photo.png
set -- photo.png
for mode in none bayer blue_noise knoll yliluoma1 yliluoma2 yliluoma3 heckbert floyd_steinberg sierra2 sierra2_4a sierra3 burkes atkinson; do
    dither "pico8:dither=$mode:bayer_scale=0" $mode.png
    set -- "$@" $mode.png
done
for mode in blue_noise yliluoma1 yliluoma2 yliluoma3 floyd_steinberg; do
    dither "pico8:dither=$mode:faithful=1" "$mode, faithful.png"
    set -- "$@" "$mode, faithful.png"
done
sheet gallery 5 "$@"

set --
for palette in mono eink_spectra6_measured pico8; do
    n=$#
    dither $palette:dither=floyd_steinberg "$n-without faithful.png"
    dither $palette:dither=floyd_steinberg:faithful=1 "$n-faithful=1.png"
    convert "$n-faithful=1.png" "$n-without faithful.png" -append -unique-colors PNG8:inks.png
    convert photo.png -dither FloydSteinberg -remap inks.png "$n-ImageMagick.png"
    /usr/bin/python3 -c 'import sys; from PIL import Image
Image.open("photo.png").convert("RGB").quantize(palette=Image.open(sys.argv[1])).save(sys.argv[2])' "$n-faithful=1.png" "$n-Pillow.png"
    set -- "$@" photo.png "$n-faithful=1.png" "$n-without faithful.png" "$n-Pillow.png" "$n-ImageMagick.png"
done
sheet comparison 5 "$@"

# A slow zoom with a camera's noise. Stock gets as many colours as it takes to be at least as large.
ff -i "$source" -vf "scale=1024:1024,zoompan=z=1.3+on/400:x=iw/8:y=0:d=20:s=400x400:fps=20,crop=400:300:0:0,format=yuv444p,noise=c0s=3:c0f=t" -c:v ffv1 clip.mkv
ff -i clip.mkv -vf convert_cuda=format=bgra -c:v gif_cuda ours.gif
for colours in $(seq 4 256); do
    ff -i clip.mkv -vf "split[a][b];[a]palettegen=max_colors=${colours}[p];[b][p]paletteuse" stock.gif
    [ "$(wc -c <stock.gif)" -lt "$(wc -c <ours.gif)" ] || break
done
set -- "gif_cuda, $(($(wc -c <ours.gif) / 1000)) kB.png" "stock FFmpeg, $(($(wc -c <stock.gif) / 1000)) kB.png"
ff -i ours.gif -update 1 "$1"
ff -i stock.gif -update 1 "$2"
sheet gif 2 "$@"

set -- upload.png mode=outline.png hidden.png
ff -i "$source" -vf crop=320:256:64:0,scale=270:216 -update 1 "$1"
for mode in "outline $2" "blur $3"; do
    ff -i "$1" -vf "convert_cuda=format=bgr0,facedetect_cuda=$model,redact_cuda=mode=${mode% *},hwdownload,format=bgr0" -update 1 "${mode#* }"
done
sheet faces 3 "$@"
