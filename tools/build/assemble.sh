#!/bin/sh
# Usage: tools/build/assemble.sh PTXAS 'SM...' PTX...
# Assembles each file for each kind of card, as its driver would, and lists the kernels that spill registers.
# It fails on a warning, on an array in local memory, and on a spill of more than MOST_SPILLED bytes.
set -eu
. tools/build/lib.sh

MOST_SPILLED=128 # for a thread: 32 registers

if [ "$1" = --one ]; then
    report=$("$2" --verbose --warning-as-error --gpu-name "$3" --output-file /dev/null "$4" 2>&1) || die "$4 for $3: $report"
    echo "$report" | awk -v card="$3" '/Function properties for/ { name = $NF } /bytes spill stores/ { print card, name, $5, $9 }'
    exit
fi

ptxas=$1 cards=$2
shift 2
if grep -l '\.local' "$@" >&2; then die "these files use local memory"; fi
spills=$(for file; do for card in $cards; do echo "$card $file"; done; done |
    xargs -n 2 -P "$(nproc)" "$0" --one "$ptxas")
echo "$spills" | sort -V | awk -v most=$MOST_SPILLED -v cards="$cards" '
    NF { count++ }
    $3 { printf "%s: %s spills %d bytes, and loads %d%s\n", $1, $2, $3, $4, ($3 > most ? ": too many" : "") }
    $3 > most { failed++ }
    END {
        printf "Of %d functions on %s, %d spill more than %d bytes.\n", count, cards, failed, most
        exit failed || !count
    }'
