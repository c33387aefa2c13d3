/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * One use of each filter, and of each path within it, for the tests that apply to all.
 */

#ifndef TESTS_API_SUBJECTS_H
#define TESTS_API_SUBJECTS_H

#include "check/graph.h"

typedef struct Subject {
    const char *filter;
    int inputs;
    int has_memory; ///< its output depends on earlier frames
    int changes_format;
} Subject;

static const Subject subjects[] = {
    {"boxblur_row_cuda=3:2", 1},
    {"boxblur_cuda=2:2:x=3:y=1:w=9:h=7", 1},
    {"framediff_cuda=dilate=1", 1, .has_memory = 1},
    {"framediff_cuda=ref=background:output=overlay:planes=7:ignore=4x4+2+2", 1, .has_memory = 1},
    {"framediff_cuda=ref=input:output=mask:erode=1", 2, .has_memory = 1},
    {"rgb2lab_cuda=white=d65", 1, .changes_format = 1},
    {"rgb2lab_cuda,lab2rgb_cuda=format=nv12", 1, .changes_format = 1},
    {"deltae_cuda=output=heatmap", 2, .changes_format = 1},
    {"dither_cuda=pico8", 1},
    {"dither_cuda=pico8:dither=burkes:batch=2", 1},
    {"dither_cuda=gameboy:dither=yliluoma1", 1},
    {"dither_cuda=depth=4", 1},
    {"dither_cuda=max_colors=3:format=pal8:diff_mode=rectangle", 1, .has_memory = 1, .changes_format = 1},
    {"palettegen_cuda=max_colors=3:stats_mode=single", 1, .changes_format = 1},
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): s is declared
#define FOR_SUBJECTS(s) for (const Subject *s = subjects; s < subjects + FF_ARRAY_ELEMS(subjects); s++)

/// The same pixels, pal8 included.
static inline void check_same(const AVFrame *actual, const AVFrame *expected)
{
    check_near(actual, expected, 0);
    if (actual->format == AV_PIX_FMT_PAL8)
        FOR_PIXELS(actual)
            CHECK(get_argb(actual, x, y) == get_argb(expected, x, y));
}

#endif /* TESTS_API_SUBJECTS_H */
