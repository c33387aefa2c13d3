#!/bin/sh
# Makes a GIF of a GIF, so that it plays as browsers play the first: as fast, and as often.
set -eu

if [ $# -lt 2 ]; then
    echo 'Usage: recode.sh INPUT.gif OUTPUT.gif [FFMPEG_OUTPUT_OPTION...]' >&2
    exit 2
fi
input=$1 output=$2
shift 2
case " $* " in *' -y '*) ;; *) [ ! -e "$output" ] || { echo "recode.sh: $output exists; -y overwrites it." >&2 && exit 1; } ;; esac

# The count follows this name and two more bytes. A GIF without it plays once.
name=$(LC_ALL=C grep -aob -m 1 -e NETSCAPE2.0 -e ANIMEXTS1.0 -- "$input" | head -n 1) loop=-1
[ -z "$name" ] || loop=$(od -An -j $((${name%%:*} + 13)) -N 2 -tu2 --endian=little -- "$input" | tr -d ' ')

# Browsers ignore the pixels' aspect, which convert_cuda would apply.
filters=convert_cuda=format=bgra previous='' changes=''
for word; do
    shift
    case $previous:$word in
    -vf:*) filters=$word ;;
    *:-vf) changes=1 ;;
    -v:* | *:-v | *:-y) set -- "$@" "$word" ;;
    *) set -- "$@" "$word" && changes=1 ;;
    esac
    previous=$word
done
case " $* " in *' -filter'* | *' -lavfi '*) ;; *) set -- -vf "setsar=1,$filters" "$@" ;; esac

# Browsers give a delay under 2/100 s the time of 10/100.
"${FFMPEG:-ffmpeg}" -hide_banner -bsf:v 'setts=ts=if(N\,PREV_OUTPTS+PREV_OUTDURATION):duration=if(lt(DURATION\,2)\,10\,DURATION)' \
    -f gif -i "file:$input" -fps_mode passthrough -enc_time_base 1/100 -c:v gif_cuda -loop "$loop" "$@" "file:$output"

if [ -z "$changes" ] && [ "$(wc -c <"$output")" -ge "$(wc -c <"$input")" ]; then
    cat -- "$input" >"$output"
    echo 'recode.sh: the GIF did not shrink, so the output is a copy of it.' >&2
fi
