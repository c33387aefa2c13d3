#!/bin/sh
# Usage: tools/build/samples.sh DIR FFMPEG
# Puts the real inputs that the tests and benchmark use in DIR. They come from
# Debian packages, which are unpacked and not installed. Without apt, the tests
# that need them are skipped.
set -eu
. tools/build/lib.sh

dir=$1
ffmpeg=$2
mkdir -p "$dir"
work=$(mktemp -d "$dir/work.XXXXXX")
trap 'rm -rf "$work"' EXIT

download() {
    (cd "$work" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$1")
}

# take PACKAGE FILE...
take() {
    package=$1
    shift
    (cd "$dir" && ls "$@" >/dev/null 2>&1) && return
    say "Downloading $package for its sample files"
    download "$package" || { as_root apt-get -qq update && download "$package"; }
    dpkg-deb --fsys-tarfile "$work/$package"_*.deb >"$work/files.tar"
    for name; do
        tar -xOf "$work/files.tar" --wildcards "*/$name" >"$work/$name"
        mv "$work/$name" "$dir"
    done
}

# hevc NAME PIX_FMT DEPTH
hevc() {
    [ ! -f "$dir/$1" ] || return 0
    "$ffmpeg" -v error -y -i "$dir/VID_20191220_170832.mp4" -frames:v 12 -vf scale=640:360 -pix_fmt "$2" -strict -1 "$work/in.y4m"
    x265 --log-level error --no-progress --preset ultrafast --output-depth "$3" --input "$work/in.y4m" -o "$work/$1" 2>/dev/null
    mv "$work/$1" "$dir"
}

# pattern NAME PIX_FMT ENCODER OPTION...: a clip that the binary tarball may carry, since it is nobody's footage.
pattern() {
    name=$1 format=$2
    shift 2
    [ ! -f "$dir/$name" ] || return 0
    /usr/bin/ffmpeg -v error -f lavfi -i testsrc2=s=322x182:d=0.16 -pix_fmt "$format" -color_range tv \
        -colorspace bt709 -color_primaries bt709 -color_trc bt709 -c:v "$@" "$work/$name"
    mv "$work/$name" "$dir"
}

if ! have apt-get; then
    say "There is no apt here, so there are no sample files."
    exit
fi
take forensics-samples-files VID_20191220_170832.mp4 movie-hello.mp4
take opencv-doc vtest.avi Megamind.avi
take python3-imageio cockatoo.mp4 newtonscradle.gif
take python3-skimage astronaut.png coffee.png chelsea.png ciede2000_test_data.txt
for photo in astronaut coffee chelsea; do
    [ -f "$dir/$photo-pngquant.png" ] || pngquant --speed 1 --nofs -o "$dir/$photo-pngquant.png" 256 "$dir/$photo.png"
done
[ -f "$dir/cropped.h264" ] || /usr/bin/ffmpeg -v error -f lavfi -i testsrc2=s=320x240:d=0.2 -pix_fmt yuv420p \
    -c:v libx264 -x264-params crop-rect=6,10,2,4 "$dir/cropped.h264"
[ -f "$dir/high10.h264" ] || /usr/bin/ffmpeg -v error -f lavfi -i testsrc2=s=320x240:d=0.2 -pix_fmt yuv420p10 -c:v libx264 "$dir/high10.h264"
[ -f "$dir/reserved.h264" ] || /usr/bin/ffmpeg -v error -f lavfi -i color=0xc83c28:s=1280x32:d=0.04,format=rgb24 \
    -vf scale=out_color_matrix=bt709,format=yuv420p -c:v libx264 -qp 1 \
    -bsf:v h264_metadata=matrix_coefficients=3:colour_primaries=0:transfer_characteristics=3 "$dir/reserved.h264"
pattern pattern.h264 yuv420p libx264
pattern pattern.hevc yuv420p10 libx265 -x265-params log-level=error
hevc main10.hevc yuv420p10 10
hevc 444.hevc yuv444p 8
