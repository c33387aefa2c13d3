#!/bin/sh
# Usage: tests/fuzz/run.sh TREE LEAN DIR LIBFUZZER_OPTION...
# Builds the parsers' fuzzer in DIR, and runs it on the corpus there.
set -eu

tree=$1 lean=$2 dir=$3
shift 3
mkdir -p "$dir/corpus"
clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I"$lean" -I"$tree" -o "$dir/parsers" \
    tests/fuzz/parsers.c "$tree/libavfilter/cuda/palette_text.c" "$tree/libavfilter/cuda/rectangles.c" "$lean/libavutil/libavutil.a" -lm
printf 'GIMP Palette\r\nName: x\r\n#\r\n1 2 3 a\r\n' >"$dir/corpus/gimp"
printf 'JASC-PAL\n0100\n2\n1 2 3\n4 5 6\n' >"$dir/corpus/jasc"
printf '\357\273\277#102030\n; x\n0xffffff\n' >"$dir/corpus/hex"
printf 'red|#102030@0.5|0x405060' >"$dir/corpus/colours"
printf '10x20+3+4|5x6+-7+8' >"$dir/corpus/rectangles"
"$dir/parsers" -artifact_prefix="$dir/" "$@" "$dir/corpus"
