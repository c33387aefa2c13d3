#!/bin/sh
# Usage: tools/options.sh FFMPEG md|texi
# Prints the filters' option tables, for our manual or for FFmpeg's. Their one
# source is the AVOption tables, by way of ffmpeg -h.
set -eu

for source in libavfilter/vf_*.c; do
    sed -n 's/^const FFFilter ff_vf_\([a-z0-9_]*\) .*/\1/p' "$source"
done | while read -r filter; do
    "$1" -hide_banner -h "filter=$filter"
done | awk -v format="$2" '
function escape(text) {
    if (format == "md") gsub(/\|/, "\\|", text)
    return text
}
function end_option() {
    if (name == "") return
    if (format == "md") {
        printf "| `%s`%s | %s%s | %s | %s | %s |\n", name, alias, escape(help), choices, range, value, command
    } else {
        printf "@item %s%s\n%s.\n", name, alias, toupper(substr(help, 1, 1)) substr(help, 2)
        if (range != "") print "From " range "."
        if (value != "") print "The default is @code{" value "}."
        if (command != "") print "It can be changed by a command."
        if (choices != "") print "@table @samp\n" choices "@end table"
        print ""
    }
    name = ""
}
function end_filter() {
    end_option()
    if (inside && format == "texi") print "@end table\n"
    inside = 0
}
BEGIN {
    note = "Made by \"make docs\" from the option tables in the source."
    if (format == "md") print "# Options\n\n" note " [filters.md](filters.md) explains the filters.\n\"Command\" says that `sendcmd` can change the option."
    else print "@c " note "\n@chapter CUDA Palette, Difference, Blur and Lab Filters\n"
}
/^Filter / {
    end_filter()
    filter = $2
    getline summary
    sub(/^ */, "", summary)
}
$0 == filter " AVOptions:" {
    inside = 1
    if (format == "md") print "\n## " filter "\n\n" summary "\n\n| option | meaning | range | default | command |\n| --- | --- | --- | --- | --- |"
    else print "@section " filter "\n\n" summary "\n\n@table @option"
    next
}
/^framesync AVOptions/ || /^$/ { end_filter() }
inside {
    text = $0
    sub(/^.*\.\.FV[.A-Z]* /, "", text)
    if ($2 !~ /^</) {
        choices = choices (format == "md" ? "<br>`" $1 "`: " escape(text) : "@item " $1 "\n" text "\n")
        range = ""
    } else if (text ~ /^same as /) {
        alias = format == "md" ? ", `" $1 "`" : ", " $1
    } else {
        end_option()
        name = $1
        command = $3 ~ /T/ ? "yes" : ""
        alias = choices = range = value = ""
        if (match(text, / \(default .*\)$/)) {
            value = substr(text, RSTART + 10, RLENGTH - 11)
            gsub(/"/, "", value)
            text = substr(text, 1, RSTART - 1)
        }
        if (match(text, / \(from .*\)$/)) {
            range = substr(text, RSTART + 7, RLENGTH - 8)
            text = substr(text, 1, RSTART - 1)
        }
        help = text
    }
}
END {
    end_filter()
    if (format == "texi") print "@c end CUDA filters"
}'
