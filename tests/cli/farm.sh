# shellcheck shell=sh
# The farm worker: chunks, failures and resuming.

WORKER=$ROOT/tools/farm/worker.sh

# chunks_equal_one_pass FILTERS INPUT WORKER_OPTION...
chunks_equal_one_pass() {
    filters=$1 input=$2
    shift 2
    rm -f ./*.crc
    "$WORKER" "$@" "$filters" "$input" whole.crc -f framecrc
    "$WORKER" "$@" -e 0.5 "$filters" "$input" 1.crc -f framecrc
    "$WORKER" "$@" -s 0.5 -e 1.32 "$filters" "$input" 2.crc -f framecrc
    "$WORKER" "$@" -s 1.32 "$filters" "$input" 3.crc -f framecrc
    grep -v '^#' whole.crc >whole
    cat 1.crc 2.crc 3.crc | grep -v '^#' >chunks
    cmp -s whole chunks
}

test_farm_chunks_equal_one_pass() {
    stock -lavfi testsrc2=s=64x48:d=2 -c:v mpeg4 -bf 2 -g 7 in.mp4
    motion=framediff_cuda,hwdownload,format=nv12
    chunks_equal_one_pass boxblur_cuda=3:x=t*20,dither_cuda=pico8:format=pal8 in.mp4 -u nv12
    chunks_equal_one_pass dither_cuda=depth=5:temporal=1,hwdownload,format=nv12 in.mp4 -u nv12
    chunks_equal_one_pass $motion in.mp4 -u nv12 -l 0.1
    if chunks_equal_one_pass $motion in.mp4 -u nv12; then fail "framediff_cuda should need a lead-in"; fi
}

# A seek in MPEG-TS lands between keyframes, and its clock may start again.
test_farm_chunks_of_a_transport_stream() {
    stock -lavfi testsrc2=s=64x48:d=6 -c:v mpeg4 -g 100 -sc_threshold 1000000000 once.ts
    cat once.ts once.ts >'12:30.ts'
    for range in '-e 3' '-s 3 -e 8' '-s 8'; do
        # shellcheck disable=SC2086 # a list of words
        "$WORKER" -u nv12 $range hwdownload,format=nv12 once.ts "once$range.crc" -f framecrc 2>errors || [ "$range" = '-s 8' ]
    done
    [ "$(cat once-*.crc | grep -vc '^#')" -eq 150 ] || fail "frames were lost"
    [ ! -e 'once-s 8.crc' ] || fail "a range without frames made an output"
    # The join is a fault that ffmpeg may report, but it must not cost frames silently.
    if "$WORKER" -u nv12 -s 3 hwdownload,format=nv12 12:30.ts twice.crc -f framecrc 2>errors; then
        [ "$(grep -vc '^#' twice.crc)" -eq 225 ] || fail "frames were lost"
    else
        grep -qi corrupt errors || fail "$(cat errors)"
    fi
}

test_farm_job_makes_one_regular_file() {
    stock -lavfi testsrc2=s=64x48:d=0.2 -c:v ffv1 in.mkv
    refused 'was not written' "$WORKER" -u nv12 dither_cuda=mono:format=pal8 in.mkv out/%d.png
    [ -z "$(ls -A out)" ] || fail "it left $(ls -A out)"
    refused 'regular file' "$WORKER" -u nv12 framediff_cuda in.mkv /dev/null -f null
}

test_farm_chunks_from_nvdec() {
    need_gpu NVDEC
    need_samples
    chunks_equal_one_pass framediff_cuda,dither_cuda=gray4:format=pal8 "$SAMPLES/movie-hello.mp4" -l 0.1
}

test_farm_resumes_after_a_kill_and_a_corrupt_input() {
    need parallel
    mkdir in
    for name in 'a b' killed stopped cut junk; do
        stock -lavfi testsrc2=s=64x48:d=1 -c:v ffv1 "in/$name.mkv"
    done
    cp in/cut.mkv good.mkv
    head -c 20000 good.mkv >in/cut.mkv
    echo junk >in/junk.mkv

    # This ffmpeg plays two inputs slowly, and once it has written a part of each, ends the worker that was started.
    cat >dying <<END
#!/bin/sh
case "\$*" in *killed*) signal=KILL ;; *stopped*) signal=TERM ;; *) exec "$FFMPEG" "\$@" ;; esac
for part; do :; done
echo \$\$ >>pids
(until [ -s "\$part" ]; do sleep 0.1; done; kill -\$signal \$WORKER_PARENT) &
exec "$FFMPEG" -readrate 0.01 "\$@"
END
    chmod +x dying
    farm() {
        HOME=$TMP parallel --will-cite -j 2 --joblog log --resume-failed \
            "$WORKER" -u nv12 boxblur_cuda,hwdownload,format=nv12 '{}' 'out/{/.}.nut' -c:v rawvideo -flush_packets 1 ::: in/*.mkv
    }
    if FFMPEG=$TMP/dying farm 2>errors; then fail "the failures were not reported"; fi
    # shellcheck disable=SC2016 # for the inner shell
    timeout 20 sh -c 'until [ "$(ls -A out)" = "a b.nut" ]; do sleep 0.1; done' || fail "after the failures: $(ls -A out)"
    while read -r pid; do
        if kill -0 "$pid" 2>/dev/null; then fail "ffmpeg outlives its worker"; fi
    done <pids

    cp good.mkv in/cut.mkv
    cp good.mkv in/junk.mkv
    ln 'out/a b.nut' finished
    farm
    "$WORKER" -u nv12 nonsense in/cut.mkv 'out/a b.nut'
    [ "$(find out -samefile finished)" = 'out/a b.nut' ] || fail "finished work was done again"
    [ "$(find out -type f | wc -l)" -eq 5 ] || fail "after resuming: $(ls -A out)"
    checksums ff -i good.mkv -vf format=nv12,hwupload,boxblur_cuda,hwdownload,format=nv12 >expected
    for output in out/*; do
        checksums stock -i "$output" >actual
        same expected actual
    done
}

test_farm_tries_need_no_lock() {
    stock -lavfi testsrc2=s=64x48:d=1 -c:v ffv1 in.mkv
    name=$(printf '%0248d.nut' 0)
    job() {
        "$WORKER" -u nv12 hwdownload,format=nv12 in.mkv "out/$name" -c:v rawvideo -flush_packets 1
    }
    # One try stalls half way, as on a host that nobody can reach, while another finishes.
    # shellcheck disable=SC2016 # for that script
    printf '#!/bin/sh\nfor part; do :; done\necho half >"$part"\ntouch stalled\nuntil [ -e go ]; do sleep 0.1; done\n' >slow
    chmod +x slow
    FFMPEG=$TMP/slow job &
    until [ -e stalled ]; do sleep 0.1; done
    job
    touch go
    wait $!
    equal "$(ls -A out) $(frames_in "out/$name")" "$name 25"
}

test_farm_judges_by_ffmpegs_own_errors() {
    stock -lavfi testsrc2=s=64x48:d=1 -c:v mpeg4 in.ts
    printf '#!/bin/sh\necho "Svt[info]: a banner" >&2\nexec "%s" "$@"\n' "$FFMPEG" >chatty
    chmod +x chatty
    FFMPEG=$TMP/chatty "$WORKER" -c convert_cuda=format=nv12,hwdownload,format=nv12 in.ts whole.nut -c:v rawvideo
    equal "$(frames_in whole.nut)" 25
}

# damaged_inputs_fail WORKER_OPTION...
damaged_inputs_fail() {
    need_samples
    stock -t 2 -i "$SAMPLES/movie-hello.mp4" -an -c copy whole.ts -t 2 -an -c copy zeroed.mkv -t 2 -an -c copy -movflags faststart whole.mp4
    size=$(wc -c <whole.mp4)
    head -c $((188 * 40)) whole.ts >cut.ts
    head -c $((size / 2)) whole.mp4 >cut.mp4
    dd if=/dev/zero of=zeroed.mkv bs=1000 seek=3 count=4 conv=notrunc 2>/dev/null
    "$WORKER" "$@" hwdownload,format=nv12 whole.ts whole.crc -f framecrc
    for file in cut.ts cut.mp4 zeroed.mkv; do refused "$file failed" "$WORKER" "$@" hwdownload,format=nv12 $file out.crc -f framecrc; done
}

test_farm_fails_damaged_inputs() {
    damaged_inputs_fail -u nv12
}

test_farm_fails_damaged_inputs_from_nvdec() {
    need_fixes "damage that NVDEC conceals"
    need_gpu NVDEC
    damaged_inputs_fail
}

# farm_recipe TEXT: runs that command of the manual.
farm_recipe() {
    ln -sfn "$ROOT/tools" tools
    manual docs/farms.md "$1"
}

test_farm_runs_the_readmes_jobs() {
    yard
    stock -i camera.mp4 -f lavfi -i sine=d=14 -vf scale=256:160,setsar=1 -t 6 -c:v mpeg4 -q:v 1 -c:a pcm_s16le in.mov
    farm_recipe gif_cuda
    equal "$(probe stream=width:format=duration out/clip.gif)" '320 6.000000'
    echo 1,1,20,20,60,60 >boxes.txt
    farm_recipe redact_cuda
    equal "$("$LEAN/ffprobe" -v error -show_entries stream=codec_name -of csv=p=0 out/hidden.mov | xargs)" 'h264 pcm_s16le'
    farm_recipe events_file
    equal "$(spans motion out/events.jsonl) $(wc -l <logs/stats.log)" '3 5 60'
    cp in.mov encode.mov
    farm_recipe summary_file
    equal "$(fields out/verdict.json pass frames)" 'true 60'
    rm out/verdict.json
    stock -i in.mov -an -vf trim=end=3 -c:v mpeg4 -q:v 1 encode.mov
    refused 'differ in length' farm_recipe summary_file
    equal "$(fields out/verdict.json.failed pass frames)" 'false 30'
    equal "$(find out logs -mindepth 1 | sort | xargs)" 'logs/stats.log out/clip.gif out/events.jsonl out/hidden.mov out/verdict.json.failed'
}

test_farm_chunks_of_a_redaction() {
    stock -lavfi testsrc2=s=64x48:d=2 -c:v mpeg4 -bf 2 -g 7 in.mp4
    printf '%s\n' 20,1,2,2,20,20 50,1,40,20,20,20 >boxes.txt
    for rate in '' :frame_rate=0 :frame_rate=25; do
        chunks_equal_one_pass "redact_cuda@r=boxes_file=boxes.txt$rate,hwdownload,format=nv12" in.mp4 -u nv12
    done
    stock -itsoffset 0.2 -i in.mp4 -f lavfi -i sine=d=1 -c:v copy -c:a pcm_s16le late.mkv
    refused 'starts late' "$WORKER" -u nv12 -s 0 -e 1 redact_cuda=boxes.txt:frame_rate=25,hwdownload,format=nv12 late.mkv late.crc -f framecrc
}

test_farm_array_runs_each_job_once() {
    seq 500 | sed 's/$/ "a b" \r/' >jobs.txt
    for task in 1 2 3; do
        SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=3 SLURM_ARRAY_TASK_COUNT=3 \
            "$ROOT/tools/farm/slurm-array.sh" echo jobs.txt 4
    done | sort -n >ran
    seq 500 | sed 's/$/ a b/' >expected
    same expected ran
}

test_farm_keeps_audio_and_an_empty_log() {
    stock -f lavfi -i color=s=64x48:d=0.4 -f lavfi -i sine=d=0.4 -c:v mpeg4 -c:a pcm_s16le IMG.MOV
    "$WORKER" -u nv12 hwdownload,format=nv12 IMG.MOV OUT.MOV -c:v mpeg4 -metadata 'title=a -f b'
    equal "$("$LEAN/ffprobe" -v error -show_entries stream=codec_name -of csv=p=0 OUT.MOV | xargs)" 'mpeg4 pcm_s16le'
    "$WORKER" -u nv12 framediff_cuda=ref=model:pre_roll=1:events_file=@OUT@ IMG.MOV quiet.jsonl
    equal "$(wc -c <quiet.jsonl)" 0
    refused 'cannot be the output' "$WORKER" -u nv12 -f ./same framediff_cuda=events_file=@OUT@:stats_file=@1@ IMG.MOV same
}
