/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Palettes and photos for the dithering tests.
 */

#ifndef TESTS_CHECK_PALETTES_H
#define TESTS_CHECK_PALETTES_H

#include "graph.h"

static inline int channel(uint32_t argb, int k) { return argb >> (16 - 8 * k) & 0xff; }

static inline int index_at(const AVFrame *pal8, int x, int y) { return pal8->data[0][y * pal8->linesize[0] + x]; }

/// Random opaque colours, some of them repeated, as a row of pixels.
static inline AVFrame *random_palette(int count)
{
    AVFrame *f      = new_picture(AV_PIX_FMT_RGB32, count, 1);
    const int greys = !random_in(0, 3); // these tie often

    FOR_PIXELS(f)
        put_argb(f, x, 0,
                 x && !random_in(0, 15) ? get_argb(f, random_in(0, x - 1), 0)
                                        : 0xff000000 | (greys ? random_in(0, 255) * 0x010101 : random_in(0, 0xffffff)));
    return f;
}

static inline AVFrame *read_photo(const char *name) { return read_clip(sample(name), "format=bgra", 1)[0]; }

static inline void check_same_colours(const AVFrame *actual, const AVFrame *expected)
{
    CHECK(actual->width == expected->width && actual->height == expected->height);
    FOR_PIXELS(actual)
        CHECKF(get_argb(actual, x, y) == get_argb(expected, x, y), "%d,%d is %08x, not %08x", x, y,
               get_argb(actual, x, y), get_argb(expected, x, y));
}

#endif /* TESTS_CHECK_PALETTES_H */
