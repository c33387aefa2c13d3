#!/bin/sh
# Usage: tools/build/packages.sh check|install GROUP...
# Finds the system packages that each group of jobs lacks. "check" names them
# and fails; "install" gets them with apt.
set -eu
. tools/build/lib.sh

missing=

# need COMMAND PACKAGE
need() {
    have "$1" || lack "$1" "$2"
}

# need_header HEADER PACKAGE
need_header() {
    echo "#include <$1>" | cc -E - >/dev/null 2>&1 || lack "$1" "$2"
}

need_pillow() {
    /usr/bin/python3 -c 'import PIL' 2>/dev/null || lack Pillow python3-pil
}

lack() {
    say "$1 is missing (package $2)"
    missing="$missing $2"
}

action=$1
shift
for group; do
    case $group in
    base)
        need gcc gcc
        need make make
        need git git
        need xz xz-utils
        need curl 'curl ca-certificates'
        need pkg-config pkg-config
        need_header zlib.h zlib1g-dev
        ;;
    clang) need clang clang ;;
    nvcc) have nvcc || die "nvcc is missing: install the CUDA Toolkit (apt-get install nvidia-cuda-toolkit) and put nvcc on PATH" ;;
    asm) [ "$(uname -m)" != x86_64 ] || need nasm nasm ;;
    driver) need g++ g++ ;;
    test)
        need patch patch
        need parallel parallel
        need x265 x265
        need pngquant pngquant
        need /usr/bin/ffmpeg ffmpeg
        need makeinfo texinfo
        need_header lcms2.h liblcms2-dev
        need_header gif_lib.h libgif-dev
        need_header zimg.h libzimg-dev
        ;;
    lint)
        need clang-format clang-format
        need clang-tidy clang-tidy
        need shellcheck shellcheck
        ;;
    fuzz)
        ls "$(clang -print-resource-dir)"/lib/*/libclang_rt.fuzzer*.a >/dev/null 2>&1 ||
            lack libFuzzer libclang-rt-dev
        ;;
    slurm)
        need slurmctld slurmctld
        need slurmd slurmd
        need sbatch slurm-client
        need munged munge
        ;;
    libraries) for package in $(tools/build/libraries.sh missing); do lack "$package" "$package"; done ;;
    browser)
        need chromium chromium
        need_pillow
        ;;
    gallery)
        need montage imagemagick
        need_pillow
        [ -f /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf ] || lack DejaVuSans.ttf fonts-dejavu-core
        ;;
    pip) python3 -m pip --version >/dev/null 2>&1 || lack pip python3-pip ;;
    bare) need debootstrap debootstrap ;;
    container) need buildah buildah ;;
    *) die "unknown package group $group" ;;
    esac
done

[ -n "$missing" ] || exit 0
if [ "$action" = check ] || ! have apt-get; then
    die "install what is missing; on Debian or Ubuntu: sudo apt-get install$missing"
fi
say "Installing with apt:$missing"
as_root apt-get -qq update
# shellcheck disable=SC2086 # a list of words
as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends $missing >&2
