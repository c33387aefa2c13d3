#!/bin/sh
# Finds the highest CRF or CQ that meets a score, by bisection. The worker makes and judges each try.
set -eu

usage() {
    cat >&2 <<END
Usage: search.sh [-g GPU] [-q LOW-HIGH] LIMITS FILTERS INPUT OUTPUT FFMPEG_OUTPUT_OPTION...

  -g GPU       as for worker.sh
  -q LOW-HIGH  the values to try in place of @Q@, which one of the options must be (10-45)
  LIMITS       options of ssimulacra2_cuda, such as min_mean=80:min_p5=70

It writes OUTPUT, and its summary as OUTPUT.json. If OUTPUT exists, the job is done.
END
    exit 2
}

gpu=0 range=10-45
while getopts g:q: option; do
    case $option in
    g) gpu=$OPTARG ;;
    q) range=$OPTARG ;;
    *) usage ;;
    esac
done
shift $((OPTIND - 1))
[ $# -ge 5 ] || usage
limits=$1 filters=$2 input=$3 output=$4 low=${range%%-*} high=${range#*-} best=''
shift 4
case $low:$high in *[!0-9:]* | :* | *: | 0[0-9]*:* | *:0[0-9]*) usage ;; esac
case " $* " in *' @Q@ '*) ;; *) usage ;; esac
case $limits in *min_*) ;; *) usage ;; esac
[ "$low" -le "$high" ] || usage
[ ! -f "$output" ] || exit 0

mkdir -p -- "$(dirname -- "$output")"
tries=$(mktemp -d "$(realpath -- "$(dirname -- "$output")")/.search.XXXXXXXX")
trap 'rm -rf "$tries"' EXIT
trap 'kill $! 2>/dev/null; wait; exit 1' HUP INT TERM

fail() {
    echo "search.sh: $1; $output was not written" >&2
    exit 1
}

# In the background, so that a signal is heard at once.
work() {
    setpriv --pdeathsig TERM "$(dirname -- "$0")/worker.sh" -g "$gpu" "$@" 2>"$tries/log" &
    wait $!
}

broke() {
    cat "$tries/log" >&2
    fail "$input failed"
}

# passes FFMPEG_OUTPUT_OPTION...: tries the value q. Only a low score is an answer; any other failure ends the search.
passes() {
    for argument; do
        shift
        if [ "$argument" = @Q@ ]; then set -- "$@" "$q"; else set -- "$@" "$argument"; fi
    done
    work "$filters" "$input" "$encode" "$@" || broke
    work -c -r "$input" "ssimulacra2_cuda=resize=1:$limits:summary_file=@OUT@" "$encode" "$tries/$q.json" && return
    grep -q 'is below min_' "$tries/log" || broke
    return 1
}

# summary FILE: with the value that was tried.
summary() {
    sed "1a\\  \"q\": ${1%%.*}," "$tries/$1" >"$tries/summary"
    sync "$tries/summary"
}

while [ "$low" -le "$high" ]; do
    q=$(((low + high + 1) / 2)) encode=$tries/try/$(basename -- "$output")
    if passes "$@"; then
        best=$q low=$((q + 1))
        mv -T "$encode" "$tries/best"
    else
        high=$((q - 1))
        rm "$encode"
    fi
done
if [ -z "$best" ]; then
    summary "$q.json.failed"
    mv -T -- "$tries/summary" "$output.json.failed"
    grep -v '^worker.sh' "$tries/log" >&2
    fail "even $q does not meet $limits"
fi
summary "$best.json"
mv -T -- "$tries/summary" "$output.json"
mv -T -- "$tries/best" "$output"
rm -f -- "$output.json.failed"
