# shellcheck shell=sh
# deltae_cuda's verdict.

VERDICT=docs/filters/deltae_cuda.md

# clip NAME FILTERS: a second of smooth colour, at 25 frames/s.
clip() {
    stock -lavfi "gradients=s=320x288:d=1:seed=1:c0=teal:c1=orange,format=yuv420p,$2" -c:v mpeg4 -q:v 2 "$1.mp4"
}

# judge OPTIONS MAIN REFERENCE [OPTION...]
judge() {
    options=$1 main=$2 reference=$3
    shift 3
    ff -v warning -i "$main.mp4" -i "$reference.mp4" -lavfi "[0:v]hwupload[a];[1:v]hwupload[b];[a][b]deltae_cuda=$options" "$@" -f null -
}

# fields FILE NAME...
fields() {
    file=$1
    shift
    for name; do sed -n "s/^  \"$name\": \([^,]*\),\$/\1/p" "$file"; done | xargs
}

test_verdict_names_the_limit_and_the_frame() {
    clip master null
    clip encode null
    manual $VERDICT verdict.json
    equal "$(fields verdict.json pass frames unpaired mean p95)" 'true 25 0 0.000000 0.000000'
    clip encode "lutyuv=y=val+20:enable='eq(n,12)'"
    refused 'exceeds max_frame_mean=3. The worst frame is number 13, at 0.480 s' manual $VERDICT verdict.json
    equal "$(fields verdict.json pass frames)" 'false 25'
    refused 'exceeds max_mean=0.1' judge max_mean=0.1 encode master
    # One frame in 25 is less than 5% of the pixels, and two are more.
    judge max_p95=3 encode master
    clip encode "lutyuv=y=val+20:enable='between(n,12,13)'"
    refused 'exceeds max_p95=3' judge max_p95=3:summary_file=verdict.json encode master
    if command -v python3 >/dev/null; then python3 -m json.tool verdict.json; fi
}

test_verdict_needs_equal_lengths() {
    clip whole null
    clip short trim=end_frame=10
    clip nearly trim=end_frame=24
    clip halved "select='not(mod(n,2))',fps=12.5"
    for case in 'short whole 10 15' 'whole short 25 15' 'nearly whole 24 1' 'whole nearly 25 1'; do
        # shellcheck disable=SC2086 # a list of words
        set -- $case
        refused 'differ in length' judge max_mean=50:summary_file=out.json "$1" "$2"
        equal "$(fields out.json pass frames unpaired)" "false $3 $4"
        judge formula=cie76 "$1" "$2" 2>log
        grep 'differ in length' log
        judge max_mean=50:shortest=1 "$1" "$2" 2>log
        [ ! -s log ] || fail "$(cat log)"
    done
    refused 'do not pair up (see max_unpaired): 13 frames were compared' judge max_mean=50 halved whole
    judge max_mean=50:max_unpaired=0.5 halved whole 2>log
    [ ! -s log ] || fail "$(cat log)"
    refused 'A limit must be' judge max_mean=-0.5 whole whole
    judge max_mean=50 whole whole -t 0.4 2>log
    [ ! -s log ] || fail "$(cat log)"
}

test_verdict_leaves_out_what_enable_does() {
    clip whole null
    clip short trim=end_frame=10
    judge "max_mean=2:summary_file=out.json:enable='gte(t,0.4)'" whole whole
    equal "$(fields out.json pass frames unpaired)" 'true 15 0'
    refused 'differ in length' judge "max_mean=2:enable='lt(t,0.2)'" whole short
}

test_verdict_pairs_up_across_containers() {
    stock -lavfi testsrc2=s=32x32:r=24000/1001:d=12 -c:v mpeg4 a.mkv
    stock -lavfi testsrc2=s=32x32:r=24000/1001:d=12 -c:v mpeg4 -video_track_timescale 600 b.mov
    for pair in 'a.mkv b.mov' 'b.mov a.mkv'; do
        ff -i "${pair% *}" -i "${pair#* }" -lavfi '[0]hwupload[a];[1]hwupload[b];[a][b]deltae_cuda=max_mean=0:summary_file=out.json' -f null -
        equal "$(fields out.json pass frames unpaired)" 'true 288 0'
    done
}

