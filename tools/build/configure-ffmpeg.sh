#!/bin/sh
# Usage: tools/build/configure-ffmpeg.sh TREE DIR clang|nvcc [FLAG...]
# Runs FFmpeg's configure for TREE in DIR, unless DIR is already configured so.
# The flags are FFmpeg's, but for --codec-headers=DIR.
set -eu
. tools/build/lib.sh

tree=$PWD/$1
dir=$2
compiler=$3
shift 3

# use_headers PREFIX: describes the user's headers to pkg-config, wherever their own .pc file says they are.
use_headers() {
    version=$(find "$1/ffnvcodec.pc.in" "$1"/lib*/pkgconfig "$1"/lib/*/pkgconfig "$1/share/pkgconfig" -name 'ffnvcodec.pc*' \
        -exec grep '^Version:' {} \; -quit 2>/dev/null || :)
    if [ -z "$version" ] || [ ! -f "$1/include/ffnvcodec/nvEncodeAPI.h" ]; then
        die "$1 holds no nv-codec-headers: it must have include/ffnvcodec, and ffnvcodec.pc or ffnvcodec.pc.in"
    fi
    case $1 in *[[:space:]]*) die "FFmpeg cannot use headers in a path with spaces: move them out of '$1'" ;; esac
    mkdir -p "$dir/codec-headers"
    headers=$(realpath "$dir/codec-headers")
    printf '%s\n' 'Name: ffnvcodec' 'Description: nv-codec-headers' "$version" "Cflags: -I$1/include" >"$headers/ffnvcodec.pc"
    search=$headers${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    own_headers=" $1 $version"
}

search=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$PWD/build/src/nv-codec-headers
own_headers=
for flag; do
    shift
    case $flag in
    --codec-headers=*) use_headers "${flag#*=}" ;;
    *) set -- "$@" "$flag" ;;
    esac
done
[ -n "$own_headers" ] || tools/build/codec-headers.sh

if [ "$compiler" = nvcc ]; then
    # The oldest architecture that both this nvcc and our kernels support.
    arch=$(nvcc --list-gpu-arch | sed 's/compute_//' | sort -n | awk '$1 >= 61 { print; exit }')
    set -- --enable-cuda-nvcc --enable-nonfree --disable-cuda-llvm \
        "--nvccflags=-gencode arch=compute_$arch,code=sm_$arch -O2" "$@"
else
    set -- --enable-cuda-llvm "$@"
fi
set -- --enable-ffnvcodec --extra-version="cudafilters$(cat VERSION)" "$@"

wanted="$tree $* $(cat "$tree/.git/applied")$own_headers"
[ "$wanted" != "$(cat "$dir/configured" 2>/dev/null)" ] || exit 0
say "Configuring FFmpeg in $dir"
mkdir -p "$dir"
cd "$dir"
rm -f configured
PKG_CONFIG_PATH=$search "$tree/configure" "$@" >configure.log 2>&1 || {
    cat configure.log >&2
    die "FFmpeg's configure failed; its log is $dir/ffbuild/config.log"
}
echo "$wanted" >configured
