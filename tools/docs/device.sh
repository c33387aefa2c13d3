# shellcheck shell=sh

# choose_device FFMPEG
# Sets device to "gpu", or else to "driver" and puts the test driver in its place.
# shellcheck disable=SC2034 # for the caller
choose_device() {
    if "$1" -nostdin -v quiet -init_hw_device cuda -lavfi nullsrc -frames:v 1 -f null -; then
        device=gpu
        return
    fi
    say "There is no CUDA GPU here, so the kernels run on the test driver, at a small size."
    make -s hostcuda
    device=driver
    export LD_LIBRARY_PATH="$PWD/build/hostcuda"
}
