#!/bin/sh
# Usage: tests/system/container.sh
# Builds the image of the binary tarball in build/dist as the manual says, on a bare Debian root and in a store
# of its own, and runs its command with the test driver. Needs root.
set -eu
. tools/build/lib.sh

root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CONTAINERS_STORAGE_CONF="$work/storage.conf" BUILDAH_ISOLATION=chroot
printf '[storage]\ndriver = "vfs"\ngraphroot = "%s/store"\nrunroot = "%s/run"\n' "$work" "$work" >"$CONTAINERS_STORAGE_CONF"

bare_root "$work/bare"
base=$(buildah from scratch)
buildah add -q "$base" "$work/bare" /
buildah commit -q "$base" bare

mkdir "$work/unpacked"
tar -C "$work/unpacked" --strip-components=1 -xf build/dist/ffmpeg-cuda-filters-"$(cat VERSION)"-ffmpeg*.tar.xz
cd "$work/unpacked"
command=$(grep '^buildah ' "$root/docs/containers.md")
sh -ec "$command --pull-never --build-arg BASE=localhost/bare"
container=$(buildah from --pull-never ffmpeg-cuda)
default=$(buildah inspect --format '{{index .OCIv1.Config.Cmd 0}}' "$container")

# The toolkit, too, mounts the driver among the system's libraries.
inside() {
    buildah run -v "$root/build/hostcuda/libcuda.so.1:/usr/lib/libcuda.so.1:ro" "$@"
}

if buildah run "$container" "$default" >"$work/report"; then die "the self-check passes without a driver"; fi
grep 'no usable GPU: Cannot load libcuda' "$work/report"
inside "$container" "$default"
# shellcheck disable=SC2016 # for the inner shell
inside "$container" sh -exc '[ "$(id -u)" -ne 0 ]
    [ "$NVIDIA_DRIVER_CAPABILITIES" = compute,video,utility ]
    ffmpeg -v error -lavfi testsrc2=d=0.08,drawtext=text=Hello -c:v ffv1 in.mkv
    /opt/ffmpeg-cuda/tools/farm/worker.sh -u nv12 convert_cuda=64:format=bgra in.mkv out/clip.gif -c:v gif_cuda
    test -s out/clip.gif'
# shellcheck disable=SC2016 # for the inner shell
inside --user 4321 "$container" sh -exc 'touch "$CUDA_CACHE_PATH/index"'
say "The image works."
