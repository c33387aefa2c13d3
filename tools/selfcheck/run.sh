#!/bin/sh
# Usage: run.sh [PATTERN]
# Checks the filters and the GIF encoder on this machine's GPU, and prints a report. docs/selfcheck.md has more.
set -eu

here=$(CDPATH='' cd "$(dirname "$0")" && pwd)
pattern=${1:-.}
PATH=$here/../../bin:$PATH
# So that CUDA numbers the cards as nvidia-smi does.
export CUDA_DEVICE_ORDER="${CUDA_DEVICE_ORDER:-PCI_BUS_ID}"
# shellcheck source=tools/selfcheck/cases.sh
. "$here/cases.sh"

# What FFmpeg says where the card or the driver has no such engine, or one without this codec.
NO_NVDEC='Cannot load libnvcuvid|Hardware is lacking required capabilities|cuvidGetDecoderCaps.*CUDA_ERROR_NO_DEVICE'
NO_NVENC='Cannot load libnvidia-encode|OpenEncodeSessionEx failed: (unsupported|no encode) device'
NO_NVENC="$NO_NVENC|(Codec|Lossless encoding|10 bit encode) not supported"

# Each filter, as it is put after NVDEC and before NVENC. Those that end in CUDA frames give nv12.
JOBS='boxblur boxblur_cuda=3
boxblur-row boxblur_row_cuda=5
convert convert_cuda=256:format=nv12
deltae split[a][b];[a]boxblur_cuda[c];[c][b]deltae_cuda=output=heatmap:format=nv12
dither dither_cuda=pico8
faces facedetect_cuda=spotter.onnx:lookahead=0,redact_cuda
framediff framediff_cuda=output=overlay
lab rgb2lab_cuda,lab2rgb_cuda=format=nv12
ssimulacra2 split[a][b];[a]boxblur_cuda[c];[c][b]ssimulacra2_cuda=output=heatmap:format=nv12'

stop() {
    echo "error: $*"
    exit 2
}

ff() {
    "$ffmpeg" -nostdin -hide_banner -y -v warning "$@" 2>>log
}

gpu() {
    ff -init_hw_device cuda "$@"
}

# The first lines of what ffmpeg said, as one, without addresses, a call's arguments and the warning about the spotter.
complaint() {
    sed 's/^\(\[[^]]*\] \)*//; s/(.*) failed ->/ failed ->/; /^spotter.onnx has other weights/d' log |
        awk 'NR <= 3 { printf "%s%s", (NR > 1 ? " | " : ""), $0 }'
}

# ---- A check ends with status 0 if it passed, and 77 if it is skipped. Otherwise it prints why.

# broke [PATTERN]: ffmpeg failed. That is a skip if its log has the pattern.
broke() {
    status=$?
    if [ $# -gt 0 ] && grep -E -e "$1" log >absent; then
        head -n 1 absent >log
        complaint
        exit 77
    fi
    echo "ffmpeg ended with status $status: $(complaint)"
    exit 1
}

# compare EXPECTED ACTUAL
compare() {
    if ! grep -q '^[0-9]' "$2"; then
        echo 'nothing came out'
    elif ! cmp -s "$1" "$2"; then
        awk -v actual="$2" '{ if ((getline got <actual) <= 0) got = "no more" } got != $0 { wanted = $0; exit }
            END { if (wanted == "") { wanted = "no more"; getline got <actual }; print "got \"" got "\", and not \"" wanted "\"" }' "$1" | tr -s ' '
    else
        return 0
    fi
    exit 1
}

check_case() {
    run_case "$here/fate" "$1" gpu >actual || broke
    compare "$here/ref/$1" actual
}

# The spotter is a network of YuNet's shape that takes a red square of 8 pixels for the middle of a face of 24.
check_faces() {
    gpu -lavfi color=0x606060:s=128x64:d=0.04,drawbox=96:40:8:8:red:fill,convert_cuda,facedetect_cuda=spotter.onnx:boxes_file=boxes \
        -f null - || broke
    echo 1,1,89,33,24,24 >expected
    grep -v '^#' boxes | cut -d, -f1-6 >actual
    compare expected actual
}

# sums FILE COMMAND...: the size and checksum of each frame or packet.
sums() {
    file=$1
    shift
    "$@" -fps_mode passthrough -f framecrc crc || return
    awk -F', *' '/^0,/ { print $5, $6 }' crc >"$file"
}

# software|nvdec CLIP FILTERS OPTION...: decodes the clip for the filters. Both codecs are exact, so the frames are the same.
software() {
    input=$1 filters=$2
    shift 2
    gpu -i "$input" -vf "format=$(format_of "$input"),hwupload,$filters" "$@"
}

# Without format=cuda, convert_cuda would hide that ffmpeg fell back to software.
nvdec() {
    input=$1 filters=$2
    shift 2
    ff -hwaccel cuda -hwaccel_output_format cuda -i "$input" -vf "format=cuda,$filters" "$@"
}

format_of() {
    case $1 in *.hevc) echo p010le ;; *) echo nv12 ;; esac
}

