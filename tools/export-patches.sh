#!/bin/sh
# Usage: tools/export-patches.sh TREE DIR
# Writes everything that we add to TREE's FFmpeg as a series for git am or quilt.
set -eu
. tools/lib.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
plain_git -c advice.detachedHead=false clone -q --shared "$1" "$work"
added_files | while read -r ours theirs; do
    install -D -m 644 "$ours" "$work/$theirs"
done
# The last patch registers the filters, so the files go into it.
plain_git -C "$work" add -f .
plain_git -C "$work" commit -q --amend -m "avfilter: add CUDA dither, difference, box blur and Lab filters

Version $(cat VERSION) of the FFmpeg CUDA filters, with their FATE cases and documentation."
rm -rf "$2"
mkdir -p "$2"
plain_git -C "$work" format-patch -q --zero-commit --no-signature -o "$(realpath "$2")" stock
(cd "$2" && printf '%s\n' ./*.patch | cut -c3- >series)
say "The series for FFmpeg $(cat "$1/RELEASE") is in $2."
