# shellcheck shell=sh
# redact_cuda's box files, and what it refuses.

WHITE=color=white:s=32x16:r=10:d=0.8,format=yuv444p

# hidden OPTIONS [BEFORE]: for each frame, the first and last columns that are black in row 4, or "-".
hidden() {
    ff -lavfi "$WHITE,${2:+$2,}hwupload,redact_cuda=mode=fill:margin=0:$1,hwdownload,format=yuv444p,extractplanes=y,crop=32:1:0:4" \
        -fps_mode passthrough -f rawvideo rows
    od -An -v -w32 -tu1 rows | awk '{ a = b = ""; for (i = 1; i <= NF; i++) if ($i == 16) { b = i - 1; if (a == "") a = b } print a "-" b }' | xargs
}

# expect_hidden COLUMNS OPTIONS [BEFORE]
expect_hidden() {
    [ "$(hidden "$2" "${3:-}")" = "$1" ] || fail "$2 hides $(hidden "$2" "${3:-}"), not $1"
}

test_box_files_as_people_save_them() {
    while IFS= read -r form; do
        printf %b "$form" >boxes.txt
        expect_hidden '- 2-6 - - - - 10-13 -' boxes_file=boxes.txt:hold=0
    done <<'END'
2,-1,3.5,3,4,5,0.9,-1,-1,-1\n7,-1,11,3,4,5,0.9,-1,-1,-1\n
7 -1 11 3 4 5\n\n  2  -1 3.5 3 4 5
\0357\0273\0277frame,id,bb_left,bb_top,bb_width,bb_height\r\n2, -1, 3.5, 3, 4, 5\r\n7,-1,11,3,4,5,\r\n,,,,,\r\n
sep=;\nBild;Nr;X;Y;Breite;Hoehe\n2;-1;3,5;3;4;5\n7;-1;11;3;4;5\n
2\t-1\t3,5\t3\t4\t5\r7\t-1\t11\t3\t4\t5\r
score,Frame ID,BBox.Width,bbox_height,bbox_left,bbox_top\n0.9,2,3,5,3.5,3\n0.9,7,3,5,11,3\n
,frame,x1,y1,x2,y2\n0,2,3.5,3,6.5,8\n1,7,11,3,14,8\n
frame,cx,cy,w,h\n2,5,5,3,5\n7,12.5,5,3,5\n
"2","-1","3,5","3","4","5"\n# a note\n7.0e+00,-1.0e+00,1.1e+01,3,4,5,0.5,person\n
END
}

test_boxes_are_chosen_held_and_bridged() {
    printf '%s\n' 6,9,21,3,4,5,0.9,1 2,9,1,3,4,5,0.8,1 8,-1,9,3,2,5,0.2,3 >boxes.txt
    expect_hidden '- 0-3 5-8 10-13 15-18 20-23 - 8-9' boxes_file=boxes.txt:hold=0
    expect_hidden '0-3 0-3 0-8 10-13 15-23 20-23 20-23 -' boxes_file=boxes.txt:hold=1:min_confidence=0.5
    expect_hidden '- - - - - - - 8-9' 'boxes_file=boxes.txt:hold=0:classes=2|3'
    expect_hidden '15-18 20-23 - 8-9' boxes_file=boxes.txt:hold=0:first_frame=5 trim=start=0.4
    expect_hidden '0-3 10-13 20-23 8-9' boxes_file=boxes.txt:hold=0:frame_rate=10 "select='mod(n,2)'"
}

test_a_choice_that_leaves_no_box_is_refused() {
    echo 2,1,3,3,4,5,0.9,0 >boxes.txt
    for choice in 'classes=1/has the class 0' 'min_confidence=50/highest in boxes.txt is 0.9'; do
        refused "${choice#*/}" ff -lavfi "$WHITE,hwupload,redact_cuda=boxes.txt:${choice%/*},hwdownload" -f rawvideo out
        [ ! -s out ] || fail "frames came out"
        warns "${choice#*/}" -lavfi "$WHITE,hwupload,redact_cuda=boxes.txt:${choice%/*}:carried=1"
    done
    expect_hidden '- 2-5 - - - - - -' boxes_file=boxes.txt:hold=0:min_confidence=0.9
}

