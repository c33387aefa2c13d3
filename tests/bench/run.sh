#!/bin/sh
# Usage: tests/bench/run.sh KIT [PATTERN]
# The benchmark: the filters one by one, then whole commands. A pattern picks
# rows of the first part; "commands" picks the second, and commands-start,
# commands-nvdec, commands-jobs, commands-streams, commands-gif or commands-stock a part of it.
set -eu

kit=$(realpath "$1")
pattern=${2:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ "${pattern%%-*}" != commands ]; then
    cuda=${CUDA_HOME:-/usr/local/cuda}
    if [ -f "$cuda/include/nppi.h" ]; then
        export NPP_PEER="$work/npp.so"
        cc -O2 -shared -fPIC -I"$cuda/include" -o "$NPP_PEER" tests/bench/npp.c \
            -L"$cuda/lib64" -Wl,-rpath,"$cuda/lib64" -lnppif -lnppial -lnppim -lnppicc -lnppc -lcudart
    else
        echo "NPP is not in $cuda (set CUDA_HOME), so its column is empty."
    fi
    (cd "$work" && "$kit/bench" | BENCH=$pattern SAMPLES=$kit/samples xargs -n 1 "$kit/bench")
fi
case $pattern in
'' | commands*) tests/bench/commands.sh "$kit" "$work" "${pattern#commands}" ;;
esac
