#!/bin/sh
# Usage: tools/build/configure-ffmpeg.sh TREE DIR clang|nvcc [FLAG...]
# Runs FFmpeg's configure for TREE in DIR, unless DIR is already configured so.
set -eu
. tools/build/lib.sh

tree=$PWD/$1
dir=$2
compiler=$3
shift 3

headers=$PWD/build/src/nv-codec-headers
tools/build/codec-headers.sh

if [ "$compiler" = nvcc ]; then
    # The oldest architecture that both this nvcc and our kernels support.
    arch=$(nvcc --list-gpu-arch | sed 's/compute_//' | sort -n | awk '$1 >= 61 { print; exit }')
    set -- --enable-cuda-nvcc --enable-nonfree --disable-cuda-llvm \
        "--nvccflags=-gencode arch=compute_$arch,code=sm_$arch -O2" "$@"
else
    set -- --enable-cuda-llvm "$@"
fi
set -- --enable-ffnvcodec --extra-version="cudafilters$(cat VERSION)" "$@"

wanted="$tree $* $(cat "$tree/.git/applied")"
[ "$wanted" != "$(cat "$dir/configured" 2>/dev/null)" ] || exit 0
say "Configuring FFmpeg in $dir"
mkdir -p "$dir"
cd "$dir"
rm -f configured
PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$headers "$tree/configure" "$@" >configure.log 2>&1 || {
    cat configure.log >&2
    die "FFmpeg's configure failed; its log is $dir/ffbuild/config.log"
}
echo "$wanted" >configured
