# shellcheck shell=sh
# ssimulacra2_cuda's verdict, and the search for a CRF.

# Makes master.mp4: 21 frames of a real film.
make_master() {
    need_samples
    stock -ss 2 -i "$SAMPLES/Megamind.avi" -an -frames:v 21 -vf scale=176:128,setsar=1,setpts=N/25/TB -r 25 -c:v mpeg4 -q:v 1 master.mp4
}

# encode FILTERS QUANTIZER
encode() {
    stock -i master.mp4 -vf "$1" -c:v mpeg4 -q:v "$2" encode.mp4
}

test_readme_fails_ruined_encodes() {
    make_master
    encode null 2
    manual README.md verdict.json
    equal "$(fields verdict.json pass frames)" 'true 21'
    encode null 31
    refused 'is below min_mean=60' manual README.md verdict.json
    if grep shift refusal; then fail 'no shift explains that'; fi
    encode "drawbox=60:40:12:12:green:fill:enable='eq(n,9)'" 2
    refused 'is below min_frame=40. The worst frame is number 10, at 0.360 s, with a score of' manual docs/filters/ssimulacra2_cuda.md verdict.json
    equal "$(grep -c 'is below' refusal) $(fields verdict.json pass)" '1 false'
    manual docs/filters/ssimulacra2_cuda.md heat.mp4
    equal "$(frames_in heat.mp4)" 21
    # Of 21 frames, the 5th percentile is the second worst.
    equal "$(fields verdict.json min p5)" "$(sed 's/.*score://' scores.log | sort -n | head -n 2 | xargs)"
}

test_a_verdict_names_a_shift() {
    make_master
    while IFS='|' read -r filters message; do
        encode "$filters,setpts=N/25/TB" 2
        for metric in ssimulacra2_cuda=min_mean=85 deltae_cuda=max_frame_mean=0.6; do
            refused "$message" ff -i encode.mp4 -i master.mp4 -lavfi "[0]hwupload[a];[1]hwupload[b];[a][b]$metric:shortest=1" -f null -
        done
    done <<END
trim=start_frame=1|from about frame 3, the main input is 1 frame ahead of the reference
tpad=start=2:start_mode=clone|is 2 frames behind the reference
select=n-8|from about frame 10, the main input is 1 frame ahead
END
}

test_farm_finds_the_highest_quantizer() {
    make_master
    # NVDEC's MPEG-4 differs a little from FFmpeg's, so the input is one that only software decodes.
    stock -i master.mp4 -frames:v 3 -c:v ffv1 in.mov
    search() {
        "$ROOT/tools/farm/search.sh" -q 2-17 "$1" convert_cuda=format=yuv420p,hwdownload,format=yuv420p "${3:-in.mov}" "$2" -c:v mpeg4 -q:v @Q@
    }
    search min_mean=50 'out/a clip.mp4'
    q=$(fields 'out/a clip.mp4.json' q)
    equal "$(find out -mindepth 1 | wc -l) $(fields 'out/a clip.mp4.json' pass frames)" '2 true 3'
    for try in "$q 0" "$((q + 1)) 223"; do
        stock -i in.mov -c:v mpeg4 -q:v "${try% *}" "${try#* }.mp4"
        equal "$(status_of ff -i "${try#* }.mp4" -i in.mov -lavfi '[0]hwupload[a];[1]hwupload[b];[a][b]ssimulacra2_cuda=min_mean=50' -f null -)" "${try#* }"
    done
    alike 99 0.mp4 'out/a clip.mp4'
    refused 'even 2 does not meet' search min_mean=99 none.mp4
    equal "$(fields none.mp4.json.failed q pass) $(echo none.* .search*)" '2 false none.mp4.json.failed .search*'
    refused 'missing.mov failed' search min_mean=50 none.mp4 missing.mov
    ln -s "$ROOT/tools" tools
    manual docs/farms.md search.sh
    equal "$(fields out/small.mp4.json pass) $(frames_in out/small.mp4)" 'true 3'
}
