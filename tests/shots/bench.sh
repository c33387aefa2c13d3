#!/bin/sh
# Usage: tests/shots/bench.sh FFMPEG SAMPLES SCENEDETECT [FILMS]
# Scores framediff_cuda's cuts and transitions on seeded films, beside scdet and PySceneDetect.
set -eu

ffmpeg=$1 samples=$2 scenedetect=$3 films=${4:-45}
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

photo='scale=960:640,loop=249:1,setpts=N/25/TB'
while read -r name file filters; do
    "$here/shot.sh" "$samples/$file" "$filters" "$work/$name.mkv"
done <<END
street vtest.avi null
bird cockatoo.mp4 null
screen movie-hello.mp4 null
camera VID_20191220_170832.mp4 null
cartoon1 Megamind.avi trim=start_frame=3:end_frame=97,setpts=PTS-STARTPTS
cartoon2 Megamind.avi trim=start_frame=100:end_frame=153,setpts=PTS-STARTPTS
pan coffee.png $photo,crop=480:270:n*1.9:200
tilt astronaut.png $photo,crop=480:270:200:n*1.4
zoom chelsea.png scale=1280:720,zoompan=1+on/150:iw/2-iw/zoom/2:ih/2-ih/zoom/2:250:320x180
END

# Each finder prints the time of each cut, and its kind if it tells one.
ours() {
    "$ffmpeg" -nostdin -v error -init_hw_device cuda -i "$1" -vf "hwupload,framediff_cuda=output=source:events_file=-$2" -f null - |
        sed -n 's/^{"type":"cut","time":\([0-9.]*\),"frame":[0-9]*\(,"kind":"\([a-z]*\)\)\{0,1\}.*/\1 \3/p'
}

pyscenedetect() {
    film=$1
    shift
    "$scenedetect" -q -i "$film" "$@" list-scenes -s -f "$work/scenes.csv"
    awk -F, 'NR > 2 { print $4 }' "$work/scenes.csv"
}

find_cuts() {
    case $1 in
    transitions=1) ours "$2" :transitions=1 ;;
    transitions=0) ours "$2" '' ;;
    scdet) "$ffmpeg" -nostdin -i "$2" -vf scdet -f null - 2>&1 | sed -n 's/.*lavfi.scd.time: //p' ;;
    detect-adaptive+threshold) pyscenedetect "$2" detect-adaptive detect-threshold ;;
    *) pyscenedetect "$2" "$1" ;;
    esac
}

for seed in $(seq "$films"); do
    "$here/film.sh" "$((1000 + seed))" "$work/$seed" "$work"/*.mkv
done
echo '| finder | hard cuts: F1 | found | false | gradual: F1 | found | false |'
for finder in ${FINDERS:-transitions=1 transitions=0 scdet detect-content detect-adaptive detect-adaptive+threshold}; do
    for seed in $(seq "$films"); do
        sed "s/^/$seed join /" "$work/$seed.truth"
        find_cuts "$finder" "$work/$seed.mp4" | sed "s/^/$seed event /"
    done | LC_ALL=C awk -v finder="$finder" -f "$here/score.awk"
done
