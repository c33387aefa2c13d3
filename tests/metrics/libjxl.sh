#!/bin/sh
# Usage: tests/metrics/libjxl.sh FFMPEG SAMPLES TOOL
# Scores pairs of real pictures with ssimulacra2_cuda and with libjxl's tool, which Debian 13 has in libjxl-devtools.
# It fails if a pair that scores from 10 to 95 differs by more than 0.3.
set -eu

ffmpeg=$1 samples=$2 tool=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

ff() {
    "$ffmpeg" -nostdin -y -v error "$@"
}

while read -r file size; do
    ff -i "$samples/$file" -vf "scale=$size,format=rgb24,setparams=color_primaries=unknown:color_trc=unknown,sidedata=delete" -frames:v 20 -fps_mode passthrough -update 1 "$work/master.png"
    for damage in 1 2 4 7 12 20 31 avgblur=1 noise=alls=3 noise=alls=12 lutrgb=r=val*0.985 scale=iw*3/4:-1,scale="$size"; do
        case $damage in
        [0-9]*) ff -i "$work/master.png" -pix_fmt yuvj444p -qmin 1 -q:v "$damage" -update 1 "$work/damaged.jpg" && set -- "$work/damaged.jpg" null ;;
        *) set -- "$work/master.png" "$damage" ;;
        esac
        ff -i "$1" -vf "$2,format=rgb24" -update 1 "$work/encode.png"
        ours=$(ff -init_hw_device cuda -i "$work/encode.png" -i "$work/master.png" -f null - \
            -lavfi '[0]format=bgr0,hwupload[a];[1]format=bgr0,hwupload[b];[a][b]ssimulacra2_cuda=stats_file=-')
        echo "$file $size $damage ${ours##*:} $("$tool" "$work/master.png" "$work/encode.png")"
    done
done <<END | LC_ALL=C awk '{ print } $5 >= 10 && $5 <= 95 { d = $4 > $5 ? $4 - $5 : $5 - $4; n++; sum += d; far += d > 0.3; if (d > most) most = d }
    END { printf "%d pairs from 10 to 95 differ by %.3f on average, and by at most %.3f; %d by more than 0.3.\n", n, sum / n, most, far; exit far || n < 50 }'
astronaut.png 511:509
coffee.png 600:400
chelsea.png 75:51
VID_20191220_170832.mp4 1920:1080
movie-hello.mp4 1280:720
vtest.avi 767:575
Megamind.avi 720:528
cockatoo.mp4 853:481
END
