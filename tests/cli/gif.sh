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

# A change that makes a GIF better should move these figures, and one that makes it worse must have a reason.
test_gif_is_no_worse_than_it_was() {
    need_samples
    while read -r file quality bytes score banding flicker; do
        stock -flags +bitexact -idct simple -i "$SAMPLES/$file" -an -frames:v 4 -c:v ffv1 \
            -vf settb=1/25,setpts=N,fps=25,scale=160:-2:flags=lanczos+bitexact+accurate_rnd,format=bgr0,setsar=1 in.mkv
        ff -i in.mkv -vf convert_cuda=format=bgra -c:v gif_cuda -quality "$quality" out.gif
        figures="$(wc -c <out.gif) $("$ROOT/tests/gif/faults.sh" "$FFMPEG" out.gif in.mkv 25)"
        echo "$file $quality $figures"
        echo "$figures" | awk "{ exit !(\$1 <= $bytes * 1.01 && \$2 >= $score - 0.3 && \$3 <= $banding * 1.02 && \$4 <= $flicker * 1.02) }" ||
            echo "$file: $figures, and not $bytes $score $banding $flicker" >>worse
    done <<END
cockatoo.mp4 75 23570 71.19 1.338 0.2497
vtest.avi 30 6394 69.24 1.494 0.1437
END
    [ ! -e worse ] || fail "$(cat worse)"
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
        -vf convert_cuda -c:v gif_cuda -exact 0 out.gif &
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

test_gif_warns_when_a_cap_costs_frames() {
    set -- "testsrc2=s=64x36:d=1,noise=alls=30:allf=t" -v warning -max_size
    gif "$@" 200000 2>log
    [ ! -s log ] || fail "$(cat log)"
    gif "$@" 4000 2>log
    grep 'the frame rate falls from 25 to' log
}

# The loop count, or nothing.
loops() {
    od -An -v -tx1 "$1" | xargs | sed -n 's/.*32 2e 30 03 01 \(.. ..\) 00.*/\1/p'
}

test_gif_of_a_gif_plays_as_in_a_browser() {
    for case in -1/ '0/00 00' '266/0a 01'; do
        stock -lavfi "testsrc=s=32x24:r=100:d=0.05,setpts=N+6*gt(N\,2)" -fps_mode passthrough -loop "${case%/*}" in.gif
        equal "$(delays in.gif)" '1 1 7 1 1'
        ln -sfn "$ROOT/tools" tools
        manual $GIF in.gif
        equal "$(delays smaller.gif)" '10 10 7 10 10'
        equal "$(loops smaller.gif)" "${case#*/}"
        rm smaller.gif
    done
}

test_gif_of_a_real_gif_does_not_grow() {
    need_samples
    stock -i "$SAMPLES/newtonscradle.gif" -frames:v 4 -vf crop=96:96,format=rgb4_byte,format=pal8 in.gif
    FFMPEG=$FFMPEG "$ROOT/tools/gif/recode.sh" in.gif out.gif -v error -quality 100
    [ "$(wc -c <out.gif)" -le "$(wc -c <in.gif)" ] || fail "$(wc -c in.gif out.gif)"
    alike 99 in.gif out.gif
    players_agree out.gif
    refused 'out.gif exists' "$ROOT/tools/gif/recode.sh" in.gif out.gif
    printf 'GIF89a\1\0\1\0\200\0\0\0\0\0\377\0\0,\0\0\0\0\1\0\1\0\0\2\2L\1\0;' >least.gif
    "$ROOT/tools/gif/recode.sh" least.gif out.gif -v error -y
    cmp least.gif out.gif
}

test_gif_of_a_gif_ignores_the_aspect_as_browsers_do() {
    stock -lavfi testsrc=s=32x24:d=0.08,setsar=1/2 in.gif
    equal "$(probe stream=sample_aspect_ratio in.gif)" 1:2
    "$ROOT/tools/gif/recode.sh" in.gif same.gif -v error -quality 50
    "$ROOT/tools/gif/recode.sh" in.gif half.gif -v error -vf convert_cuda=16:format=bgra
    equal "$(probe stream=width,height same.gif) $(probe stream=width,height half.gif)" '32,24 16,12'
}

# rgb_at X Y FILE: of its first frame.
rgb_at() {
    stock -i "$3" -frames:v 1 -vf "format=rgb24,crop=1:1:$1:$2" -f rawvideo - | od -An -tu1 | awk '{ print int($1 / 64), int($2 / 64), int($3 / 64) }'
}

test_sticker_on_a_matte() {
    stock -lavfi "color=s=128x8:d=0.04,format=rgba,geq=r=0:g=0:b=0:a=2*X" -c:v png sticker.mov
    manual $GIF soft.gif
    equal "$(rgb_at 8 4 soft.gif), $(rgb_at 50 4 soft.gif), $(rgb_at 127 4 soft.gif)" '3 3 3, 2 2 2, 0 0 0'
}

test_watermark_recipe() {
    stock -lavfi color=blue:s=480x80:d=0.08 -c:v mpeg4 in.mp4
    stock -lavfi color=red@0.6:s=32x16,format=rgba -frames:v 1 -update 1 logo.png
    manual $GIF marked.gif
    equal "$(rgb_at 450 60 marked.gif), $(rgb_at 20 20 marked.gif)" '2 0 1, 0 0 3'
}

test_bounce_recipe() {
    stock -lavfi color=s=480x8:d=0.16,geq=40+N*56:128:128 -c:v mpeg4 in.mp4
    manual $GIF bounce.gif
    equal "$(stock -i bounce.gif -vf crop=1:1,format=gray -f rawvideo - | od -An -tu1 -w1 -v | awk '{ print int($1 / 64) }' | xargs)" '0 1 2 3 2 1'
    equal "$(delays bounce.gif)" '4 4 4 4 4 4'
}

test_dist_caption_bar() {
    need_part drawtext
    stock -lavfi color=blue:s=640x120:d=0.04 -c:v mpeg4 in.mp4
    manual $GIF bar.gif
    equal "$(probe stream=height bar.gif): $(rgb_at 4 4 bar.gif), $(rgb_at 4 70 bar.gif)" '154: 3 3 3, 0 0 3'
    black=$(stock -i bar.gif -vf crop=480:64:0:0,format=gray -f rawvideo - | tr -d '\100-\377' | wc -c)
    [ "$black" -gt 200 ] || fail "$black pixels are black"
}

test_dist_animated_webp() {
    need_part libwebp_anim
    stock -lavfi testsrc2=s=640x64:d=0.12 -c:v mpeg4 in.mp4
    manual $GIF out.webp
    equal "$(grep -ao ANMF out.webp | wc -l)" 3
}
