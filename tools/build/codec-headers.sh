#!/bin/sh
# Unpacks nv-codec-headers, with its pkg-config file, in build/src/nv-codec-headers.
set -eu

headers=$PWD/build/src/nv-codec-headers
[ ! -d "$headers" ] || exit 0
tarball=$(tools/build/fetch.sh nv-codec-headers)
mkdir -p "$headers.part"
tar -C "$headers.part" --strip-components=1 --no-same-owner -xf "$tarball"
# shellcheck disable=SC2016 # pkg-config's variable, escaped for make
make -sC "$headers.part" PREFIX='$${pcfiledir}'
mv "$headers.part" "$headers"
