# Turns the option list that ffmpeg -h prints for "name", of "kind" filter or encoder, into a table, in "format": md or texi.

function escape(text) {
    if (format == "md") gsub(/\|/, "\\|", text)
    else gsub(/[@{}]/, "@&", text)
    return text
}

# Only filters take commands.
function last_cell(text) {
    return kind == "filter" ? " " text " |" : ""
}

function end_option() {
    if (option == "") return
    if (format == "md") {
        printf "| `%s`%s | %s%s | %s | %s |%s\n", option, alias, escape(help), choices, range, escape(value), last_cell(command)
        return
    }
    printf "@item %s%s\n%s.\n", option, alias, escape(toupper(substr(help, 1, 1)) substr(help, 2))
    if (range != "") print "From " range "."
    if (value != "") print "The default is @code{" escape(value) "}."
    if (command != "") print "It can be changed by a command."
    if (choices != "") print "@table @samp\n" choices "@end table"
    print ""
}

$0 == name " AVOptions:" {
    inside = 1
    if (format == "md") print "| option | meaning | range | default |" last_cell("`sendcmd` can change it") "\n| --- | --- | --- | --- |" last_cell("---")
    else print "@table @option"
    next
}

/^framesync AVOptions/ || /^$/ { inside = 0 }

inside {
    sub(/\[<int> *\]/, "<list> ")
    text = $0
    sub(/^.* [E.][.][F.]V[.A-Z]* /, "", text)
    if ($2 !~ /^</) {
        choices = choices (format == "md" ? "<br>`" $1 "`: " escape(text) : "@item " $1 "\n" escape(text) "\n")
        range = ""
    } else if (text ~ /^same as /) {
        alias = format == "md" ? ", `" $1 "`" : ", " $1
    } else {
        end_option()
        option = $1
        sub(/^-/, "", option)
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
    end_option()
    if (format == "texi") print "@end table"
}
