#!/bin/sh
# Makes a GIF of a GIF, so that it plays as browsers play the first: as fast, and as often.
set -eu

if [ $# -lt 2 ]; then
    echo 'Usage: recode.sh INPUT.gif OUTPUT.gif [FFMPEG_OUTPUT_OPTION...]' >&2
    exit 2
fi
input=$1 output=$2
shift 2

# The count follows this name and two more bytes. A GIF without it plays once.
name=$(LC_ALL=C grep -aob -m 1 -e NETSCAPE2.0 -e ANIMEXTS1.0 -- "$input" | head -n 1) loop=-1
[ -z "$name" ] || loop=$(od -An -j $((${name%%:*} + 13)) -N 2 -tu2 --endian=little -- "$input" | tr -d ' ')
case " $* " in *' -vf '* | *' -filter'*) ;; *) set -- -vf convert_cuda=format=bgra "$@" ;; esac

# Browsers give a delay under 2/100 s the time of 10/100.
exec "${FFMPEG:-ffmpeg}" -hide_banner -bsf:v 'setts=ts=if(N\,PREV_OUTPTS+PREV_OUTDURATION):duration=if(lt(DURATION\,2)\,10\,DURATION)' \
    -f gif -i "file:$input" -fps_mode passthrough -enc_time_base 1/100 -c:v gif_cuda -loop "$loop" "$@" "file:$output"
