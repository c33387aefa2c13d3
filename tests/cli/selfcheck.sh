# shellcheck shell=sh
# The binary tarball's self-check. It runs the ffmpeg without sanitizers, since the cases have their own tests.

SELFCHECK=tools/selfcheck/run.sh

# Lays the self-check out as the tarball does.
stage_selfcheck() {
    need_samples
    (cd "$ROOT" && tools/build/selfcheck.sh "$CHECK" "$SAMPLES" "$TMP/tools/selfcheck")
    on_gpu || export LD_LIBRARY_PATH="$ROOT/build/hostcuda"
    export FFMPEG="$LEAN/ffmpeg"
}

stage_selfcheck_on_the_driver() {
    on_gpu && skip "this needs the test driver"
    stage_selfcheck
}

# reports STATUS PATTERN LINE...: the self-check ends so, and its report has these lines.
reports() {
    equal "$(status_of $SELFCHECK "$2" && cat output >&2)" "$1"
    shift 2
    for line; do grep -qxE -e "$line" output || fail "no line is '$line'"; done
}

# check_report FILE: nothing is missing or failed, and only what needs NVDEC is skipped on the test driver.
check_report() {
    cat "$1"
    grep -q "^version: .*-cudafilters$(cat "$ROOT/VERSION")$" "$1"
    for name in $(case_names "$ROOT/tests/fate") facedetect; do
        grep -qx "$name  *ok" "$1" || fail "$name did not pass"
    done
    absent=0
    ! on_gpu || grep -q '^driver: [0-9]' "$1"
    on_gpu || absent=$(grep -c '^nvdec-' "$1")
    equal "$(tail -n 1 "$1")" "$(grep -c ' ok$' "$1") passed, 0 failed, $absent skipped"
}

# The wrapper notes the commands that succeed.
test_selfcheck_passes_and_covers_every_filter() {
    need_fixes 'the self-check'
    stage_selfcheck
    # shellcheck disable=SC2016 # a script
    printf '#!/bin/sh\n"%s" "$@" && echo "$*" >>"%s"\n' "$FFMPEG" "$TMP/succeeded" >noting
    chmod +x noting
    FFMPEG=./noting
    manual docs/selfcheck.md run.sh >report || fail "$(grep -v ' ok$' report)"
    check_report report
    for name in $(cd "$ROOT" && . tools/build/lib.sh && components); do
        grep -qw "$name" succeeded || fail "no check runs $name: add a case to tests/fate"
    done
}

test_dist_selfcheck() {
    need_part libwebp_anim
    env -u FFMPEG "${FFMPEG%/bin/*}/$SELFCHECK" >report || fail "$(grep -v ' ok$' report)"
    check_report report
}

test_selfcheck_fails_on_a_wrong_result() {
    stage_selfcheck
    sed -i '$s/0x.*/0x00000000/' tools/selfcheck/ref/boxblur-bgra
    sed -i '$d' tools/selfcheck/ref/boxblur-region
    sed -i '/^deltae-blurred/s/boxblur_cuda=1:1/boxblur_cuda=2:1/' tools/selfcheck/fate/deltae.txt
    reports 1 '^(boxblur-(bgra|region|yuv420p)|deltae-blurred)$' 'boxblur-bgra +FAILED: got ".*", and not ".*0x00000000"' \
        'boxblur-region +FAILED: got "0, 4,.*", and not "no more"' 'deltae-blurred +FAILED: nothing came out' '1 passed, 3 failed, 0 skipped'
    reports 2 nothing "error: no check matches 'nothing'"
    FFMPEG=/usr/bin/false reports 2 . 'error: /usr/bin/false does not run.*'
}

test_selfcheck_names_the_cards() {
    stage_selfcheck_on_the_driver
    mkdir bin
    printf '#!/bin/sh\necho "0, Tesla T4, 7.5, 15360 MiB, 550.54"; echo "1, Quadro P400, 6.1, 2048 MiB, 550.54"\n' >bin/nvidia-smi
    chmod +x bin/nvidia-smi
    PATH=$TMP/bin:$PATH CUDA_VISIBLE_DEVICES=1,0 reports 0 ^chain 'card 0: Tesla T4, compute capability 7.5, 15360 MiB' \
        'card 1: Quadro P400, .*' 'driver: 550.54' 'checked: card 1'
}

test_selfcheck_fails_with_the_driver() {
    stage_selfcheck_on_the_driver
    HOSTCUDA_FAIL=cuLaunchKernel:1 reports 1 '^(chain|gif-matte|facedetect|nvenc-lab)$' \
        'chain +FAILED: .*cuLaunchKernel.*reported by the test driver.*' '0 passed, 4 failed, 0 skipped'
    HOSTCUDA_FAIL=cuInit:1 reports 2 . 'error: there is no usable GPU: .*cuInit.*'
}

# On an H100 this meets the real refusal.
test_selfcheck_skips_a_missing_nvenc() {
    case $MACHINE in *no-nvenc*) ;; *) skip 'this card has NVENC' ;; esac
    stage_selfcheck
    if on_gpu; then
        LD_LIBRARY_PATH=$(echo "$LD_LIBRARY_PATH" | cut -sd: -f2-)
    else
        export NVENC_FAULT=absent
    fi
    reports 0 '^(chain|nvenc-lab|nvenc-hevc-10-bit)$' 'nvenc-lab +skipped: .+' '1 passed, 0 failed, 2 skipped'
}

test_selfcheck_fails_on_a_bad_nvenc() {
    stage_selfcheck_on_the_driver
    NVENC_FAULT=wrong reports 1 'nvenc-(boxblur|hevc-10-bit)$' 'nvenc-boxblur +FAILED: got .*' '0 passed, 2 failed, 0 skipped'
    NVENC_FAULT=full reports 1 'nvenc-boxblur$' 'nvenc-boxblur +FAILED: .*out of memory.*'
}

# tests/bin/ffmpeg decodes in software where NVDEC is asked for. Without its loop filter, that is a bad decoder.
test_selfcheck_judges_nvdec() {
    stage_selfcheck_on_the_driver
    reports 0 'nvdec-convert' 'nvdec-convert +skipped: Cannot load libnvcuvid.*'
    cat >decoder <<END
#!/bin/sh
case "\$*" in *-hwaccel*) set -- -skip_loop_filter "\$UNFILTERED" "\$@" ;; esac
FFMPEG='$FFMPEG' exec '$ROOT/tests/bin/ffmpeg' "\$@"
END
    chmod +x decoder
    FFMPEG=./decoder
    UNFILTERED=none reports 0 ^nvdec '[1-9][0-9]* passed, 0 failed, 0 skipped'
    UNFILTERED=all reports 1 'nvdec-(boxblur|to-nvenc)$' 'nvdec-boxblur +FAILED: got .*' '0 passed, 2 failed, 0 skipped'
}
