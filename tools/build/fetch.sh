#!/bin/sh
# Usage: tools/build/fetch.sh ffmpeg-VERSION|nv-codec-headers
# Prints the path of the verified source tarball, which comes from the download
# cache, else from apt's mirror, else from upstream.
set -eu
. tools/build/lib.sh

cache=${DOWNLOADS:-build/downloads}
name=$1
package=ffmpeg
upstream=https://ffmpeg.org/releases/$name.tar.xz
contents=
case $name in
ffmpeg-9.0.2) sum=8c3850283eb25fa026482078a04051e0be17347b09ef81a0849bec15a96e002e suites='forky sid' ;;
ffmpeg-8.1.2) sum=464beb5e7bf0c311e68b45ae2f04e9cc2af88851abb4082231742a74d97b524c suites='sid forky' ;;
ffmpeg-7.1.5) sum=de668509caf9e35e3cd162473441fdb29538c6d96ed080292b3cf9e6fc5d558f suites=trixie ;;
nv-codec-headers)
    sum=0ca1a0c85b149646fa6ce4d600584507fdccf5a23d58e668d8701e89cee0c3fb suites=trixie
    package=nv-codec-headers
    # Upstream packs the same files differently, so they are pinned too.
    upstream=https://github.com/FFmpeg/nv-codec-headers/archive/refs/tags/n12.1.14.0.tar.gz
    contents=2969edb0809133758d369fd3948228fc76701e975b4053daee8417d1286601a2
    ;;
*) die "no checksum is pinned for $name: choose 9.0.2, 8.1.2 or 7.1.5, or name a tree or tarball of your own" ;;
esac
mkdir -p "$cache"
cache=$(cd "$cache" && pwd)
file=$cache/$name.tar
part=$file.part

verified() {
    [ -f "$1" ] || return 1
    [ "$(sha256sum <"$1")" != "$sum  -" ] || return 0
    [ -n "$contents" ] && [ "$(tar -xOf "$1" 2>/dev/null | sha256sum)" = "$contents  -" ]
}

# Runs an apt command on our own source list; the system's lists stay as they are.
private() {
    program=$1
    shift
    "$program" -o Dir::Etc::SourceList="$cache/apt.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$cache/apt" -o Dir::Cache="$cache/apt" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

from_apt() {
    have apt-get || return 1
    mkdir -p "$cache/apt/partial"
    for mirror in $(debian_mirrors); do
        for suite in $suites; do
            # The pinned checksum vouches for the file, so neither the suite's key nor a fresh index is needed.
            echo "deb-src [trusted=yes check-valid-until=no] $mirror $suite main" >"$cache/apt.list"
            private apt-get -qq update >/dev/null 2>&1 || continue
            path=$(private apt-cache showsrc "$package" 2>/dev/null | awk -v RS= -v sum="$sum" '
                index($0, sum) {
                    for (i = 1; i < NF; i++) {
                        if ($i == sum) tarball = $(i + 2)
                        if ($i == "Directory:") folder = $(i + 1)
                    }
                    print folder "/" tarball
                    exit
                }')
            [ -n "$path" ] || continue
            private /usr/lib/apt/apt-helper -qq download-file "${mirror%/}/$path" "$part" >&2 || continue
            verified "$part" && return 0
            rm -f "$part"
        done
    done
    return 1
}

from_upstream() {
    curl -fL --retry 2 --connect-timeout 20 -C - -o "$part" "$upstream" ||
        die "cannot download $name. Run this again to resume, or save $upstream as $file"
    verified "$part" && return 0
    rm -f "$part"
    die "$upstream does not have the pinned checksum $sum"
}

if ! verified "$file"; then
    say "Downloading $name"
    verified "$part" || from_apt || from_upstream
    mv "$part" "$file"
fi
echo "$file"
