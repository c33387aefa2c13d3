# shellcheck shell=sh
# facedetect_cuda with redact_cuda. A spotter stands in for YuNet: its faces are red squares.

# Makes yunet.onnx, and in.mp4: 40 frames of 128x64. One face walks, and is not red before frame 16 nor in 26 to 30. Another sits.
make_red_faces() {
    "$CHECK" --spotter yunet.onnx
    stock -lavfi "color=0x606060:s=128x64:d=1.6,drawbox=96:40:8:8:red:fill[v];color=red:s=8x8[r];color=white:s=8x8[w];
        [v][w]overlay=x=8+8*trunc(n/8):y=8:shortest=1[u];[u][r]overlay=x=8+8*trunc(n/8):y=8:shortest=1:enable='gte(n,15)*not(between(n,25,29))'" \
        -f lavfi -i sine=d=1.6 -metadata title=secret -c:v mpeg4 -q:v 1 in.mp4
}

# frames_showing FILE CROP: the frames in which that part has a white or red pixel.
frames_showing() {
    stock -i "$1" -vf "crop=$2,format=gbrp,extractplanes=r,geq='255*gt(p(X,Y),200)',scale=1:1:flags=area" -f rawvideo - |
        od -An -v -w1 -tu1 | awk '$1 { printf "%d ", NR }' | xargs
}

test_faces_are_hidden_in_one_command() {
    make_red_faces
    manual README.md yunet.onnx,redact_cuda
    equal "$(frames_in hidden.mp4) / $(frames_showing hidden.mp4 128:64:0:0)" '40 / 1 2'
    if grep -q secret hidden.mp4; then fail 'the metadata is kept'; fi
    equal "$(manual_commands docs/filters/facedetect_cuda.md | head -n 1)" "$(cat commands)"
}

test_faces_are_reviewed_and_spared() {
    export MANUAL_LOG=warning
    make_red_faces
    manual docs/filters/facedetect_cuda.md mode=outline 2>log
    grep -q 'hides nothing' log
    equal "$(sed -n '1p; 2p; $p' faces.txt | xargs)" '# facedetect_cuda size=128x64 1,1,89,33,24,24,0.999,0,1 # facedetect_cuda frames=40'
    # The sitter shows in a yellow box, under a plate with a 1.
    stock -i review.mp4 -frames:v 1 -vf 'format=gbrp,extractplanes=g' -f rawvideo green
    equal "$(for at in 100,44 84,44 89,20 91,20; do od -An -j $((${at#*,} * 128 + ${at%,*})) -N1 -tu1 green | awk '{ print ($1 > 128) }'; done | xargs)" '0 1 0 1'
    sed -i 's/^\([0-9]*\),1,/\1,3,/' faces.txt
    for frame in 1 2; do echo "$frame,-1,1,1,24,24"; done >>faces.txt
    manual docs/filters/facedetect_cuda.md spare= 2>log
    grep -q 'the track 7, which no frame had' log
    equal "$(frames_showing hidden.mp4 80:64:0:0) / $(frames_showing hidden.mp4 48:64:80:0 | wc -w)" ' / 40'
    grep -q '"finished": true' audit.json && grep -q '"frames": 40,' audit.json && grep -q '"mode": "fill".*"spare": "3|7"' audit.json
    grep -q '{"id": 3, "spared": true, "first_frame": 1, "last_frame": 40, .*"seen": 40, .*"gaps": \[\]' audit.json
    grep -q '{"id": 2, "spared": false, "first_frame": 3, .*"first_time": 0.080000, .*"gaps": \[{"first_frame": 26, "last_frame": 30,' audit.json
}

test_a_hidden_box_wins_over_a_spared_one() {
    printf '1,3,1,1,32,16\n1,4,17,1,32,16\n' >boxes.txt
    ff -lavfi "color=white:s=64x16:d=0.04,format=nv12,hwupload,redact_cuda=boxes.txt:spare=3:mode=fill:margin=0:audit_file=a\\\"b,hwdownload,format=nv12,
        extractplanes=y,scale=4:1:flags=neighbor" -f rawvideo out
    equal "$(od -An -tu1 out | xargs)" '235 16 16 235'
    grep -qF '"audit_file": "a\"b"' 'a"b'
    refused 'spare has no meaning' ff -lavfi nullsrc,hwupload,redact_cuda=boxes.txt:spare=3:invert=1 -f null -
    refused 'no polygon' ff -lavfi nullsrc,hwupload,redact_cuda=polygon=9x9+0+0:mode=outline -f null -
}

