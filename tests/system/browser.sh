#!/bin/sh
# Usage: tests/system/browser.sh FFMPEG CHECK
# Chromium and Pillow must show each frame of gif_cuda's files as giflib does, which the suite holds to the encoder's model.
set -eu
. tools/build/lib.sh
. tools/docs/device.sh

ffmpeg=$(realpath "$1")
check=$(realpath "$2")
samples=$PWD/build/samples
choose_device "$ffmpeg"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# All frames as BGRA, with 0 for what is transparent.
by_chromium() {
    cat >page.html <<END
<body><script type="module">
const decoder = new ImageDecoder({type: 'image/gif', data: Uint8Array.from(atob('$(base64 -w 0 "$1")'), c => c.charCodeAt(0))});
await decoder.tracks.ready;
await decoder.completed;
let text = '';
for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack.frameCount; frameIndex++) {
    const {image} = await decoder.decode({frameIndex}), w = image.displayWidth, h = image.displayHeight;
    const canvas = new OffscreenCanvas(w, h).getContext('2d');
    canvas.drawImage(image, 0, 0);
    const rgba = canvas.getImageData(0, 0, w, h).data;
    for (let i = 0; i < rgba.length; i += 4)
        text += String.fromCharCode(rgba[i + 2], rgba[i + 1], rgba[i], rgba[i + 3]);
}
console.log('pixels:' + btoa(text));
window.close();
</script>
END
    timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking --no-first-run \
        --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --enable-logging=stderr "file://$work/page.html" 2>&1 |
        sed -n 's/.*"pixels:\([^"]*\)".*/\1/p' | base64 -d
}

by_pillow() {
    /usr/bin/python3 - "$1" <<END
import sys
from PIL import Image, ImageSequence
for frame in ImageSequence.Iterator(Image.open(sys.argv[1])):
    for r, g, b, a in frame.convert("RGBA").getdata():
        sys.stdout.buffer.write(bytes((b, g, r, a) if a else (0, 0, 0, 0)))
END
}

passed=0
# try NAME INPUT_OPTION...
try() {
    name=$1
    shift
    "$ffmpeg" -nostdin -v error "$@" -an -c:v gif_cuda "$name.gif"
    "$check" --play "$name.gif" >expected
    for player in chromium pillow; do
        "by_$player" "$name.gif" | cmp - expected || die "$player shows another $name.gif"
        passed=$((passed + 1))
    done
}

try street -i "$samples/vtest.avi" -frames:v 10 -vf convert_cuda=200
try full-dictionary -lavfi color=gray:s=120x100:d=0.08,noise=alls=99:allf=t,convert_cuda -quality 100
try screen -ss 5 -i "$samples/movie-hello.mp4" -frames:v 20 -vf convert_cuda=160 -quality 30
try sticker -lavfi "color=s=96x48:r=10:d=0.8,format=rgba,geq=r=250:g=2*X:b=0:a='255*lt(hypot(X-20-9*N,Y-24),14)*not(eq(N,4))',convert_cuda=format=bgra"
try late-hole -lavfi "color=s=48x48:r=10:d=0.5,format=rgba,geq=r=20:g=4*X:b=90:a='255*gt(hypot(X-24,Y-24),5*N-8)',convert_cuda=format=bgra"
echo "$passed passed, 0 failed, 0 skipped"
