#!/bin/sh
# Usage: tests/shots/shot.sh INPUT FILTERS OUTPUT
# Makes a shot for film.sh. One that is too short plays back and forth.
set -eu

/usr/bin/ffmpeg -nostdin -y -v error -i "$1" -an -frames:v 250 -c:v ffvhuff \
    -vf "$2,fps=25,trim=end_frame=250,scale=320:180,setsar=1,format=yuv420p,split[a][b];[b]reverse[c];[a][c]concat,loop=-1:500,setpts=N/25/TB" -r 25 "$3"
