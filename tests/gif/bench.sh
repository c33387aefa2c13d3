#!/bin/sh
# Usage: tests/gif/bench.sh FFMPEG SAMPLES PYTHON
# Sizes and scores of gif_cuda on five clips, beside those of other encoders in peers.txt.
set -eu

ffmpeg=$(realpath "$1") samples=$(realpath "$2") python=$3 here=$(realpath "$(dirname "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

ff() {
    "$ffmpeg" -nostdin -y -v error "$@"
}

# row QUALITY
row() {
    ff -i source.mkv -vf convert_cuda=format=bgra -c:v gif_cuda -quality "$1" "$1.gif"
    ff -i "$1.gif" -vf "fps=$rate,format=rgb24" "$1-%02d.png"
    scores=$("$python" "$here/score.py" source "$1")
    faults=$("$here/faults.sh" "$ffmpeg" "$1.gif" source.mkv "$rate")
    echo "$name $1 $(wc -c <"$1.gif") $scores ${faults#* }"
}

# clip NAME FILE FIRST_FRAME RATE: consecutive frames, retimed so that none is dropped or doubled.
# setpts leaves their durations, by which -r would double some.
clip() (
    name=$1 rate=$4
    mkdir "$work/$name-$quality"
    cd "$work/$name-$quality"
    ff -flags +bitexact -idct simple -i "$samples/$2" -an -frames:v 40 -c:v ffv1 \
        -vf "trim=start_frame=$3,settb=1/$rate,setpts=N,fps=$rate,scale=480:-2:flags=lanczos+bitexact+accurate_rnd+full_chroma_int,format=bgr0,setsar=1" source.mkv
    ff -i source.mkv source-%02d.png
    row "$quality"
)

pids=''
while read -r name file first rate; do
    for quality in ${QUALITIES:-30 55 75 85}; do
        clip "$name" "$file" "$first" "$rate" >"$work/$name-$quality.row" &
        pids="$pids $!"
    done
done <<END
camera VID_20191220_170832.mp4 0 25
street vtest.avi 100 20
cartoon Megamind.avi 78 25
bird cockatoo.mp4 0 20
screen movie-hello.mp4 130 25
END
for pid in $pids; do wait "$pid"; done
sort -k2,2n -k1,1 "$work"/*.row | LC_ALL=C awk -f "$here/shares.awk" "$here/peers.txt" -
