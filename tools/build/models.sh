#!/bin/sh
# Usage: tools/build/models.sh DIR
# Downloads YuNet from OpenCV's model zoo as DIR/yunet.onnx, and checks it.
set -eu
. tools/build/lib.sh

url=https://github.com/opencv/opencv_zoo/raw/main/models/face_detection_yunet/face_detection_yunet_2023mar.onnx
sum=8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4
file=$1/yunet.onnx

if [ ! -f "$file" ]; then
    mkdir -p "$1"
    trap 'rm -f "$file.part"' EXIT
    curl -fL --retry 2 --connect-timeout 20 -o "$file.part" "$url" || die "cannot download the model. Save $url as $file"
    [ "$(sha256sum <"$file.part")" = "$sum  -" ] || die "$url does not have the pinned checksum $sum"
    mv "$file.part" "$file"
fi
[ "$(sha256sum <"$file")" = "$sum  -" ] || die "$file is another file than the pinned one. Move it away first"
say "The model is $file."
