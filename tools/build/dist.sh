#!/bin/sh
# Usage: tools/build/dist.sh TREE DIR
# Builds, in DIR, an FFmpeg that needs only the C library and NVIDIA's driver,
# and packs it and our source into build/dist.
set -eu
. tools/build/lib.sh

tree=$1
dir=$2
name=ffmpeg-cuda-filters-$(cat VERSION)
binary=$name-ffmpeg$(cat "$tree/RELEASE")-linux-$(uname -m)
git ls-files --error-unmatch VERSION >/dev/null || die "make dist works in a git checkout"

# The linker takes zlib from the first folder that has it, and this one has only the archive.
mkdir -p "$dir/static"
ln -sf "$(cc -print-file-name=libz.a)" "$dir/static"
tools/build/configure-ffmpeg.sh "$tree" "$dir" clang --disable-autodetect --disable-doc --disable-debug --enable-zlib \
    --enable-cuda --enable-nvdec --enable-cuvid --enable-nvenc --extra-ldflags=-Lstatic
say "Building FFmpeg in $dir"
make -sC "$dir" -j"$(nproc)"

stage=$dir/$binary
rm -rf "$stage"
mkdir -p "$stage/bin" "$stage/licenses" "$stage/tools" build/dist
cp "$dir/ffmpeg" "$dir/ffprobe" "$stage/bin"
cp -R README.md docs "$stage"
cp -R tools/farm "$stage/tools"
cp COPYING "$stage/licenses/LGPL-2.1.txt"
cp "$tree/LICENSE.md" "$stage/licenses/FFmpeg.md"
for header in build/src/nv-codec-headers/include/ffnvcodec/*.h; do
    sed '/\*\//q' "$header"
done >"$stage/licenses/nv-codec-headers.txt"
sed '/\*\//q' "$(pkg-config --variable=includedir zlib)/zlib.h" >"$stage/licenses/zlib.txt"

tar -C "$dir" --owner=0 --group=0 -cJf "build/dist/$binary.tar.xz" "$binary"
git ls-files -z | tar --null -T - --owner=0 --group=0 --transform "s|^|$name/|" -cJf "build/dist/$name.tar.xz"
ls build/dist/*.tar.xz
