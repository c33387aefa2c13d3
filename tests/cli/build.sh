# shellcheck shell=sh
# The build's products: PTX, installed libraries, the patch series and FATE cases; and its downloads.

kernel_flags() {
    # shellcheck disable=SC2016 # make's syntax
    printf 'include %s\nall:;@echo $(KERNEL_FLAGS_%s)\n' "$ROOT/cuda/flags.mak" "$1" | MAKEFLAGS='' make -sf -
}

# nvcc's PTX needs the toolkit's own ptxas, and is assembled for the oldest and newest GPU that it knows.
# make test-ptx does the same for clang's.
test_ptx_from_nvcc() {
    need_build_tree
    need nvcc
    flags=$(kernel_flags nvcc)
    cd "$ROOT/cuda" || exit
    for kernel in */*.cu; do
        # shellcheck disable=SC2086 # a list of words
        nvcc -ptx -Werror all-warnings $flags -I. "$kernel" -o "$TMP/$(echo "$kernel" | tr / -).ptx"
    done
    cards=$(nvcc --list-gpu-code | sort -t_ -k2n | awk -F_ '$2 >= 61' | sed -n '1p; $p' | xargs)
    cd "$ROOT" && tools/build/assemble.sh ptxas "$cards" "$TMP"/*.ptx
}

test_example_builds_against_the_installed_libraries() {
    need_build_tree
    MAKEFLAGS='' make -sC "$LEAN" install-libs install-headers DESTDIR="$TMP" >/dev/null
    # shellcheck disable=SC2046 # a list of words
    cc -Wall -Werror "$ROOT/examples/blur.c" -o blur $(PKG_CONFIG_LIBDIR=$TMP/usr/local/lib/pkgconfig \
        PKG_CONFIG_SYSROOT_DIR=$TMP pkg-config --static --cflags --libs libavfilter)
    [ "$(LD_LIBRARY_PATH=$ROOT/build/hostcuda ./blur)" = '0 0 80 80 80 0 0 0' ]
}

# Other tests make their inputs with it.
test_the_stock_scaler_is_repeatable() {
    need_samples
    for run in first second; do
        checksums stock -i "$SAMPLES/movie-hello.mp4" -an -frames:v 30 -vf scale=320:180 >$run
    done
    same first second
}

test_cases_run_from_fate() {
    need_build_tree
    cases=$(find "$ROOT/tests/ref" -type f | wc -l)
    has_fixes || cases=$(find "$ROOT/tests/ref" -type f ! -name '*-float' | wc -l)
    LD_LIBRARY_PATH=$ROOT/build/hostcuda MAKEFLAGS='' make -C "$LEAN" fate-filter-cuda >log 2>&1 || fail "$(cat log)"
    [ "$(grep -c 'TEST  *filter-cuda' log)" -eq "$cases" ] || fail "$(cat log)"
}

test_exported_patches_apply() {
    need_build_tree
    (cd "$ROOT" && tools/build/export-patches.sh "$TREE" "$TMP/series")
    git clone -q --shared -b stock "$ROOT/$TREE" tree 2>/dev/null
    git -C tree -c user.name=test -c user.email=test@invalid am -q "$TMP"/series/*.patch
    diff -rN -x .git tree "$ROOT/$TREE"
    git -C tree checkout -q stock
    while read -r name; do patch -d tree -sp1 <"series/$name"; done <series/series
    diff -rN -x .git tree "$ROOT/$TREE"
}

test_lint_keeps_includes_one_way() {
    cp -R "$ROOT/cuda" "$ROOT/libavfilter" .
    "$ROOT/tools/build/layers.sh" .
    for fault in cuda/core/x.cuh:colour/lab.cuh cuda/blur/x.cu:motion/framediff_args.h \
        libavfilter/cuda/palette/x.c:libavfilter/avfilter.h libavfilter/cuda/graph/x.c:dither/modes.h; do
        echo "#include \"${fault#*:}\"" >"${fault%:*}"
        refused 'may not include' "$ROOT/tools/build/layers.sh" .
        rm "${fault%:*}"
    done
    touch libavfilter/cuda/blur/device.h
    refused 'two headers are called device.h' "$ROOT/tools/build/layers.sh" .
}

test_parsers_survive_fuzzing() {
    need_build_tree
    cd "$ROOT" && tests/fuzz/run.sh "$TREE" "$LEAN" "$TMP" -seed=1 -runs=100000 -max_total_time=15
}

# Runs tools/build/fetch.sh where apt finds nothing, and curl brings the next 40,000 bytes of a file and then breaks off.
fetch_from() {
    mkdir -p bin
    printf '#!/bin/sh\nexit 1\n' >bin/apt-get
    cat >bin/curl <<END
#!/bin/sh
while [ "\$1" != -o ]; do shift; done
tail -c +\$((\$(cat "\$2" 2>/dev/null | wc -c) + 1)) "$1" | head -c 40000 >>"\$2"
cmp -s "$1" "\$2"
END
    chmod +x bin/*
    (cd "$ROOT" && PATH=$TMP/bin:$PATH DOWNLOADS=$TMP/cache tools/build/fetch.sh nv-codec-headers)
}

test_downloads_resume_and_are_verified() {
    need_build_tree
    headers=$(cd "$ROOT" && tools/build/fetch.sh nv-codec-headers)
    echo forged >forged
    refused 'does not have the pinned checksum' fetch_from "$TMP/forged"
    refused 'Run this again to resume' fetch_from "$headers"
    fetch_from "$headers" || fetch_from "$headers"
    cmp "$headers" cache/nv-codec-headers.tar
}

test_a_missing_tool_is_named() {
    need_build_tree
    mkdir bin
    for tool in dirname uname; do ln -s "$(command -v $tool)" bin; done
    refused 'sudo apt-get install gcc make git' env PATH="$TMP/bin" "$ROOT/configure"
}

# Those that need stock CUDA kernels or NVDEC run in FFmpeg's own make fate-hw, on a GPU.
test_fixes_pass_their_own_tests() {
    need_build_tree
    need_fixes 'this'
    for patch in "$ROOT"/patches/*.patch; do
        sed -n 's|^+++ b/tests/fate/\(.*\)\.mak$|fate-\1|p' "$patch" | grep . || fail "$patch has no test"
    done >cases
    # shellcheck disable=SC2046 # a list of words
    LD_LIBRARY_PATH=$ROOT/build/hostcuda MAKEFLAGS='' make -kC "$LEAN" $(grep -v 'overlay\|nvdec\|dolby' cases) >log 2>&1 || fail "$(cat log)"
}

test_a_suite_without_samples_fails() {
    cd "$ROOT" || exit
    mkdir "$TMP/none"
    refused 'no sample clips' env SAMPLES="$TMP/none" WITHOUT_SAMPLES= tests/run.sh fate-chain
    SAMPLES=$TMP/none WITHOUT_SAMPLES=1 tests/run.sh fate-chain
}
