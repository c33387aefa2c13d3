#!/bin/sh
# Usage: tests/bench/commands.sh KIT WORK PART
# Times whole commands: start-up, NVDEC pipelines and GIFs.
set -eu

kit=$1
ffmpeg=$(realpath "${BENCH_FFMPEG:-$kit/ffmpeg}")
if "$ffmpeg" -version | grep -q disable-x86asm; then
    echo "This ffmpeg has no assembly, which slows the stock GIF recipe. For a fair race, set BENCH_FFMPEG to a full build."
fi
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

# quality GIF CLIP: mean CIEDE2000 from the scaled clip, as it is and as the eye blurs it.
quality() {
    for blur in 0 1; do
        ff -v info -init_hw_device cuda -hwaccel cuda -hwaccel_output_format cuda -i "$2" -i "$1" -an -lavfi "
            [0:v]scale_cuda=640:-2,settb=1/25,setpts=N,rgb2lab_cuda=trc=srgb,boxblur_cuda=$blur:1[a];
            [1:v]format=bgra,hwupload,settb=1/25,setpts=N,rgb2lab_cuda=trc=srgb,boxblur_cuda=$blur:1[b];[b][a]deltae_cuda" \
            -f null - 2>&1 | sed -n 's/.*DeltaE mean:\([0-9]*\....\).*/\1/p'
    done | xargs printf ' %8s'
}

start_up() {
    echo
    echo "First 1080p frame, in ms: with an empty driver cache, then with a filled one."
    for filter in boxblur_cuda framediff_cuda=output=mask rgb2lab_cuda lab2rgb_cuda split,deltae_cuda palettegen_cuda=stats_mode=single \
        dither_cuda dither_cuda=dither=sierra3 dither_cuda=dither=knoll dither_cuda=depth=6; do
        format=nv12
        [ $filter != lab2rgb_cuda ] || format=yuv444p16
        export CUDA_CACHE_PATH="$PWD/cache-$filter"
        printf '%-40s %6s %6s\n' $filter "$(first_frame $format $filter)" "$(first_frame $format $filter)"
    done
    export CUDA_CACHE_PATH="$PWD/cache"
}

pipelines() {
    echo
    echo "NVDEC pipelines on 1640 frames of 1080p H.264, in frames a second, start-up included."
    ff -stream_loop 39 -i "$camera" -an -c copy long.mp4
    for filter in null boxblur_cuda=8 framediff_cuda rgb2lab_cuda dither_cuda dither_cuda=batch=8; do
        printf '%-40s %6s\n' $filter $((1640000 / $(median 3 nvdec -i long.mp4 -vf $filter -f null -)))
    done
}

gifs() {
    echo
    echo "GIFs 640 wide: ms, bytes, and mean CIEDE2000 by pixel and after a 3x3 blur."
    ff -stream_loop 7 -i "$camera" -an -c copy camera.mp4
    ff -i "$kit/samples/movie-hello.mp4" -an -c copy screen.mp4
    recipe='split[a][b];[a]palettegen[p];[b][p]paletteuse'
    for clip in camera screen; do
        ours=$(median 3 nvdec -i $clip.mp4 -vf scale_cuda=640:-2,dither_cuda=format=pal8 -fps_mode passthrough ours.gif)
        stock=$(median 1 ff -i $clip.mp4 -vf "scale=640:-2,$recipe" -fps_mode passthrough stock.gif)
        # For size and quality, stock gets the pixels of the same scaler.
        nvdec -i $clip.mp4 -vf "scale_cuda=640:-2,rgb2lab_cuda=trc=srgb,lab2rgb_cuda=format=bgra,hwdownload,format=bgra,$recipe" \
            -fps_mode passthrough stock.gif
        printf '%-8s ours  %6s %10s%s\n' $clip "$ours" "$(wc -c <ours.gif)" "$(quality ours.gif $clip.mp4)"
        printf '%-8s stock %6s %10s%s\n' $clip "$stock" "$(wc -c <stock.gif)" "$(quality stock.gif $clip.mp4)"
    done
}

# An idle GPU takes long to start, so one process stays on it throughout.
"$ffmpeg" -nostdin -v quiet -init_hw_device cuda -re -f lavfi -i nullsrc=s=16x16:r=1:d=900 -f null - &
trap 'kill -KILL $!' EXIT
case $3 in '' | -start) start_up ;; esac
case $3 in '' | -nvdec) pipelines ;; esac
case $3 in '' | -gif) gifs ;; esac