test_a_file_of_faces_is_checked_against_the_video() {
    make_red_faces
    ff -i in.mp4 -vf convert_cuda,facedetect_cuda=yunet.onnx:boxes_file=faces.txt -f null -
    hide=redact_cuda=faces.txt:mode=fill:audit_file=audit.json
    ff -i in.mp4 -an -vf "convert_cuda=256:format=nv12,$hide,hwdownload,format=nv12" -c:v ffv1 large.mkv
    equal "$(frames_showing large.mkv 256:128:0:0)" ''
    refused 'and not for 128x128' ff -i in.mp4 -vf "scale=128:128,setsar=1,convert_cuda,$hide" -f null -
    grep -q '"finished": false' audit.json
    refused 'the video has more' ff -stream_loop 1 -i in.mp4 -vf "convert_cuda,$hide" -f null -
    refused 'the video ends at frame 30' ff -ss 0.4 -i in.mp4 -vf "convert_cuda,$hide" -f null -
    ff -t 1 -i in.mp4 -vf "convert_cuda,$hide" -f null -
    # As a spreadsheet saves it: sorted, with a byte order mark, quotes, more columns and CRLF.
    checksums ff -i in.mp4 -an -vf "convert_cuda=format=nv12,$hide,hwdownload,format=nv12" >expected
    { printf '\357\273\277' && sort -t, -k2n faces.txt | sed 's/^#.*/"&",,,,,,,,/; s/$/\r/'; } >saved.txt
    checksums ff -i in.mp4 -an -vf "convert_cuda=format=nv12,redact_cuda=saved.txt:mode=fill,hwdownload,format=nv12" >actual
    same expected actual
    sed -i '$d' faces.txt
    refused 'did not finish' ff -i in.mp4 -vf "convert_cuda,$hide" -f null -
}

test_a_clip_without_faces_is_said_to_be() {
    "$CHECK" --spotter yunet.onnx
    grey=color=gray:s=32x32:d=0.08,convert_cuda
    ff -v warning -lavfi $grey,facedetect_cuda=yunet.onnx:boxes_file=faces.txt,redact_cuda -f null - 2>log
    grep -q 'No face was found in 2 frames' log
    warns 'lists no face' -lavfi $grey,redact_cuda=faces.txt
    refused 'Give model' ff -lavfi $grey,facedetect_cuda -f null -
    refused 'Cannot read the model' ff -lavfi $grey,facedetect_cuda=none.onnx -f null -
    refused 'larger than 1 MiB' ff -lavfi $grey,facedetect_cuda=/dev/zero -f null -
    refused 'Cannot take size' ff -lavfi $grey,facedetect_cuda=yunet.onnx:size=big -f null -
    refused 'may move the picture' ff -lavfi $grey,facedetect_cuda=yunet.onnx,crop=16:16,redact_cuda -f null -
}

test_the_model_is_checked_when_it_is_downloaded() {
    mkdir bin
    # shellcheck disable=SC2016 # a script
    printf '#!/bin/sh\nwhile [ "$1" != -o ]; do shift; done\necho "<html>" >"$2"\n' >bin/curl
    chmod +x bin/curl
    cd "$ROOT" || exit
    PATH=$TMP/bin:$PATH refused 'pinned checksum' tools/build/models.sh "$TMP/models"
    equal "$(ls "$TMP/models")" ''
}

# near BOX FILE: its strongest face is within 2 pixels of left,top,width,height.
near() {
    sed -n 2p "$2" | awk -F, -v box="$1" '{ split(box, b); for (i = 1; i < 5; i++) far += ($(i + 2) - b[i]) ^ 2 > 4 } END { exit far || !NR }' ||
        fail "$(cat "$2") is not at $1"
}

test_published_weights_find_a_real_face() {
    [ -n "${MODELS:-}" ] || skip 'this needs the published weights: make models, and give MODELS=build/models'
    need_samples
    for model in "$(cd "$ROOT" && realpath "$MODELS")"/*.onnx; do
        find=facedetect_cuda=$model:boxes_file=faces.txt
        # Both published networks give this box in OpenCV, to a pixel.
        for before in format=nv12 format=p010:trc=arib-std-b67; do
            warns '' -i "$SAMPLES/astronaut.png" -vf "crop=320:256:0:0,convert_cuda=$before,$find"
            near 179,65,91,112 faces.txt
        done
        ff -i "$SAMPLES/astronaut.png" -vf "crop=96:112:176:64,scale=768:896,convert_cuda,$find" -f null -
        awk -F, '$5 > 600 && $6 > 700' faces.txt | grep -q . || fail "a face that fills the frame is missed: $(cat faces.txt)"
        cp "$model" damaged.onnx
        chmod +w damaged.onnx
        printf '\0\0' | dd of=damaged.onnx bs=1 seek=100000 conv=notrunc status=none
        refused 'is not YuNet' ff -lavfi nullsrc=d=0.04,convert_cuda,facedetect_cuda=damaged.onnx -f null -
    done
}
