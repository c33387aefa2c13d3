#!/bin/sh
# Usage: tests/shots/film.sh SEED NAME SHOT...
# Joins seeded parts of the shots with stock xfade, into NAME.mp4. NAME.truth gets each join's kind, start and end.
# Half of the joins are cuts, and the others are of KINDS. The shots have one size, 25 frames/s and at least 10 s.
set -eu

seed=$1 name=$2
shift 2
printf '%s\n' "$@" | LC_ALL=C awk -v seed="$seed" -v name="$name" \
    -v kinds="${KINDS:-fade fade dissolve dissolve fadeblack fadeblack fadewhite fadewhite wipeleft wiperight wipeup wipedown}" '
    function pick(low, high) { seed = seed * 48271 % 2147483647; return low + seed % (high - low + 1) }
    { shots[NR] = $0 }
    END {
        seed = seed * 7919 + 1; count = split(kinds, kind); joins = 10
        for (n = 0; n <= joins; n++) {
            overlap = after; after = n == joins || pick(0, 1) ? 0 : pick(5, 75)
            frames = overlap + pick(25, 75) + after
            shot = (shot + pick(0, NR - 2)) % NR + 1; first = pick(0, 250 - frames)
            printf "movie=%s,trim=start_frame=%d:end_frame=%d,settb=1/25,setpts=N,fps=25:eof_action=pass[s%d];", shots[shot], first, first + frames, n
            how = overlap ? kind[pick(1, count)] : "cut"; start = total - overlap; total = start + frames
            if (!n) { printf "[s0]null[f0];"; continue }
            print how, start / 25, (start + overlap) / 25 >(name ".truth")
            printf "[f%d][s%d]%s,settb=1/25,setpts=N,fps=25:eof_action=pass[f%d];", n - 1, n, overlap ? "xfade=" how ":" overlap / 25 ":" start / 25 : "concat", n
        }
        printf "[f%d]format=yuv420p", joins
    }' >"$name.graph"
/usr/bin/ffmpeg -nostdin -y -v error -filter_complex_script "$name.graph" -c:v libx264 -preset veryfast -threads 1 "$name.mp4"