# check_nvdec CLIP FILTERS OPTION...
check_nvdec() {
    sums actual nvdec "$@" || broke "$NO_NVDEC"
    sums expected software "$@" || broke
    compare expected actual
}

# check_nvenc software|nvdec CLIP FILTERS: a lossless encode, in the clip's codec, holds the frames that hwdownload gets.
check_nvenc() {
    format=$(format_of "$2")
    "$@" -fps_mode passthrough -c:v "${2##*.}_nvenc" -tune lossless out.mkv || broke "$NO_NVDEC|$NO_NVENC"
    sums actual ff -i out.mkv -pix_fmt "$format" || broke
    sums expected software "$2" "$3,hwdownload,format=$format" || broke
    compare expected actual
}

# ---- The report.

# run NAME CHECK...
run() {
    name=$1
    shift
    echo "$name" | grep -qE -e "$pattern" || return 0
    : >log
    why=$("$@") && status=0 || status=$?
    case $status in
    0) result=ok passed=$((passed + 1)) ;;
    77) result="skipped: $why" skipped=$((skipped + 1)) ;;
    *) result="FAILED: $why" failed=$((failed + 1)) ;;
    esac
    printf '%-24s %s\n' "$name" "$result"
}

[ -d "$here/ref" ] || stop "$here has no checksums. Run the copy in the binary tarball, which make dist builds"
ffmpeg=$(command -v "${FFMPEG:-ffmpeg}") || stop "there is no ${FFMPEG:-ffmpeg}. The variable FFMPEG names the program"
case $ffmpeg in /*) ;; *) ffmpeg=$PWD/$ffmpeg ;; esac
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM
cd "$work"
# Filter graphs cannot hold every path.
cp "$here/spotter.onnx" "$here"/pattern.* .

version=$("$ffmpeg" -version 2>log | sed -n '1s/^ffmpeg version \([^ ]*\).*/\1/p')
echo "version: ${version:-unknown}"
echo "system: $(uname -srm)"
if ! command -v nvidia-smi >/dev/null; then
    echo 'card and driver: unknown, since there is no nvidia-smi'
elif cards=$(nvidia-smi --query-gpu=index,name,compute_cap,memory.total,driver_version --format=csv,noheader 2>&1); then
    echo "$cards" | awk -F', ' '{ print "card " $1 ": " $2 ", compute capability " $3 ", " $4 } END { print "driver: " $5 }'
else
    echo "card and driver: unknown, since nvidia-smi failed: $(echo "$cards" | head -n 1)"
fi
echo "checked: card ${CUDA_VISIBLE_DEVICES-0}" | cut -d, -f1
case $version in
'') stop "$ffmpeg does not run: $(complaint)" ;;
*cudafilters*) ;;
*) stop "$ffmpeg was built without the CUDA filters" ;;
esac
gpu -lavfi nullsrc=s=16x16 -frames:v 1 -f null - || stop "there is no usable GPU: $(complaint)"

passed=0 failed=0 skipped=0
for case in $(case_names "$here/fate"); do
    run "$case" check_case "$case"
done
run facedetect check_faces
set -f
for engine in nvdec nvenc; do
    # shellcheck disable=SC2086 # a list of words
    set -- $JOBS
    while [ $# -gt 0 ]; do
        case $engine in
        nvdec) run "nvdec-$1" check_nvdec pattern.h264 "$2,hwdownload,format=nv12" ;;
        nvenc) run "nvenc-$1" check_nvenc software pattern.h264 "$2" ;;
        esac
        shift 2
    done
done
run nvdec-palettegen check_nvdec pattern.h264 palettegen_cuda
run nvdec-gif check_nvdec pattern.h264 convert_cuda=96:format=bgra -c:v gif_cuda
run nvdec-hevc-10-bit check_nvdec pattern.hevc boxblur_cuda,hwdownload,format=p010le
run nvenc-hevc-10-bit check_nvenc software pattern.hevc boxblur_cuda
run nvdec-to-nvenc check_nvenc nvdec pattern.h264 boxblur_cuda

[ $((passed + failed + skipped)) -gt 0 ] || stop "no check matches '$pattern'"
echo "$passed passed, $failed failed, $skipped skipped"
[ "$failed" -eq 0 ]