test_an_inverted_box_opens_only_where_it_was_seen() {
    printf '%s\n' 1,1,1,1,8,16 8,1,25,1,8,16 >boxes.txt
    expect_hidden '8-31 0-31 0-31 0-31 0-31 0-31 0-31 0-23' boxes_file=boxes.txt:invert=1
}

# Column 7 is 0 for someone who is not to be scored. MOTChallenge counts pixels from 1, and CVAT from 0.
test_ground_truth_hides_everyone() {
    printf '%s\n' 1,1,5,3,4,5,1,1,1.0 3,2,11,3,4,5,0,1,0.5 >gt.txt
    expect_hidden '4-8 - 10-14 - - - - -' boxes_file=gt.txt:hold=0:min_confidence=0.5
    expect_hidden '4-7 - 10-13 - - - - -' boxes_file=gt.txt:hold=0:first_pixel=1
    expect_hidden '5-8 - 11-14 - - - - -' boxes_file=gt.txt:hold=0:first_pixel=0
    warns 'min_confidence is not used' -lavfi "$WHITE,hwupload,redact_cuda=gt.txt:min_confidence=0.5"
}

test_a_detector_that_skipped_frames() {
    echo '0 0.0625 0.5 0.125 1' >clip_1.txt
    echo '0 0.5625 0.5 0.125 1' >clip_2.txt
    expect_hidden '0-3 0-3 0-3 0-19 0-19 16-19 16-19 16-19' boxes_file=clip_%d.txt:hold=0:frame_step=3
    set -- -lavfi color=s=32x16:r=10:d=2,hwupload,redact_cuda=clip_%d.txt
    warns 'give frame_step' "$@"
    warns '' "$1" "$2:frame_step=10"
}

test_frames_for_a_detector_are_not_duplicated() {
    stock -lavfi "$WHITE,select='not(between(n,2,4))'" -fps_mode passthrough -c:v mpeg4 in.mp4
    mkdir frames
    manual docs/filters/redact_cuda.md frames/
    equal "$(find frames -type f | wc -l)" 5
}

test_boxes_are_scaled_from_their_stated_size() {
    echo 1,1,9,1,8,32 >boxes.txt
    expect_hidden '4-7 - - - - - - -' boxes_file=boxes.txt:hold=0:boxes_size=64x32
    expect_hidden '4-7 - - - - - - -' boxes_file=boxes.txt:hold=0:boxes_size=64x32 scale=64:32,scale=32:16
    expect_hidden '4-7 4-7' polygon=8x32+8+0:boxes_size=64x32 trim=end_frame=2
    expect_hidden '4-7 - - - - - - -' boxes_file=boxes.txt:hold=0:boxes_size=64x32 scale=80:40,crop=64:32,scale=32:16
    set -- redact_cuda=boxes.txt:boxes_size
    for way in crop=16:8,scale=32:16,hwupload hflip,hwupload convert_cuda=crop=16x8 "geq='p(X+1,Y)',hwupload"; do
        refused 'cannot just be scaled' ff -lavfi "$WHITE,$way,$1=32x16" -f null -
    done
    warns '' -lavfi "$WHITE,geq='p(X,Y)',hwupload,$1=32x16:trust=geq"
    refused 'one of them is rotated' hidden_status boxes.txt:boxes_size=32x64
    warns 'another aspect ratio' -lavfi "$WHITE,hwupload,$1=64x64"
}

# dark_after FILTERS: how many dark samples are left when a dark box has moved, and the filters have come before redact_cuda.
dark_after() {
    ff -lavfi "color=white:s=320x180:d=0.12,format=yuv444p,drawbox=100:70:20:20:black:fill:enable='eq(n,2)',hwupload,
        framediff_cuda=ref=model:output=source,$1,redact_cuda=mode=fill:color=white${2:-},hwdownload,format=yuv444p,extractplanes=y" -f rawvideo out &&
        od -An -v -w1 -tu1 out | awk '$1 < 200 { n++ } END { print n + 0 }'
}

