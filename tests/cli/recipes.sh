# shellcheck shell=sh
# The manual's remaining commands, each against a result made in another way.

# NVENC is given no -tune lossless in the manual, so a real one may lose this much.
ENCODED=32

# footage FRAMES SIZE [OPTION...]: makes in.mp4.
footage() {
    need_samples
    graph=trim=end_frame=$1,scale=$2,setsar=1
    shift 2
    stock -i "$SAMPLES/vtest.avi" "$@" -vf "$graph" -c:v mpeg4 -q:v 1 in.mp4
}

unlike() {
    if (alike "$@") 2>"$TMP/why"; then fail "$2 is still like $3"; fi
    grep 'have [0-9]* dB' "$TMP/why"
}

test_recipe_hides_a_detectors_boxes() {
    footage 3 384:288 -f lavfi -i sine=d=1 -c:a pcm_s16le
    echo 2,-1,101,101,60,120,0.9 >people.txt
    manual docs/filters/redact_cuda.md hidden.mp4
    equal "$("$LEAN/ffprobe" -v error -show_entries stream=codec_type -of csv=p=0 hidden.mp4 | xargs)" 'video audio'
    for part in 60:120:100:100 180:288:200:0; do
        stock -i hidden.mp4 -an -vf crop=$part -c:v ffv1 part-${part%%:*}.mkv
    done
    alike $ENCODED part-180.mkv in.mp4 crop=180:288:200:0
    unlike 26 part-60.mkv in.mp4 crop=60:120:100:100
}

# Each box is filled in each frame, and most of the picture is not.
test_redaction_covers_every_box() {
    need_samples
    awk 'BEGIN { srand(1); for (n = 0; n < 150; n++) print int(n / 10) + 1 ",-1," rand() * 200 - 9 "," rand() * 150 - 9 "," 5 + rand() * 9 "," 9 + rand() * 20 ",0.9" }' >boxes.txt
    ff -i "$SAMPLES/vtest.avi" -frames:v 15 -vf convert_cuda=192,redact_cuda=boxes.txt:mode=fill:color=black:hold=0,hwdownload,format=yuv420p,extractplanes=y \
        -f rawvideo - | od -An -v -tu1 -w192 >rows
    awk -F '[ ,]+' 'NR == FNR { for (y = int($4 - 1); y < $4 - 1 + $6; y++) for (x = int($3 - 1); x < $3 - 1 + $5; x++) box[$1, x, y]; next }
        { for (i = 2; i <= NF; i++) { black += $i == 16; if ((int((FNR - 1) / 144) + 1, i - 2, (FNR - 1) % 144) in box && $i != 16) exit 1 } }
        END { if (FNR != 15 * 144 || black > FNR * 192 / 4) exit 1 }' boxes.txt rows || fail "a box shows through"
}

test_readme_logs_and_judges() {
    yard
    manual README.md events.jsonl
    equal "$(spans motion events.jsonl)" '3 5 10 11'
    clip master null
    clip encode trim=end_frame=20
    refused 'differ in length' manual README.md verdict.json
    cp master.mp4 encode.mp4
    manual README.md verdict.json
    equal "$(fields verdict.json pass frames)" 'true 25'
}

test_recipe_hides_what_moves() {
    yard
    stock -i camera.mp4 -t 4 -vf scale=256:160 -c:v mpeg4 -q:v 1 large.mp4
    mv large.mp4 camera.mp4
    manual docs/filters/redact_cuda.md moving.mp4
    ff -i camera.mp4 -vf 'hwupload,framediff_cuda=ref=model:output=source,redact_cuda=mode=mosaic,
        redact_cuda=polygon=100 8 150 8 150 40 100 30:mode=mosaic,hwdownload,format=yuv420p' -c:v ffv1 expected.mkv
    alike 40 moving.mp4 expected.mkv
    unlike 40 moving.mp4 camera.mp4
}

test_blur_recipes() {
    footage 2 384:288
    manual docs/filters/boxblur_row_cuda.md streaks.mp4
    ones=$(yes 1 | head -n 17 | xargs)
    alike $ENCODED streaks.mp4 in.mp4 "convolution=0m=$ones:1m=$ones:2m=$ones:0mode=row:1mode=row:2mode=row"
    manual docs/filters/boxblur_cuda.md soft.mp4
    alike $ENCODED soft.mp4 in.mp4 boxblur=10:3:5:3
    manual docs/filters/boxblur_cuda.md moves.mp4
    alike $ENCODED moves.mp4 in.mp4 "split[p][q];[q]crop=320:180:'10+40*t':20,boxblur=24:3[r];[p][r]overlay='10+40*t':20"
    manual docs/filters/boxblur_cuda.md jumps.mp4
    alike $ENCODED jumps.mp4 in.mp4 'split[p][q];[q]crop=320:180:10:20,boxblur=24:3[r];[p][r]overlay=10:20'
}

test_lab_recipes() {
    footage 2 192:160
    manual docs/filters/rgb2lab_cuda.md lab.mkv
    alike 36 first.png in.mp4
    manual docs/filters/rgb2lab_cuda.md lab.f32
    equal "$(wc -c <lab.f32)" $((2 * 192 * 160 * 12))
    od -An -v -tf4 -w4 -N $((192 * 160 * 4)) lab.f32 | awk '{ sum += $1 } END { exit !(sum / NR > 45 && sum / NR < 55) }'
    manual docs/filters/lab2rgb_cuda.md smooth.mp4
    alike 28 smooth.mp4 in.mp4
}

test_palette_recipes() {
    footage 2 384:288
    manual docs/filters/palettegen_cuda.md colours.png
    equal "$(probe stream=width,height colours.png)" 16,16
    manual docs/filters/dither_cuda.md 320,dither_cuda
    alike 30 out.gif in.mp4 scale=320:240
    manual docs/filters/dither_cuda.md palette.png
    alike 28 out.gif in.mp4 scale=320:240
    cp "$SAMPLES/main10.hevc" 10bit.hevc
    manual docs/filters/dither_cuda.md 10bit.hevc
    equal "$(probe stream=pix_fmt out.mp4)" yuv420p
    alike $ENCODED out.mp4 10bit.hevc
}

test_panel_recipes() {
    stock -lavfi color=white:s=200x100,format=rgb24,drawbox=0:0:100:100:black:t=fill -frames:v 1 -update 1 photo.png
    manual docs/filters/dither_cuda.md panel.bin
    equal "$(wc -c <panel.bin) $(od -An -tx1 -N 1 panel.bin | xargs) $(od -An -tx1 -j 191999 panel.bin | xargs)" '192000 00 11'
    printf 'GIMP Palette\n180 190 190 paper\n20 20 30 ink\n' >panel.gpl
    manual docs/filters/dither_cuda.md panel.png
    equal "$(stock -i panel.png -f rawvideo - | od -An -v -tu1 -w1 -N 200 | uniq -c | xargs)" '100 1 100 0'
}

test_difference_recipes() {
    clip master null
    clip encode drawbox=0:0:64:64:blue:t=fill
    manual docs/filters/framediff_cuda.md differences.mp4
    alike 30 differences.mp4 master.mp4 drawbox=0:0:64:64:purple:t=fill
    stock -lavfi testsrc2=s=256x160:r=2:d=2,fps=20 -c:v mpeg4 -q:v 1 -g 1 screen.mp4
    manual docs/filters/framediff_cuda.md changes.mp4
    equal "$(frames_in changes.mp4) $(probe format=duration changes.mp4)" '5 2.000000'
}
