#!/bin/sh
# Usage: tools/build/selfcheck.sh CHECK SAMPLES DIR
# Makes DIR the self-check with all that it reads. CHECK is the C tests' program.
set -eu

mkdir -p "$3/fate"
cp tools/selfcheck/*.sh "$2/pattern.h264" "$2/pattern.hevc" "$3"
cp tests/fate/*.txt "$3/fate"
cp -R tests/ref "$3"
"$1" --spotter "$3/spotter.onnx"
