# shellcheck shell=sh
# dither_cuda's pal8 frames through FFmpeg's GIF encoder.

test_pal8_gif_returns_to_its_first_scene() {
    need_fixes "a change of palette in stock's GIF"
    for scene in color=red testsrc2=alpha=255; do
        clip="$scene:s=96x64:r=5:d=0.4,split[a][c];color=blue:s=96x64:r=5:d=0.4[b];[a][b][c]concat=3,format=nv12"
        ff -lavfi "$clip,hwupload,dither_cuda=format=pal8" out.gif
        ff -lavfi "$clip,hwupload,dither_cuda=format=pal8" -pix_fmt bgra -f rawvideo expected
        stock -i out.gif -fps_mode passthrough -pix_fmt bgra -f rawvideo by_ffmpeg
        cmp expected by_ffmpeg
        "$CHECK" --play out.gif >by_giflib
        cmp expected by_giflib
    done
}
