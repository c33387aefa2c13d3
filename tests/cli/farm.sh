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

    # This ffmpeg plays two inputs slowly, and once it has written a part of each, ends its worker.
    cat >dying <<END
#!/bin/sh
case "\$*" in *killed*) signal=KILL ;; *stopped*) signal=TERM ;; *) exec "$FFMPEG" "\$@" ;; esac
for part; do :; done
worker=\$PPID
(until [ -s "\$part" ]; do sleep 0.1; done; kill -\$signal \$worker; kill -KILL \$\$ 2>/dev/null) &
exec "$FFMPEG" -readrate 0.01 "\$@"
END
    chmod +x dying
    farm() {
        HOME=$TMP parallel --will-cite -j 2 --joblog log --resume-failed \
            "$WORKER" -u nv12 boxblur_cuda,hwdownload,format=nv12 '{}' 'out/{/.}.nut' -c:v rawvideo -flush_packets 1 ::: in/*.mkv
    }
    if FFMPEG=$TMP/dying farm 2>errors; then fail "the failures were not reported"; fi
    [ "$(ls out)" = 'a b.nut' ] || fail "after the failures: $(ls out)"
    [ "$(find out -name ".*")" = out/.part.killed.nut ] || fail "only the killed job can leave a part: $(ls -A out)"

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
