#!/bin/sh
# Usage: tools/build/register.sh TREE [shared|FILTER|ENCODER]...
# Enters our parts in the lists that FFmpeg keeps: configure, allfilters.c or
# allcodecs.c, and the manual. "shared" includes our makefiles in FFmpeg's.
# The lists differ in each release, so this is done by rule and not by patch.
set -eu
. tools/build/lib.sh

tree=$1
shift

# insert FILE PATTERN TEXT [sorted]
# Puts the text before the first line that matches; or before the first that also sorts after it.
insert() {
    PATTERN=$2 TEXT=$3 LC_ALL=C awk -v sorted="${4:-}" '
        !done && $0 ~ ENVIRON["PATTERN"] && (!sorted || $0 > ENVIRON["TEXT"]) { print ENVIRON["TEXT"]; done = 1 }
        { print }
        END { exit !done }' "$tree/$1" >"$tree/$1.new" || die "$tree/$1 has no place for '$3'"
    cat "$tree/$1.new" >"$tree/$1"
    rm "$tree/$1.new"
}

# needs NAME_KIND PATTERN
needs() {
    insert configure "$2" "$1_deps=\"ffnvcodec\"
$1_deps_any=\"cuda_nvcc cuda_llvm\"" sorted
}

# Before 8.0, the CUDA filters have no chapter of their own.
chapter=$(sed -n 's/^@c man end \(CUDA Video Filters\)$/\1/p' "$tree/doc/filters.texi")

# shellcheck disable=SC2016 # make's syntax
for name; do
    case $name:$(source_of "$name") in
    shared:*)
        insert libavfilter/Makefile '^TOOLS +=|^TOOLS *=' 'include $(SRC_PATH)/libavfilter/cuda/filters.mak
'
        insert tests/Makefile '^include .*/tests/fate/filter-' 'include $(SRC_PATH)/tests/fate/filter-cuda.mak' sorted
        ;;
    *:libavfilter/*)
        needs "${name}_filter" '^[a-z0-9_]*_cuda_filter_deps='
        insert libavfilter/allfilters.c '^extern const (AV|FF)Filter ff_vf_' \
            "$(sed -n 's/ff_vf_null;//p' "$tree/libavfilter/allfilters.c")ff_vf_$name;" sorted
        insert doc/filters.texi "^@c man end ${chapter:-VIDEO FILTERS}" "@include $name.texi
"
        ;;
    *:libavcodec/*)
        needs "${name}_encoder" '^h264_nvenc_encoder_deps='
        insert libavcodec/allcodecs.c 'ff_h263_v4l2m2m_encoder;' "extern const FFCodec ff_${name}_encoder;"
        insert libavcodec/Makefile '^TESTPROGS *=' "include \$(SRC_PATH)/libavcodec/$name.mak
"
        insert doc/encoders.texi '^@c man end VIDEO ENCODERS' "@include $name.texi
"
        ;;
    *) die "there is no filter or encoder $name" ;;
    esac
done
