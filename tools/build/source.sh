#!/bin/sh
# Usage: tools/build/source.sh VERSION|TARBALL|TREE DIR
# Makes DIR an FFmpeg tree with our files linked in. DIR is a git
# repository: the tag "stock", the tag "registered", where FFmpeg lists our filters,
# then one commit for each patch, unless FIXES=0. A user's own tree is copied, never changed.
set -eu
. tools/build/lib.sh

from=$1
tree=$2

unpack() {
    if [ -d "$from" ]; then
        [ -f "$from/libavfilter/allfilters.c" ] || die "$from is not an FFmpeg source tree"
        [ ! -f "$from/config.h" ] || die "$from holds a build: run 'make distclean' there first"
        tar -C "$from" --exclude=.git -cf - . | tar -C "$1" -xf -
    else
        tarball=$from
        [ -f "$from" ] || tarball=$(tools/build/fetch.sh "ffmpeg-$from")
        tar -C "$1" --strip-components=1 --no-same-owner -xf "$tarball"
    fi
    [ -f "$1/RELEASE" ] || die "$from is not an FFmpeg source tree"
    plain_git -C "$1" init -q -b main
    plain_git -C "$1" add -f .
    plain_git -C "$1" commit -qm 'Stock FFmpeg'
    plain_git -C "$1" tag stock
}

if [ ! -d "$tree" ]; then
    rm -rf "$tree.part"
    mkdir -p "$tree.part"
    unpack "$tree.part"
    mv "$tree.part" "$tree"
fi

patches=$(patches_for "$(series_of "$tree")")
sum=$(patch_state "$(series_of "$tree")")
if [ "$sum" != "$(cat "$tree/.git/patched" 2>/dev/null)" ]; then
    plain_git -C "$tree" am --abort 2>/dev/null || :
    plain_git -C "$tree" diff --quiet HEAD || die "$tree has edits: commit them and run 'make patches', or undo them"
    plain_git -C "$tree" checkout -q --detach stock
    # shellcheck disable=SC2046 # a list of words
    tools/build/register.sh "$tree" shared $(components)
    plain_git -C "$tree" commit -qam 'Register the CUDA filters'
    plain_git -C "$tree" tag -f registered >/dev/null
    # shellcheck disable=SC2086 # a list of paths
    [ -z "$patches" ] || plain_git -C "$tree" am -q -C1 $patches 2>"$tree/.git/am.log" || {
        cat "$tree/.git/am.log" >&2
        die "patches/ does not apply to FFmpeg $(cat "$tree/RELEASE"): see docs/contributing.md"
    }
    # FFmpeg is configured again only when this changes.
    (cd "$tree" && cat configure libavfilter/allfilters.c libavcodec/allcodecs.c | sha256sum >.git/applied)
    echo "$sum" >"$tree/.git/patched"
fi

find "$tree" -name .git -prune -o -xtype l -exec rm {} +
added_files | while read -r ours theirs; do
    [ -L "$tree/$theirs" ] || { mkdir -p "$tree/${theirs%/*}" && ln -sr "$ours" "$tree/$theirs"; }
done
