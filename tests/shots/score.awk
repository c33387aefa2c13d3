# Reads "FILM join KIND START END" and then "FILM event TIME [KIND]", and prints a row of F1 scores.
# A join is found by the first event within a frame of it. Any other event is false, in its join's class or else its own.
$2 == "join" {
    film[++joins] = $1; start[joins] = $4; end[joins] = $5
    total[class[joins] = $3 == "cut" ? "hard" : "gradual"]++
}
$2 == "event" {
    for (n = joins; film[n] == $1 && ($3 < start[n] - 0.041 || $3 > end[n] + 0.041); n--)
        continue
    if (film[n] != $1)
        wrong[$4 == "" || $4 == "hard" ? "hard" : "gradual"]++
    else if (seen[n]++)
        wrong[class[n]]++
    else
        found[class[n]]++
}
function row(c) { return sprintf(" %.3f | %d of %d | %d |", 2 * found[c] / (total[c] + found[c] + wrong[c]), found[c], total[c], wrong[c]) }
END { print "| " finder " |" row("hard") row("gradual") }
