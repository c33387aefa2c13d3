#!/bin/sh
# Usage: tools/build/libraries.sh flags|missing
# The libraries for everyday jobs that FFmpeg does not look for by itself. All may be
# linked into an LGPL build. "flags" prints configure's flags for those that are
# installed, and "missing" the Debian packages of the others.
set -eu

while read -r flag package module; do
    if pkg-config --exists "$module"; then
        [ "$1" != flags ] || echo "--enable-$flag"
    else
        [ "$1" != missing ] || echo "$package"
    fi
done <<END
libfreetype   libfreetype-dev   freetype2
libharfbuzz   libharfbuzz-dev   harfbuzz
libfribidi    libfribidi-dev    fribidi
libfontconfig libfontconfig-dev fontconfig
libass        libass-dev        libass >= 0.11.0
libwebp       libwebp-dev       libwebp, libwebpmux >= 0.4.0
libdav1d      libdav1d-dev      dav1d >= 1.0.0
libsvtav1     libsvtav1enc-dev  SvtAv1Enc >= 0.9.0
libvpx        libvpx-dev        vpx >= 1.4.0
libopus       libopus-dev       opus
END
