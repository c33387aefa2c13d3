# shellcheck shell=sh
# gif_cuda's files: timing, size caps, and what players show.

GIF=docs/filters/gif_cuda.md

# gif FILTERS OPTION...: makes out.gif from a source of lavfi.
gif() {
    graph=$1
    shift
    ff -lavfi "$graph,convert_cuda=format=bgra" -c:v gif_cuda "$@" out.gif
}

# The delays that the file states, in hundredths.
delays() {
    "$LEAN/ffprobe" -v error -min_delay 0 -show_entries packet=duration -of csv=p=0 "$1" | xargs
}

# players_agree FILE: FFmpeg shows what giflib does.
players_agree() {
    "$CHECK" --play "$1" >by_giflib
    stock -i "$1" -fps_mode passthrough -vf "geq=$(for c in r g b; do printf "%s='%s(X,Y)*gt(alpha(X,Y),0)':" $c $c; done)a='alpha(X,Y)':i=n" \
        -pix_fmt bgra -f rawvideo by_ffmpeg
    cmp by_giflib by_ffmpeg
}

test_gif_keeps_time() {
    gif color=s=32x24:r=60:d=1,geq=N*4:128:128
    delays out.gif | awk '{ for (i = 1; i <= NF; i++) { if ($i < 2) exit 1; sum += $i } exit !(sum == 100 && NF >= 30) }' || fail "$(delays out.gif)"
    gif "color=s=32x24:r=10:d=1,geq=N*20:128:128,select='eq(n,0)+eq(n,1)+eq(n,5)+eq(n,9)'"
    equal "$(delays out.gif)" '10 40 40 10'
    gif "color=red:s=32x24:r=10:d=3,lutyuv=y=200:enable='gte(t,2)'"
    equal "$(delays out.gif)" '200 100'
    gif color=red:s=8x8:r=1:d=700
    equal "$(probe format=duration out.gif)" 700.000000
    gif color=s=32x24:r=10:d=0.3,geq=N*80:128:128 -final_delay 77 -loop 3
    equal "$(delays out.gif)" '10 10 77'
    od -An -v -tx1 out.gif | xargs | grep -q '32 2e 30 03 01 03 00' || fail "the loop count is missing"
}

test_gif_fits_a_cap() {
    need_samples
    stock -i "$SAMPLES/cockatoo.mp4" -an -t 1 -vf scale=64:36 -c:v ffv1 in.mkv
    for cap in 20000 9000 2600; do
        ff -i in.mkv -vf convert_cuda -c:v gif_cuda -max_size $cap out.gif
        size=$(wc -c <out.gif)
        [ "$size" -le $cap ] || fail "$size bytes for a cap of $cap"
        [ "$size" -ge $((cap * 9 / 10)) ] || fail "only $size bytes for a cap of $cap"
        equal "$(probe format=duration out.gif)" 1.000000
    done
    [ "$(frames_in out.gif)" -lt 20 ] || fail "the smallest cap should cost frames"
    refused 'should fit' ff -i in.mkv -vf convert_cuda -c:v gif_cuda -max_size 1200 out.gif
    ff -i in.mkv -vf "$(grep -o 'convert_cuda=[0-9]*' refusal)" -c:v gif_cuda -max_size 1200 out.gif
}

test_gif_cap_recipe() {
    stock -lavfi gradients=s=640x16:d=0.2:seed=1:c0=teal:c1=orange -c:v mpeg4 in.mp4
    manual $GIF capped.gif
    ff -i in.mp4 -vf convert_cuda=320:format=bgra -c:v gif_cuda -quality 100 best.gif
    alike 45 capped.gif best.gif
    manual $GIF out.gif
    alike 28 out.gif in.mp4
}

test_gif_size_rises_with_quality() {
    need_samples
    for quality in 1 40 75 100; do
        ff -i "$SAMPLES/vtest.avi" -frames:v 3 -vf convert_cuda=96 -c:v gif_cuda -quality $quality out.gif
        players_agree out.gif
        wc -c <out.gif
    done >sizes
    sort -cnu sizes
}

BALL="color=orange:s=128x64:r=10:d=0.6,format=rgba,geq=r=250:g=2*X:b=0:a='255*lt(hypot(X-20-15*N,Y-32),16)'"

# sticker.gif is opaque exactly where the ball is.
check_sticker() {
    checksums stock -lavfi "$BALL,format=rgba,alphaextract" >expected
    checksums stock -i sticker.gif -vf format=rgba,alphaextract >ours
    same expected ours
    players_agree sticker.gif
}

test_sticker_leaves_no_trail() {
    stock -lavfi "$BALL" -c:v png sticker.mov
    manual $GIF sticker.mov
    check_sticker
}

test_dist_vp9_sticker() {
    need_part libvpx-vp9
    ff -lavfi "$BALL,format=yuva420p" -c:v libvpx-vp9 -lossless 1 sticker.webm
    manual $GIF sticker.webm
    check_sticker
}

test_dist_caption() {
    need_part drawtext
    stock -lavfi color=navy:s=640x240:d=0.04 -c:v mpeg4 in.mp4
    manual $GIF caption.gif
    white=$(stock -i caption.gif -vf crop=200:70:140:110,format=gray -f rawvideo - | tr -d '\0-\357' | wc -c)
    [ "$white" -gt 500 ] || fail "$white pixels are white"
}

test_dist_writes_webp_and_reads_av1() {
    need_part libdav1d
    ff -lavfi testsrc2=s=128x96:d=0.2 -c:v libsvtav1 in.mkv
    ff -c:v libdav1d -i in.mkv -frames:v 1 -vf convert_cuda=format=bgra,hwdownload,format=bgra -lossless 1 out.webp
    ff -i out.webp -update 1 out.png
    ff -c:v libdav1d -i in.mkv -frames:v 1 -vf convert_cuda=format=bgra,hwdownload,format=bgra -update 1 source.png
    alike 60 out.png source.png
}

test_gif_refuses_what_it_cannot_show() {
    set -- -c:v gif_cuda out.gif
    refused 'maps it to SDR' ff -lavfi "$SMALL,format=p010,setparams=color_trc=smpte2084,hwupload" "$@"
    refused 'Put lab2rgb_cuda' ff -lavfi "$SMALL,format=nv12,hwupload,rgb2lab_cuda" "$@"
    ff -v info -lavfi "$SMALL" out.gif 2>&1 | grep -q 'encoder.* gif$' || fail "the stock encoder is no longer the default"
}

test_gif_plays_after_sigint() {
    # A shell's background jobs ignore SIGINT, and timeout's child does not.
    timeout -s INT --foreground 120 "$FFMPEG" -nostdin -v error -progress progress -re -f lavfi -i testsrc2=s=16x16:r=10 \
        -vf convert_cuda -c:v gif_cuda out.gif &
    until grep -qs 'frame=[1-9]' progress; do sleep 0.2 && kill -0 $!; done
    kill -ALRM $!
    wait $! || :
    equal "$(tail -c 1 out.gif)" ';'
    players_agree out.gif
}

test_gif_keeps_a_variable_rate() {
    stock -lavfi "testsrc2=s=64x48:r=10:d=0.8,settb=1/1000,setpts=N*100-mod(N\,2)*70" -enc_time_base filter -fps_mode passthrough -c:v ffv1 in.mkv
    mv in.mkv in.mp4
    if has_fixes; then
        manual README.md out.gif
    else
        ff -i in.mp4 -vf convert_cuda=format=bgra -enc_time_base filter -c:v gif_cuda out.gif
    fi
    equal "$(probe packet=pts out.gif)" '0 3 20 23 40 43 60 63'
}