test_motion_follows_convert_cuda_and_no_other_mover() {
    for way in null convert_cuda=640 convert_cuda=crop=160x90+80+60:w=320 convert_cuda=rotate=90,convert_cuda=90:rotate=180 \
        hwdownload,format=yuv444p,lutyuv,hwupload; do
        equal "$(dark_after "$way")" 0
    done
    for way in crop=160:90:80:60,scale=320:180 hflip "geq='p(X-50,Y)'" scale=160:90 zoompan=2:d=1:s=320x180; do
        refused 'may move the picture' dark_after "hwdownload,format=yuv444p,$way,hwupload,convert_cuda=320:180"
    done
    equal "$(dark_after "hwdownload,format=yuv444p,geq='p(X,Y)',hwupload" :trust=geq)" 0
    if dark_after crop=160:90:80:60,convert_cuda=320:180; then fail "crop was not noticed"; fi
}

test_yolo_files() {
    mkdir labels
    echo '0 0.0625 0.5 0.125 1 0.9 4' >labels/clip_2.txt
    printf '0 0.5625 0.5 0.125 1 4\r\n2 0.9 0.5 0.2 1 0.8\r\n' >labels/clip_004.txt
    echo junk >labels/other_3.txt
    expect_hidden '- 0-3 8-11 16-19 - - - -' boxes_file=labels/clip_%d.txt:hold=0:classes=0
    for classes in person 'person|2' person:carried=1; do
        refused 'are numbers' hidden_status "boxes_file=labels/clip_%d.txt:classes=$classes"
    done
    expect_hidden '- 0-3 8-11 16-19 - - - -' 'boxes_file=labels/clip_%d.txt:hold=0:classes=person|0:carried=1'
    refused 'No file of boxes matches' hidden_status boxes_file=labels/typo_%d.txt
    refused 'put %d in the name' hidden_status boxes_file=labels/clip_2.txt
    echo '0 16 8 4 4' >labels/clip_5.txt
    refused 'clip_5.txt:1: cannot read the boxes' hidden_status boxes_file=labels/clip_%d.txt
}

hidden_status() {
    ff -lavfi "$WHITE,hwupload,redact_cuda=$1" -f null -
}

test_redaction_fails_closed() {
    while IFS='|' read -r message form; do
        printf %b "$form" >boxes.txt
        refused "$message" hidden_status boxes_file=boxes.txt
    done <<'END'
boxes.txt:2: cannot read|1,1,2,2,4,4\r\n2,1,2,2,4\r\n
boxes.txt:2: cannot read|1,1,2,2,4,4\nframe,id,x,y,w,h\n
boxes.txt:1: cannot read|1,1,nan,2,4,4
boxes.txt:1: cannot read|1,1,2,,4,4,1
has no boxes|frame,id,x,y,w,h\n
has no boxes|
negative|1,1,2,2,-4,4
first_frame=0|0,1,2,2,4,4
header must name|frame,id,x1,y1,x2\n1,1,2,2,4
no column frame|id,x,y,w,h\n1,1,2,2,4
has no number|x,y,w,h,frame\n1,1,2,2
is too large|1,3000000000,2,2,4,4
is too large|1,1,2,2,4e12,4
has an area|1,1,2,2,0,4\n2,1,2,2,4,0
UTF-16|\0377\03761\0,\0
all miss the picture|1,1,200,2,4,4
all miss the picture|1,1,0.4,0.4,0.8,0.8
ends at frame 8|100,1,2,2,4,4
END
    yes 1,-1,2,2,4,4 | head -n 4097 >boxes.txt
    refused 'more than 4096 boxes' hidden_status boxes_file=boxes.txt
    refused 'not UTF-8' hidden_status boxes_file=/dev/zero
    refused 'Cannot open' hidden_status boxes_file=missing.txt
    refused 'Is a directory' hidden_status boxes_file=.
    refused 'Nothing was hidden' hidden_status mode=blur
    refused 'in pixels, or with %' hidden_status 'polygon=0.1 0.1 0.9 0.1 0.5 1'
    hidden_status polygon=1x1+0+0
    hidden_status carried=1
}

