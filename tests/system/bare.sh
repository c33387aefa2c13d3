#!/bin/sh
# Usage: tests/system/bare.sh
# In a bare Debian root, runs the binary tarball from build/dist and then the
# README's commands in a fresh clone, so that no step of either is hidden. Needs root.
set -eu
. tools/build/lib.sh

root=$PWD/build/bare
clip=VID_20191220_170832.mp4

inside() {
    # shellcheck disable=SC2016 # for the inner shell
    unshare -m sh -c 'mount --rbind /dev "$1/dev" && mount -t proc proc "$1/proc" &&
        exec env -i PATH=/usr/sbin:/usr/bin HOME=/root chroot "$1" sh -ec "$2"' sh "$root" "$1"
}

rm -rf "$root"
bare_root "$root"
cp -L /etc/resolv.conf /etc/hosts "$root/etc"
mkdir "$root/driver" "$root/opt/elsewhere"
cp build/hostcuda/libcuda.so.1 "$root/driver"
cp "build/samples/$clip" "$root"

tar -C "$root/opt/elsewhere" --strip-components=1 -xf build/dist/ffmpeg-cuda-filters-"$(cat VERSION)"-ffmpeg*.tar.xz
inside "LD_LIBRARY_PATH=/driver /opt/elsewhere/bin/ffmpeg -v error -i /$clip -frames:v 3 -vf scale=320:-2,hwupload_cuda,\
boxblur_row_cuda,framediff_cuda=output=overlay,rgb2lab_cuda,lab2rgb_cuda,dither_cuda=format=pal8 /out.gif && test -s /out.gif"
say "The binary tarball works."

git clone -q --bare . "$root/project.git"
inside "apt-get -qq update
    apt-get -qq install --no-install-recommends git make >/dev/null
    git clone -q file:///project.git /project
    cd /project
    make demo IN=/$clip
    test -s build/demo/dither_auto.png
    make test"
rm -rf "$root"
