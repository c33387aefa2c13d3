#!/bin/sh
# Usage: tools/docs/gallery.sh FFMPEG PHOTO OUTPUT
# Shows a photo, then every dithering mode on it, five to a row.
set -eu
. tools/build/lib.sh
. tools/docs/device.sh

choose_device "$1"
modes='none bayer blue_noise knoll yliluoma1 yliluoma2 yliluoma3 heckbert floyd_steinberg
    sierra2 sierra2_4a sierra3 burkes atkinson'
sources=
tiles='[source]'
graph=
for mode in $modes; do
    sources="${sources}[in_$mode]"
    tiles="${tiles}[$mode]"
    graph="${graph}[in_$mode]hwupload,dither_cuda=pico8:dither=$mode:bayer_scale=0,hwdownload,format=bgr0[$mode];"
done
"$1" -nostdin -v error -y -init_hw_device cuda -i "$2" -lavfi \
    "crop=300:300:80:10,scale=180:180,format=bgr0,split=15[source]$sources;$graph${tiles}concat=15,tile=5x3:padding=4:color=white" \
    -fps_mode passthrough -update 1 -pix_fmt rgb24 "$3"