test_redaction_of_a_turned_clip() {
    stock -lavfi "$WHITE" -c:v ffv1 plain.mkv
    stock -display_rotation 90 -i plain.mkv -c copy turned.mkv
    echo 1,1,2,2,4,4 >boxes.txt
    refused 'put convert_cuda before' ff -noautorotate -i turned.mkv -vf hwupload,redact_cuda=boxes.txt -f null -
    ff -noautorotate -i turned.mkv -vf hwupload,redact_cuda=boxes.txt:orientation=stored -f null -
    ff -noautorotate -i turned.mkv -vf convert_cuda,redact_cuda=boxes.txt -f null -
    stored=redact_cuda=boxes.txt:orientation=stored
    refused 'may have rotated' ff -noautorotate -i turned.mkv -vf convert_cuda,$stored -f null -
    refused 'may have rotated' ff -i turned.mkv -vf hwupload,$stored -f null -
    ff -noautorotate -i turned.mkv -vf convert_cuda=upright=0,$stored -f null -
    ff -i plain.mkv -vf convert_cuda,$stored -f null -
}

test_redaction_of_pixels_that_are_not_square() {
    stock -lavfi color=white:s=88x48:d=0.04,setsar=16/11 -c:v ffv1 wide.mkv
    echo 1,1,61,9,10,8 >boxes.txt
    set -- redact_cuda=boxes.txt:mode=fill:margin=0
    for way in convert_cuda,boxblur_cuda=0 scale=127:48,hwupload; do
        refused 'anamorphic, and the filters made 88x48' ff -i wide.mkv -vf "$way,$1" -f null -
    done
    refused anamorphic ff -i wide.mkv -vf convert_cuda,redact_cuda=polygon=10x8+60+8 -f null -
    ff -i wide.mkv -vf 'convert_cuda,redact_cuda=polygon=0 0 50% 0 0 50%' -f null -
    for way in "convert_cuda=88:48,$1" "convert_cuda,$1:orientation=stretched" "convert_cuda,$1:boxes_size=128x48" "crop=80:48:0:0,hwupload,$1"; do
        ff -i wide.mkv -vf "$way,hwdownload,format=yuv420p,crop=10:8:60:8,extractplanes=y" -f rawvideo box.gray
        equal "$(od -An -v -tu1 box.gray | xargs -n 1 | sort -u)" 16
    done
}

test_redaction_warns_of_a_scaled_or_cropped_picture() {
    echo 1,1,2,2,4,4 >boxes.txt
    for way in 64x32/scale=64:32,hwupload 16x8/convert_cuda=16; do
        warns "made 32x16 into ${way%/*}. If the boxes are for the first size, they will miss" \
            -lavfi "$WHITE,${way#*/},redact_cuda=boxes.txt"
    done
    for way in crop=24:16 hflip transpose "geq='p(X,Y)'"; do
        warns "${way%%=*} may crop, pad or flip" -lavfi "$WHITE,$way,convert_cuda,redact_cuda=polygon=4x4+2+2"
    done
    stock -lavfi "$WHITE" -c:v ffv1 plain.mkv
    stock -display_rotation 90 -i plain.mkv -c copy turned.mkv
    warns '' -i turned.mkv -vf convert_cuda,redact_cuda=boxes.txt
}

test_redaction_of_motion_in_a_turned_clip() {
    stock -lavfi "$WHITE,drawbox=2:2:4:4:gray:fill:enable=n" -frames:v 2 -c:v ffv1 plain.mkv
    stock -display_rotation 180 -i plain.mkv -c copy turned.mkv
    set -- framediff_cuda=output=source redact_cuda=mode=fill:color=white:margin=0,hwdownload,format=yuv444p,extractplanes=y
    refused 'hflip may move' ff -noautorotate -i turned.mkv -vf "hwupload,$1,hwdownload,format=yuv444p,hflip,hwupload,$2" -f null -
    for way in "convert_cuda,$1" "hwupload,$1,convert_cuda" "hwupload,$1" "hwupload,$1,convert_cuda=upright=0"; do
        ff -noautorotate -i turned.mkv -vf "$way,$2" -f rawvideo hidden.gray
        equal "$(od -An -v -tu1 hidden.gray | xargs -n 1 | sort -u)" 235
    done
}

