#!/bin/sh
# Usage: tests/system/series.sh TREE PATCHES CONFIGURE_FLAG...
# Builds each commit of the exported series that adds code of ours, as shared libraries, in which nothing can be left undefined.
set -eu
. tools/build/lib.sh

tree=$(realpath "$1")
patches=$(realpath "$2")
shift 2
export PKG_CONFIG_PATH="$PWD/build/src/nv-codec-headers"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
plain_git -c advice.detachedHead=false clone -q --shared -b stock "$tree" "$work"
cd "$work"

passed=0
while read -r patch; do
    plain_git am -q "$patches/$patch" 2>/dev/null
    case $patch in *cuda-add-code* | *-add-*_cuda.patch) ;; *) continue ;; esac
    say "$patch"
    { ./configure "$@" --enable-ffnvcodec --enable-cuda-llvm --enable-shared --optflags=-O1 && make -j"$(nproc)" ffmpeg; } >log 2>&1 </dev/null || die "$(tail -n 20 log)"
    name=$(echo "$patch" | sed -n 's/.*-add-\(.*_cuda\).patch/\1/p')
    LD_LIBRARY_PATH=$(printf '%s:' lib*/) sh -c './ffmpeg -filters; ./ffmpeg -encoders' 2>/dev/null | grep -q " $name" || die "$name is missing"
    passed=$((passed + 1))
done <"$patches/series"
echo "$passed passed, 0 failed, 0 skipped"
