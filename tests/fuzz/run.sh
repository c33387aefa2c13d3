#!/bin/sh
# Usage: tests/fuzz/run.sh TREE LEAN DIR LIBFUZZER_OPTION...
# Builds each fuzzer in DIR, and runs it on its corpus there. A fuzzer's comment names
# its "sources:" in libavfilter/cuda, and has a "seed:" line, with escapes, for each first input.
# A "seed from:" line has the option with which the program CHECK writes one.
set -eu

tree=$1 lean=$2 dir=$3
shift 3
for source in tests/fuzz/*.c; do
    fuzzer=$dir/$(basename "$source" .c)
    mkdir -p "$fuzzer.corpus"
    # shellcheck disable=SC2046 # a list of paths
    clang -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I"$lean" -I"$tree" \
        -isystem build/src/nv-codec-headers/include -Ilibavfilter/cuda -Icuda -o "$fuzzer" "$source" \
        $(sed -n '/^ \* sources:/ { s/[^:]*://; s| | libavfilter/cuda/|g; p; }' "$source") "$lean/libavutil/libavutil.a" -lm
    sed -n 's/^ \* seed: //p' "$source" | while IFS= read -r seed; do
        printf %b "$seed" >"$fuzzer.corpus/seed$(echo "$seed" | cksum | cut -d' ' -f1)"
    done
    sed -n 's/^ \* seed from: //p' "$source" | xargs -r -I{} "$CHECK" {} "$fuzzer.corpus/seed"
    "$fuzzer" -artifact_prefix="$fuzzer-" "$@" "$fuzzer.corpus"
done
