#!/bin/sh
# Usage: tests/gif/faults.sh FFMPEG GIF SOURCE RATE
# Prints a GIF's mean score by ssimulacra2_cuda, and two faults which that overlooks: its banding and its flicker.
# Banding is the mean CIEDE2000 after a 3x3 blur, which mixes dither much as the eye does. Flicker is how much the
# error in that blurred lightness changes from frame to frame.
set -eu

ffmpeg=$1 gif=$2 source=$3 rate=$4

prepare="fps=$rate,format=bgr0,setparams=color_trc=iec61966-2-1,hwupload,split"
blurred=rgb2lab_cuda,boxblur_cuda=1:1,split
lightness=hwdownload,format=yuv444p16,extractplanes=y
log=$("$ffmpeg" -nostdin -init_hw_device cuda -i "$gif" -i "$source" -filter_complex "
    [0:v]${prepare}[a][b]; [1:v]${prepare}[c][d]; [a][c]ssimulacra2_cuda,nullsink;
    [b]${blurred}[e][f]; [d]${blurred}[g][h]; [e][g]deltae_cuda,nullsink;
    [f]${lightness}[i]; [h]${lightness}[j];
    [i][j]blend=all_mode=grainextract,scdet,metadata=print:lavfi.scd.mafd" -f null - 2>&1) || { echo "$log" >&2 && exit 1; }
echo "$log" | LC_ALL=C awk -F '[:= ]' '
    function after(name,  i) { for (i = 1; i < NF; i++) if ($i == name) return $(i + 1) }
    /SSIMULACRA2 mean/ { mean = after("mean") }
    /DeltaE mean/ { banding = after("mean") }
    /scd.mafd=/ { flicker += $NF; frames++ }
    END { printf "%.2f %.3f %.4f\n", mean, banding, flicker / (frames - 1) }'
