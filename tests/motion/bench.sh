#!/bin/sh
# Usage: tests/motion/bench.sh KIT CLIPS [FILTERS]
# Scores framediff_cuda=ref=model on each NAME.mp4 below the folder CLIPS that has labels in NAME.truth.mkv.
# FILTERS are applied to both first, as with hflip. An event is false if it lies wholly in labelled frames where nothing moves.
set -eu

kit=$1 clips=$2 filters=${3:-null}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
find "$clips" -name '*.truth.mkv' | sort | grep . >"$work/list" || {
    echo "error: '$clips' has no NAME.truth.mkv. Give CLIPS=DIR." >&2
    exit 1
}

ff() {
    "$kit/ffmpeg" -nostdin -y -v error "$@"
}

echo '| clip | precision | recall | F | events | false events |'
echo '| --- | --- | --- | --- | --- | --- |'
while read -r truth; do
    name=${truth%.truth.mkv}
    ff -i "$truth" -vf "$filters" -sws_flags neighbor -fps_mode passthrough -pix_fmt gray -f rawvideo "$work/truth"
    ff -i "$name.mp4" -an -fps_mode passthrough -vf "$filters,convert_cuda=format=yuv420p,
        framediff_cuda=ref=model:events_file=$work/events:stats_file=$work/stats,hwdownload,format=yuv420p,extractplanes=y" -f rawvideo "$work/mask"
    "$kit/motion-score" "$work/truth" "$work/mask" $(($(wc -c <"$work/mask") / $(wc -l <"$work/stats"))) >"$work/frames"
    sed 's/^[^ ]* time:\([^ ]*\).*/\1/' "$work/stats" | paste -d' ' - "$work/frames" >"$work/timed"
    sed -n 's/^{"type":"motion","start":\([^,]*\),"end":\([^,]*\),.*/\1 \2/p' "$work/events" | LC_ALL=C awk -v name="${name#"$clips"/}" '
        FILENAME != "-" { time[++frames] = $1; excused[frames] = $2 + $4 || !$5; hits += $2; wrong += $3; missed += $4; next }
        { is_false = 1; for (n = 1; n <= frames; n++) if (time[n] >= $1 && time[n] < $2 && excused[n]) is_false = 0; events++; false_events += is_false }
        END { printf "| %s | %.3f | %.3f | %.3f | %d | %d |\n", name, hits / (hits + wrong + !hits), hits / (hits + missed + !hits),
                  2 * hits / (2 * hits + wrong + missed + !hits), events, false_events }' "$work/timed" -
done <"$work/list"
