#!/bin/sh
# Usage: tools/docs/pages.sh FFMPEG DIR
# For each filter and encoder, writes DIR/filters/NAME.md, which is its page in docs/ with the
# table under "## Options" made anew from ffmpeg -h; and DIR/texi/NAME.texi, its entry in FFmpeg's
# manual, from the page's first paragraph, the options, and the page's first command.
set -eu
. tools/build/lib.sh

# options NAME md|texi
options() {
    kind=filter
    [ "$(dirname "$(source_of "$1")")" = libavfilter ] || kind=encoder
    "$ffmpeg" -hide_banner -h "$kind=$1" | awk -v name="$1" -v kind="$kind" -v format="$2" -f tools/docs/options.awk
}

# Markdown's code spans and links, as Texinfo.
to_texi() {
    # shellcheck disable=SC2016 # Markdown
    sed 's/[@{}]/@&/g; s/\\\*/*/g; s/\[\([^]]*\)\]([^)]*)/\1/g; s/`\([^`]*\)`/@code{\1}/g'
}

ffmpeg=$1
mkdir -p "$2/filters" "$2/texi"
for name in $(components); do
    page=$(sed '/^## Options$/,$d' "docs/filters/$name.md")
    {
        printf '%s\n\n## Options\n\n' "$page"
        options "$name" md
    } >"$2/filters/$name.md"
    {
        printf '@section %s\n\n' "$name"
        printf '%s\n' "$page" | sed '1,2d; /^$/,$d' | to_texi
        printf '\nIt accepts the following options:\n\n'
        options "$name" texi
        printf '\n@subsection Example\n\n@example\n'
        printf '%s\n' "$page" | sed '1,/^```sh/d' | sed '/^```/,$d; s/[@{}]/@&/g'
        echo '@end example'
    } >"$2/texi/$name.texi"
done
