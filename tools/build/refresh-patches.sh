#!/bin/sh
# Usage: tools/build/refresh-patches.sh TREE DEFAULT_SERIES
# Writes TREE's commits back to patches/. For a series other than the default,
# only the patches that must differ are kept, in patches/SERIES.
set -eu
. tools/build/lib.sh

tree=$1
series=$(series_of "$tree")
new=$(mktemp -d)
trap 'rm -rf "$new"' EXIT

changes() {
    grep '^[-+]' "$1" | grep -v '^---'
}

plain_git -C "$tree" format-patch -q --zero-commit --no-signature --no-numbered --no-stat -o "$new" registered
if [ "$series" = "$2" ]; then
    rm -f patches/*.patch
    cp "$new"/*.patch patches
else
    mkdir -p "patches/$series"
    for patch in "$new"/*.patch; do
        name=${patch##*/}
        if [ -f "patches/$series/$name" ] || [ "$(changes "$patch")" != "$(changes "patches/$name")" ]; then
            cp "$patch" "patches/$series"
        fi
    done
fi
patch_state "$series" >"$tree/.git/applied"
