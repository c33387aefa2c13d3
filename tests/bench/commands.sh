#!/bin/sh
# Usage: tests/bench/commands.sh KIT WORK PART
# Times whole commands: start-up, NVDEC pipelines, GIFs and the stock filters.
set -eu

kit=$1 part=$3
ffmpeg=$(realpath "${BENCH_FFMPEG:-$kit/ffmpeg}")
if "$ffmpeg" -version | grep -q disable-x86asm; then
    echo "This ffmpeg has no assembly, which slows the stock filters. For a fair race, set BENCH_FFMPEG to a full build."
fi
models=${MODELS:+$(realpath "$MODELS")}
cd "$2"
camera=$kit/samples/VID_20191220_170832.mp4

ff() {
    "$ffmpeg" -nostdin -y -v error "$@"
}

nvdec() {
    ff -hwaccel cuda -hwaccel_output_format cuda "$@"
}

# median RUNS COMMAND...: in milliseconds.
median() {
    runs=$1
    shift
    for _ in $(seq "$runs"); do
        began=$(date +%s%N)
        "$@"
        echo $((($(date +%s%N) - began) / 1000000))
    done | sort -n | sed -n "$((runs / 2 + 1))p"
}

# The milliseconds from a first frame's arrival to the end of the filter's work
# on it, which leaves out the noisy creation of the context.
first_frame() {
    ff -init_hw_device cuda -lavfi "testsrc2=s=1920x1080:d=0.04,format=$1,hwupload,settb=1/1000000,setpts='time(0)*1000000',$2,
        settb=1/1000000,setpts='st(0,(time(0)*1000000-PTS)/1000);print(ld(0),16);0'" -f null - 2>&1 |
        sed -n '1s/.*] \([0-9]*\).*/\1/p'
}

start_up() {
    echo
    echo "First 1080p frame, in ms: with an empty driver cache, then with a filled one."
    for filter in convert_cuda=640:format=bgra redact_cuda=polygon=99x99+9+9 framediff_cuda=ref=model boxblur_cuda framediff_cuda=output=mask rgb2lab_cuda lab2rgb_cuda split,deltae_cuda palettegen_cuda=stats_mode=single \
        dither_cuda dither_cuda=dither=sierra3 dither_cuda=dither=knoll dither_cuda=depth=6; do
        format=nv12
        [ $filter != lab2rgb_cuda ] || format=yuv444p16
        export CUDA_CACHE_PATH="$PWD/cache-$filter"
        printf '%-40s %6s %6s\n' $filter "$(first_frame $format $filter)" "$(first_frame $format $filter)"
    done
    export CUDA_CACHE_PATH="$PWD/cache"
    echo "A whole GIF command for one frame, likewise."
    for _ in empty filled; do median 1 nvdec -i "$camera" -frames:v 1 -vf convert_cuda=640:format=bgra -c:v gif_cuda one.gif; done | xargs
}

# together JOBS FILTERS OPTION...
together() {
    jobs=$1 filters=$2 pids=''
    shift 2
    for _ in $(seq "$jobs"); do
        nvdec -i long.mp4 -vf "$filters" "$@" -f null - &
        pids="$pids $!"
    done
    for pid in $pids; do wait "$pid"; done
}

# print_rate STREAMS: of the row that has just run. The first row is NVDEC alone.
print_rate() {
    awk "BEGIN { printf \"%-48s %6d %6.2f\\n\", \"$row\", $1 * 1640000 / $took, $took / ${alone:=$took} }"
}

# pipelines JOBS RUNS FILTERS...
pipelines() {
    count=$1 repeats=$2
    shift 2
    echo
    echo "$count at once on 1640 frames of 1080p H.264, start-up included: frames a second, and time against NVDEC alone."
    ff -stream_loop 39 -i "$camera" -an -c copy long.mp4
    awk 'BEGIN { for (n = 0; n < 16400; n++) print int(n / 10) + 1, n % 10, (n % 10 * 181 + n / 10) % 1800, n % 10 * 80 + 1, 100, 200 }' >boxes.txt
    alone=''
    for row in null "$@"; do
        # shellcheck disable=SC2086 # filters, then options
        took=$(nvdec -i "$camera" -an -vf $row -f null - && median "$repeats" together "$count" $row)
        print_rate "$count"
    done
}

