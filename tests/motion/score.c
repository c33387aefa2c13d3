/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Usage: score TRUTH MASK PIXELS
 * Compares two streams of grey frames by the rules of changedetection.net. Prints a line for each frame: its hits, its
 * false pixels, its misses, and whether it has labels.
 */

#include <stdio.h>
#include <stdlib.h>

#define MOVES  255
#define SHADOW 50 ///< and below: it does not move. The values between are not judged

int main(int argc, char **argv)
{
    FILE *truth = argc == 4 ? fopen(argv[1], "rb") : NULL, *mask = truth ? fopen(argv[2], "rb") : NULL;
    const long pixels = mask ? strtol(argv[3], NULL, 10) : 0;
    long hits = 0, wrong = 0, missed = 0, judged = 0, count = 0;
    int label = 0, found = EOF;

    while (pixels > 0 && (label = getc(truth), found = getc(mask), label != EOF && found != EOF)) {
        hits += found > 127 && label == MOVES;
        wrong += found > 127 && label <= SHADOW;
        missed += found <= 127 && label == MOVES;
        judged += label == MOVES || label <= SHADOW;
        if (++count % pixels == 0) {
            printf("%ld %ld %ld %d\n", hits, wrong, missed, judged > 0);
            hits = wrong = missed = judged = 0;
        }
    }
    if (label != found || !count || count % pixels)
        fputs("error: the mask and the truth cannot be read, or differ in size or length\n", stderr);
    return label != found || !count || count % pixels;
}
