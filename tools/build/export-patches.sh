#!/bin/sh
# Usage: tools/build/export-patches.sh TREE DIR
# Writes everything that we add to TREE's FFmpeg as a series for git am or quilt: the
# fixes to FFmpeg unless FIXES=0, the shared code, and then each filter and encoder. Each step builds.
set -eu
. tools/build/lib.sh

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
plain_git -c advice.detachedHead=false clone -q --shared -b stock "$1" "$work"
patches=$(patches_for "$(series_of "$1")")
# shellcheck disable=SC2086 # a list of paths
[ -z "$patches" ] || plain_git -C "$work" am -q -C1 $patches 2>/dev/null

# add PATTERN: copies those of our files whose paths match.
add() {
    added_files | grep -E "^($1)" | while read -r ours theirs; do
        install -D -m 644 "$ours" "$work/$theirs"
    done
}

# The folders that a filter's or encoder's objects come from, joined by |.
folders_of() {
    cat libavfilter/cuda/filters.mak libavcodec/*.mak 2>/dev/null |
        sed -n "s/.*(CONFIG_$(echo "$1" | tr '[:lower:]' '[:upper:]')_[A-Z]*).*,\([a-z ]*\)).*/\1/p" | tr ' ' '|'
}

# commit SUBJECT BODY
# Lines and FATE cases that speak of what comes later are left out.
commit() {
    later=$(components | awk -v done=" $finished " '!index(done, " " $0 " ") { printf "|%s", $0 }')
    grep -viE "^OBJS-..CONFIG_(none$later)_FILTER" libavfilter/cuda/filters.mak >"$work/libavfilter/cuda/filters.mak"
    for cases in tests/fate/*.txt; do
        ready=$(grep -vwE "none_later$later" "$cases") || continue
        printf '%s\n' "$ready" | tee "$work/tests/fate/filter-cuda-${cases##*/}" | sed -n 's/^\([a-z][^ ]*\) .*/\1/p' |
            while read -r name; do install -m 644 "tests/ref/$name" "$work/tests/ref/fate/filter-cuda-$name"; done
    done
    plain_git -C "$work" add -f .
    plain_git -C "$work" commit -q -m "$1" -m "$2"
}

finished=
add '(libavfilter/)?cuda/(core|graph|colour)/|(libavfilter/)?cuda/[a-z]*.mak|tests/fate/filter-cuda.mak'
tools/build/register.sh "$work" shared
commit 'avfilter/cuda: add code that CUDA filters can share' \
    "Device handling, pixel layouts, colour conversions and the frame flow,
from version $(cat VERSION) of the FFmpeg CUDA filters."
for name in $(components); do
    source=$(source_of "$name")
    library=${source%%/*}
    finished="$finished $name"
    add "${source%.c}[.]|$library/${name}_|docs/texi/$name.texi|(libavfilter/)?cuda/($(folders_of "$name"))/"
    tools/build/register.sh "$work" "$name"
    commit "${library#lib}: add $name" "$(sed '1,2d; /^$/,$d; s/@[a-z]*{\([^}]*\)}/\1/g' "docs/texi/$name.texi" | fmt -w 72)"
done

rm -rf "$2"
mkdir -p "$2"
plain_git -C "$work" format-patch -q --zero-commit --no-signature -o "$(realpath "$2")" stock
(cd "$2" && printf '%s\n' ./*.patch | cut -c3- >series)
say "The series for FFmpeg $(cat "$1/RELEASE") is in $2."
