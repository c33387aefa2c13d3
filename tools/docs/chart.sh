#!/bin/sh
# Usage: tools/docs/chart.sh <docs/performance.md
# Draws the rows of the table "Against a copy" as an SVG bar chart.
set -eu

awk -F ' *[|] *' '
/^## / { inside = $0 == "## Against a copy" }
inside && $3 + 0 > 0 {
    gsub(/`/, "", $2)
    name[++rows] = $2; ours[rows] = $3; copy[rows] = $4; npp[rows] = $7 + 0
}
function bar(y, value, colour, label) {
    printf "<rect x=\"280\" y=\"%d\" width=\"%.1f\" height=\"10\" fill=\"%s\"/>", y, (value > 60 ? 60 : value) * 6, colour
    printf "<text x=\"%.1f\" y=\"%d\" font-size=\"10\">%s %s</text>\n", 284 + (value > 60 ? 60 : value) * 6, y + 9, label, value
}
END {
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"720\" height=\"%d\" font-family=\"sans-serif\" font-size=\"12\">\n", 40 + 46 * rows
    print "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>"
    print "<text x=\"10\" y=\"20\">Microseconds for a 4K frame; bars stop at 60</text>"
    for (i = 1; i <= rows; i++) {
        printf "<text x=\"270\" y=\"%d\" text-anchor=\"end\">%s</text>\n", 46 * i + 9, name[i]
        bar(46 * i - 12, copy[i], "#aaaaaa", "copy")
        bar(46 * i, ours[i], "#2a7ab0", "filter")
        if (npp[i]) bar(46 * i + 12, npp[i], "#d98c3f", "NPP")
    }
    print "</svg>"
}'
