#!/bin/sh
# Usage: tools/build/lint.sh TREE LEAN
# Checks our own files, and none of FFmpeg's.
set -eu

tree=$1
headers=build/src/nv-codec-headers/include
flags="-std=c17 -D_DEFAULT_SOURCE -Wno-parentheses -Wno-pointer-sign -I$2 -I$tree -isystem $headers -iquote tests
    -Ilibavfilter/cuda -Icuda"

files() {
    find cuda examples libav* tests tools -type f "$@" | sort
}

tidy() {
    xargs -I '{}' -P "$(nproc)" clang-tidy --quiet --config-file=.clang-tidy '{}' -- "$@" 2>"$log" || {
        grep -v 'warnings\? generated' "$log" >&2
        return 1
    }
}

log=$(mktemp)
trap 'rm -f "$log"' EXIT
tools/build/layers.sh
files -name '*.sh' | xargs shellcheck -x configure .ci/run tests/bin/*
files \( -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' \) | xargs clang-format --dry-run --Werror
# The filters include FFmpeg's headers by their place in its tree. npp.c needs NPP.
# shellcheck disable=SC2086 # a list of words
files -name '*.c' | sed "s|^libav|$tree/&|" | grep -v bench/npp.c | tidy $flags
cuda=${CUDA_HOME:-/usr/local/cuda}
[ ! -f "$cuda/include/nppi.h" ] || echo tests/bench/npp.c | tidy -isystem "$cuda/include"
files -name '*.cu' | tidy -x c++ -std=c++17 -DHOSTCUDA -Itests/hostcuda -Icuda
echo "Lint is clean."