test_redaction_by_time_needs_a_steady_clip() {
    stock -lavfi "$WHITE" -c:v ffv1 plain.mkv
    stock -i plain.mkv -c copy -output_ts_offset 0.3 late.mkv
    stock -i plain.mkv -vf "select='not(eq(n,3))'" -fps_mode passthrough -c:v ffv1 uneven.mkv
    echo 3,1,2,2,4,4 >boxes.txt
    set -- hwupload,redact_cuda=boxes.txt:frame_rate
    refused 'at 0.3 s the number 4 and not 1' ff -copyts -i late.mkv -vf "$1=10" -f null -
    refused 'the number 5 and not 1' ff -copyts -i late.mkv -vf "fps=5,$1=10" -f null -
    refused 'at 0.4 s the number 5 and not 4' ff -i uneven.mkv -vf "$1=10" -f null -
    refused 'its rate differs' ff -i plain.mkv -vf "$1=12" -f null -
    warns '' -copyts -i late.mkv -vf "$1=0"
    warns '' -copyts -ss 0.2 -i plain.mkv -vf "$1=10"
    warns '' -i plain.mkv -vf "fps=5,$1=10"
}

test_redaction_warns_of_frames_left_out() {
    stock -lavfi "$WHITE" -c:v ffv1 plain.mkv
    echo 1,1,2,2,4,4 >boxes.txt
    set -- redact_cuda=boxes.txt
    for way in fps=5,hwupload select=n,hwupload hwupload,framediff_cuda=drop=1:output=source; do
        warns 'drop or add frames' -i plain.mkv -vf "$way,$1"
    done
    for way in loop=1:1 tpad=start=1; do
        ff -v warning -i plain.mkv -vf "$way,hwupload,$1" -f null - 2>&1 | grep 'drop or add frames'
    done
    for way in select=n,setpts=N/10/TB,hwupload hwupload,framediff_cuda=close_gaps=1:output=source; do
        warns 'drop or add frames' -i plain.mkv -vf "$way,$1:frame_rate=10"
    done
    warns '' -i plain.mkv -vf "setpts=PTS-STARTPTS,select=n,hwupload,$1:frame_rate=10"
    warns 'start may be cut off' -ss 0.2 -i plain.mkv -vf "hwupload,$1"
    warns 'start may be cut off' -ss 0.2 -i plain.mkv -vf "hwupload,$1:frame_rate=10"
    warns 'start may be cut off' -i plain.mkv -vf "trim=start_frame=2,hwupload,$1"
    warns '' -ss 0.2 -i plain.mkv -vf "hwupload,$1:first_frame=3"
    warns '' -t 0.5 -i plain.mkv -ss 0.2 -vf "setpts=PTS,hwupload,framediff_cuda=output=source,$1,fps=5"
}

test_redaction_of_a_picture_framed_anew() {
    narrowing
    echo '0 0.5 0.5 0.2 0.2' >box_1.txt
    set -- redact_cuda=box_%d.txt
    warns 'crop may crop, pad' -lavfi "$WHITE,crop=16:8,hwupload,$1"
    warns 'pad may crop, pad' -lavfi "$WHITE,pad=32:32,hwupload,$1"
    warns 'convert_cuda may crop, pad' -i narrowing%d.png -vf "format=bgra,convert_cuda,$1"
    warns '' -lavfi "$WHITE,convert_cuda=20:20,$1"
    set -- -i narrowing%d.png -vf
    refused 'changed from 64x32 to 32x32' ff "$@" format=bgra,hwupload,redact_cuda=polygon=8x8+4+4,convert_cuda -f null -
    warns '' "$@" 'format=bgra,hwupload,redact_cuda=polygon=0 0 50% 0 0 50%,convert_cuda'
}

test_redaction_by_a_mask_that_does_not_fit() {
    stock -lavfi "$WHITE" -c:v ffv1 plain.mkv
    stock -display_rotation 180 -i plain.mkv -c copy turned.mkv
    for frames in 1 5; do stock -i plain.mkv -frames:v $frames -c copy $frames.mkv; done
    masked() {
        ff -noautorotate -i "$1.mkv" -noautorotate -i "$2.mkv" -lavfi "[0]hwupload[a];[1]hwupload[b];[a][b]redact_cuda=mask=1${3:-}" -f null -
    }
    refused 'differ in their rotation' masked turned plain
    refused 'differ in their rotation' masked plain turned :orientation=stored
    masked turned plain :orientation=stored
    masked turned turned
    refused 'may have rotated' ff -i turned.mkv -i plain.mkv -lavfi '[0]hwupload[a];[1]hwupload[b];[a][b]redact_cuda=mask=1:orientation=stored' -f null -
    refused 'last as long' masked plain 5
    masked plain 5 :shortest=1
    masked plain 1
}