# in_one_process FILTERS
in_one_process() {
    inputs='' outputs=''
    for n in $(seq 0 31); do
        inputs="$inputs -hwaccel cuda -hwaccel_output_format cuda -i long.mp4"
        outputs="$outputs -map $n:v -vf $1 -f null -"
    done
    # shellcheck disable=SC2086 # lists of options
    ff $inputs $outputs
}

streams() {
    echo
    echo "32 streams of 1640 frames in one process, likewise."
    ff -stream_loop 39 -i "$camera" -an -c copy long.mp4
    alone=''
    for row in null framediff_cuda=ref=model; do
        took=$(nvdec -i "$camera" -an -vf $row -f null - && median 3 in_one_process $row)
        print_rate 32
    done
}

gifs() {
    echo
    echo "GIFs 640 wide, by gif_cuda and by stock's scale, palettegen and paletteuse: ms and bytes."
    ff -stream_loop 7 -i "$camera" -an -c copy camera.mp4
    ff -i "$kit/samples/movie-hello.mp4" -an -c copy screen.mp4
    for clip in camera screen; do
        ours=$(median 3 nvdec -i $clip.mp4 -vf convert_cuda=640:format=bgra -c:v gif_cuda ours.gif)
        stock=$(median 1 ff -i $clip.mp4 -vf 'scale=640:-2,split[a][b];[a]palettegen[p];[b][p]paletteuse' stock.gif)
        printf '%-8s ours %6s %10s  stock %6s %10s\n' $clip "$ours" "$(wc -c <ours.gif)" "$stock" "$(wc -c <stock.gif)"
    done
}

# cpu_time FORMAT FILTERS: the processor's seconds for the camera clip, whose palette is input 1.
cpu_time() {
    ff -v info -benchmark -filter_complex_threads 1 -threads 1 -i "$camera" -i palette.png -an -fps_mode passthrough \
        -lavfi "[0]format=${1}[clip];[clip]$2" -f null - 2>&1 | sed -n 's/^bench: utime=\([0-9.]*\).*/\1/p'
}

stock_filter() {
    awk "BEGIN { printf \"%-48s %6.1f\\n\", \"$2\", ($(cpu_time "$1" "$2") - $(cpu_time "$1" null)) * 1000 / 41 }"
}

stock_filters() {
    echo
    echo "The stock filters on one core, in ms for a 1080p frame."
    ff -i "$camera" -vf trim=end_frame=1,palettegen=reserve_transparent=0 -update 1 palette.png
    stock_filter yuv420p boxblur=8:1
    stock_filter yuv420p tblend=all_mode=difference,dilation
    stock_filter bgra palettegen
    stock_filter bgra '[1]paletteuse=dither=bayer'
    stock_filter bgra '[1]paletteuse=dither=sierra2_4a'
}

# An idle GPU takes long to start, so one process stays on it throughout.
"$ffmpeg" -nostdin -v quiet -init_hw_device cuda -re -f lavfi -i nullsrc=s=16x16:r=1:d=900 -f null - &
trap 'kill -KILL $!' EXIT
case $part in '' | -start) start_up ;; esac
set -- dither_cuda 'convert_cuda=640:format=bgra -c:v gif_cuda' boxblur_cuda=8 redact_cuda=boxes.txt framediff_cuda=ref=model \
    framediff_cuda=transitions=1:output=source
# The face detector needs MODELS. The metric's master is the same decode, so one NVDEC stream sets its pace.
set -- "$@" split,ssimulacra2_cuda ${models:+"convert_cuda=format=nv12,facedetect_cuda=$models/yunet.onnx,redact_cuda"}
case $part in '' | -nvdec) pipelines 1 3 "$@" dither_cuda=batch=1 ;; esac
case $part in '' | -jobs) pipelines 4 1 "$@"; pipelines 8 1 "$@" ;; esac
case $part in '' | -streams) streams ;; esac
case $part in '' | -gif) gifs ;; esac
case $part in '' | -stock) stock_filters ;; esac
