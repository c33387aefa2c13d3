#!/bin/sh
# Usage: tools/build/layers.sh [ROOT]
# Checks that includes go one way, as docs/contributing.md describes, and that names tell files apart.
set -eu
cd "${1:-.}"

{
    find cuda libavfilter/cuda \( -name '*.h' -o -name '*.cuh' \) -printf '%f\n' | sort | uniq -d |
        sed 's/.*/two headers are called &/'
    find cuda -name '*.h' ! -name '*_args.h' -printf '%p is for host and device, so its name must end in _args.h\n'
    find cuda libavfilter/cuda -type f \( -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' \) -exec awk '
        BEGIN {
            uses["core"]     = ""
            uses["graph"]    = "core libavfilter"
            uses["comparison"] = "core colour resample metrics graph libavfilter"
            uses["colour"]   = "core"
            uses["regions"]  = "core"
            uses["shots"]    = "core"
            uses["resample"] = "core colour"
            uses["palette"]  = "core colour regions"
            family           = "core colour regions resample palette shots"
        }
        /^#include "/ {
            folder = FILENAME
            sub(/^(libavfilter\/)?cuda\//, "", folder)
            sub(/\/.*/, "", folder)
            split($2, path, /["\/]/)
            allowed = " libavutil hostcuda.cuh " folder " " (folder in uses ? uses[folder] : family) " "
            if (!index(allowed, " " path[2] " ") || path[3] == "..")
                printf "%s:%d: %s/ may not include %s\n", FILENAME, FNR, folder, $2
        }' {} +
} | awk '{ print } END { exit NR > 0 }' >&2
