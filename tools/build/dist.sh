#!/bin/sh
# Usage: tools/build/dist.sh TREE DIR CHECK SAMPLES
# Builds, in DIR, an FFmpeg that needs only the C library and NVIDIA's driver, because
# it carries its other libraries; and packs it and our source into build/dist.
# The self-check takes files from the C tests' program and the samples.
set -eu
. tools/build/lib.sh

tree=$1
dir=$2
name=ffmpeg-cuda-filters-$(cat VERSION)
binary=$name-ffmpeg$(cat "$tree/RELEASE")-linux-$(uname -m)
stage=$dir/$binary
git ls-files --error-unmatch VERSION >/dev/null || die "make dist works in a git checkout"
have dpkg-query || die "make dist works on Debian or Ubuntu, whose packages give it the licence texts"
tools/build/packages.sh install libraries

# carry FILE DESTINATION: copies a file of the system, with the licence of its package.
carry() {
    cp -L "$1" "$stage/$2"
    real=$(realpath "$1")
    package=$(dpkg-query -S "*${real#/usr}" | sed -n '1s/: .*//p')
    [ -n "$package" ] || die "$1 belongs to no package, so its licence is not known"
    copyright=/usr/share/doc/${package%:*}/copyright
    cp -L "$copyright" "$stage/licenses/${package%:*}.txt"
    grep -o '/usr/share/common-licenses/[[:alnum:].-]*[[:alnum:]]' "$copyright" | sort -u |
        xargs -r cp -Lt "$stage/licenses/common-licenses"
    dpkg-query -Wf "$2: ${package%:*}.txt; source package \${source:Package} \${source:Version}\\n" "$package" \
        >>"$stage/licenses/README.txt"
}

# The programs find lib/ by DT_RPATH, which also serves the libraries' own needs. A file
# of options gets $ORIGIN past configure, make and the shell.
mkdir -p "$dir"
# shellcheck disable=SC2016 # for the loader
echo '-Wl,--disable-new-dtags,-rpath,$ORIGIN/../lib' >"$dir/rpath"
# shellcheck disable=SC2046 # a list of words
tools/build/configure-ffmpeg.sh "$tree" "$dir" clang --disable-autodetect --disable-doc --disable-debug --enable-zlib \
    --enable-cuda --enable-nvdec --enable-cuvid --enable-nvenc $(tools/build/libraries.sh flags) --extra-ldexeflags=@rpath
say "Building FFmpeg in $dir"
make -sC "$dir" -j"${JOBS:-$(nproc)}"

rm -rf "$stage"
mkdir -p "$stage/bin" "$stage/lib" "$stage/fonts" "$stage/licenses/common-licenses" "$stage/tools" build/dist
cp "$dir/ffmpeg" "$dir/ffprobe" "$stage/bin"
cp -R README.md docs tools/container/Dockerfile "$stage"
cp -R tools/cameras tools/farm tools/gif "$stage/tools"
tools/build/selfcheck.sh "$3" "$4" "$stage/tools/selfcheck"
cp COPYING "$stage/licenses/LGPL-2.1.txt"
cp "$tree/LICENSE.md" "$stage/licenses/FFmpeg.md"
for header in build/src/nv-codec-headers/include/ffnvcodec/*.h; do
    sed '/\*\//q' "$header"
done >"$stage/licenses/nv-codec-headers.txt"

# shellcheck disable=SC1091 # the system's
cat >"$stage/licenses/README.txt" <<END
The programs in bin/ are under LGPL-2.1.txt; see also FFmpeg.md and nv-codec-headers.txt.
They use FreeType (https://freetype.org), under the FreeType License.

These files are unchanged from $(. /etc/os-release && echo "$PRETTY_NAME"), and may be replaced.
"apt-get source PACKAGE=VERSION" gets their source. The texts that their licences
cite are in common-licenses/.

END
for library in $(ldd "$dir/ffmpeg" "$dir/ffprobe" | awk '$2 == "=>" { print $3 }' | sort -u); do
    case ${library##*/} in
    libc.so.* | libm.so.* | libmvec.so.* | libdl.so.* | libpthread.so.* | librt.so.*) ;;
    *) carry "$library" "lib/${library##*/}" ;;
    esac
done

# A bare host has no font. Debian's fontconfig depends on this one.
carry /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf fonts/DejaVuSans.ttf
echo '<fontconfig><dir prefix="relative">.</dir><cachedir prefix="xdg">fontconfig</cachedir></fontconfig>' \
    >"$stage/fonts/fonts.conf"

tar -C "$dir" --owner=0 --group=0 -cJf "build/dist/$binary.tar.xz" "$binary"
git ls-files -z | tar --null -T - --owner=0 --group=0 --transform "s|^|$name/|" -cJf "build/dist/$name.tar.xz"
ls build/dist/*.tar.xz
