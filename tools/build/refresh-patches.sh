#!/bin/sh
# Usage: tools/build/refresh-patches.sh TREE DEFAULT_SERIES
# Writes TREE's commits back to patches/. For a series other than the default,
# only the patches that must differ are kept, in patches/SERIES.
set -eu
. tools/build/lib.sh

[ "${FIXES:-1}" != 0 ] || die "a tree without the fixes has no patches to write"
tree=$1
series=$(series_of "$tree")
new=$(mktemp -d)
trap 'rm -rf "$new"' EXIT

# same_effect PATCH PATCH: applied in the place of the commit in hand, the second gives what the first does.
same_effect() {
    commit=$(plain_git -C "$tree" rev-list --reverse registered..HEAD | sed -n "$(basename "$1" | sed 's/^0*//; s/-.*//')p")
    (
        export GIT_INDEX_FILE="$new/index"
        plain_git -C "$tree" read-tree "$commit~"
        plain_git -C "$tree" apply --cached -C1 "$(realpath "$2")" 2>/dev/null &&
            plain_git -C "$tree" diff --cached --quiet "$commit"
    )
}

plain_git -C "$tree" format-patch -q --zero-commit --no-signature --no-numbered --no-stat -o "$new" registered
if [ "$series" = "$2" ]; then
    rm -f patches/*.patch
    cp "$new"/*.patch patches
else
    mkdir -p "patches/$series"
    find "patches/$series" -type f ! -empty -delete
    for patch in "$new"/*.patch; do
        name=${patch##*/}
        if ! same_effect "$patch" "patches/$name"; then
            cp "$patch" "patches/$series"
        fi
    done
fi
patch_state "$series" >"$tree/.git/patched"