test_verdict_has_a_status_of_its_own_and_one_summary() {
    clip whole null
    clip other hflip
    echo junk >junk.mp4
    equal "$(for name in whole other junk; do status_of judge max_mean=2 $name whole; done | xargs)" '0 223 183'
    equal "$(judge summary_file=/dev/stdout whole whole | grep '"pass"' | xargs)" 'pass: true,'
}

test_summary_of_a_failed_job_does_not_pass() {
    clip whole null
    clip small scale=160:144
    for other in small missing; do
        judge summary_file=out.json whole whole
        equal "$(fields out.json pass)" true
        if judge summary_file=out.json whole $other; then fail "this cannot be compared"; fi
        equal "$(fields out.json pass frames mean)" 'false 0 null'
    done
    refused 'Cannot write the file' judge summary_file=/dev/full whole whole
}

test_verdict_warns_of_missing_tags() {
    clip untagged null
    clip tagged setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709
    judge summary_file=out.json untagged tagged 2>log
    equal "$(grep -c 'main input has no colorspace tag and is read as bt470bg, but the other has bt709' log)" 1
    grep '"main":.*"colorspace": "bt470bg".*"assumed": \["colorspace"' out.json
    judge formula=cie76 tagged tagged 2>log
    [ ! -s log ] || fail "$(cat log)"
}

test_verdict_on_inputs_that_are_shown_differently() {
    clip plain null
    clip wide setsar=4/3
    clip tall transpose
    stock -display_rotation 180 -i plain.mp4 -c copy turned.mp4
    set -- -i plain.mp4 -noautorotate -i turned.mp4 -lavfi
    refused 'cannot pass' ff "$@" '[0]hwupload[a];[1]hwupload[b];[a][b]deltae_cuda=max_mean=50:summary_file=out.json' -f null -
    equal "$(fields out.json pass turns_differ mean)" 'false true 0.000000'
    for filter in deltae_cuda framediff_cuda=ref=input framediff_cuda=ref=model:empty_scene=1; do
        warns 'differ in their rotation' "$@" "[0]hwupload[a];[1]hwupload[b];[a][b]$filter"
    done
    warns '' "$@" '[0]convert_cuda[a];[1]convert_cuda[b];[a][b]deltae_cuda'
    warns 'display aspect ratio' -i plain.mp4 -i wide.mp4 -lavfi '[0]hwupload[a];[1]hwupload[b];[a][b]deltae_cuda'
    refused 'If one has rotation metadata' judge max_mean=50 tall plain
}

test_verdict_on_a_ladder() {
    clip master null
    clip 720 scale=240:216
    clip 360 scale=160:144,hflip
    refused 'exceeds max_mean=2' manual $VERDICT 720.json
    equal "$(fields 360.json pass frames)" 'false 25'
    # Without the fixes, that failure ends the job at once. A rendition that it cuts short must not pass.
    if has_fixes || [ "$(fields 720.json pass)" != false ]; then equal "$(fields 720.json pass frames)" 'true 25'; fi
    ff -i 720.mp4 -i master.mp4 -lavfi '[0:v]hwupload[a];[1:v]convert_cuda=240:216[b];[a][b]deltae_cuda=summary_file=by-hand.json' -f null -
    judge resize=1:summary_file=720.json 720 master
    equal "$(fields 720.json mean max)" "$(fields by-hand.json mean max)"
}

test_heat_map_recipe() {
    clip master null
    clip encode drawbox=0:0:160:288:blue:t=fill
    manual $VERDICT heat.mp4
    equal "$(probe stream=color_range,color_space heat.mp4) $(wc -l <deltae.log)" 'tv,bt709 25'
    stock -i heat.mp4 -frames:v 1 -vf crop=200:2,scale=2:1:flags=neighbor,format=yuv420p,extractplanes=y -f rawvideo luma
    od -An -tu1 luma | awk '{ exit !($1 > 230 && $2 < 40) }'
}

test_verdict_on_an_untagged_master_through_convert() {
    ff -lavfi 'testsrc2=s=1280x16:d=0.04,format=nv12,hwupload,split[a][b];[a]convert_cuda[c];[c][b]deltae_cuda=max_mean=0.01' -f null -
}
