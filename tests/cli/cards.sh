# shellcheck shell=sh
# The test driver as a small card, which gets other launches and must give the same results.

# keeps_checksums CARD [PATTERN OF CASES TO LEAVE OUT]
keeps_checksums() {
    on_gpu && skip "only the test driver can pose as another card"
    export HOSTCUDA_CARD="$1" LD_LIBRARY_PATH="$ROOT/build/hostcuda"
    for name in $(case_names "$ROOT/tests/fate" | grep -v "${2:-^$}"); do
        case $name in *-float) has_fixes || continue ;; esac
        run_case "$ROOT/tests/fate" "$name" stock -init_hw_device cuda >actual
        same "$ROOT/tests/ref/$name" actual
    done
}

test_checksums_hold_on_a_gtx1050() {
    keeps_checksums gtx1050
}

# The dithers are slow here, and have the same small L2 on the other card.
test_checksums_hold_on_a_t4() {
    keeps_checksums t4 ^dither-
}
