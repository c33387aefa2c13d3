# Takes peers.txt, and then rows of clip, quality, bytes, mean and worst score, banding and flicker.
# A share is our bytes over the smallest peer's at the same score. Past the peers' ends, the end counts.

function peer_bytes(clip, quality,  i, part) {
    for (i = 2; i < steps[clip] && score[clip, i] < quality; i++)
        continue
    part = (quality - score[clip, i - 1]) / (score[clip, i] - score[clip, i - 1])
    return bytes[clip, i - 1] * (bytes[clip, i] / bytes[clip, i - 1]) ^ (part < 0 ? 0 : part > 1 ? 1 : part)
}

BEGIN { print "| clip | `-quality` | kB | SSIMULACRA 2 | worst frame | banding | flicker | share |" }

NR == FNR {
    score[$1, ++steps[$1]] = $3
    bytes[$1, steps[$1]] = $2
    next
}

{
    share = $3 / peer_bytes($1, $4)
    printf "| %s | %d | %.0f | %.1f | %.1f | %.2f | %.3f | %.2f |\n", $1, $2, $3 / 1000, $4, $5, $6, $7, share
    logs[$2] += log(share)
    clips[$2]++
}

END {
    for (quality = 1; quality <= 100; quality++)
        if (quality in logs)
            printf "At quality %d, the geometric mean of the shares is %.3f.\n", quality, exp(logs[quality] / clips[quality])
}
