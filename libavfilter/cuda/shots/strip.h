/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The last seconds of a film as thumbnails, with the figures that tell its transitions.
 * Pictures are numbered from 0, and only the newest STRIP_LENGTH are there.
 */

#ifndef AVFILTER_CUDA_SHOTS_STRIP_H
#define AVFILTER_CUDA_SHOTS_STRIP_H

#include <stdint.h>
#include <stdlib.h>

#define STRIP_RATE   32  ///< the most pictures a second; faster films are thinned out
#define STRIP_LENGTH 256 ///< 8 s: the longest transition, and the time before and after it that tells of a passer-by
#define STRIP_REACH  108 ///< how far apart the pictures of a transition may be

#define THUMBNAIL_SIDE 48
#define CORE_SIDE      32 ///< the middle, which black bars and logos leave alone
#define CORE_MARGIN    ((THUMBNAIL_SIDE - CORE_SIDE) / 2)
#define CORE_PIXELS    (CORE_SIDE * CORE_SIDE)
#define COARSE_CELLS   (CORE_PIXELS / 4)
#define TONE_STEPS     32
#define PATCHES        4 ///< along a side of the core

/// The luma as it is, and brought to one brightness and contrast, which a change of light leaves alone.
enum { RELIEF_PLAIN, RELIEF_LEVELLED, NB_RELIEFS };

/// NV12 in limited range.
typedef struct Thumbnail {
    uint8_t luma[THUMBNAIL_SIDE][THUMBNAIL_SIDE];
    uint8_t chroma[THUMBNAIL_SIDE / 2][THUMBNAIL_SIDE];
} Thumbnail;

/// How two pictures relate. Both are means over the core, in code values squared.
typedef struct Likeness {
    float product;  ///< of their details
    float distance; ///< of their coarse colours
} Likeness;

typedef struct StripPicture {
    int64_t frame, time;
    Thumbnail thumbnail;

    int16_t relief[NB_RELIEFS][THUMBNAIL_SIDE][THUMBNAIL_SIDE];
    int16_t detail[CORE_PIXELS];           ///< the luma's Laplacian
    uint8_t coarse[3][COARSE_CELLS];       ///< Y, U and V of the core at half size
    uint8_t tones[3][TONE_STEPS];          ///< their quantiles
    int16_t patches[3][PATCHES * PATCHES]; ///< and their sums over areas that motion changes slowly
    float level[2];                        ///< the luma's distance from black, and from white
    Likeness earlier[STRIP_REACH];         ///< by how far back the other picture is

    /// Running totals, which wrap around: of the change in each column and row, and of what no motion explains.
    uint32_t line_change[2][THUMBNAIL_SIDE], unexplained[NB_RELIEFS][CORE_PIXELS];
} StripPicture;

typedef struct Strip {
    int64_t count;
    StripPicture pictures[STRIP_LENGTH];
} Strip;

void ff_cuda_strip_add(Strip *s, const Thumbnail *thumbnail, int64_t frame, int64_t time);

/// For any two pictures.
Likeness ff_cuda_strip_compare(const StripPicture *a, const StripPicture *b);

/// Of two pictures' details, from -1 to 1. Light does not change it, and any two shots have about 0.
double ff_cuda_strip_correlation(const StripPicture *a, const StripPicture *b, Likeness likeness);

static inline const StripPicture *ff_cuda_strip_at(const Strip *s, int64_t n)
{
    return &s->pictures[n % STRIP_LENGTH];
}

static inline int64_t ff_cuda_strip_oldest(const Strip *s)
{
    return s->count > STRIP_LENGTH ? s->count - STRIP_LENGTH : 0;
}

/// For two pictures within reach, the earlier first.
static inline Likeness ff_cuda_strip_likeness(const Strip *s, int64_t a, int64_t b)
{
    return ff_cuda_strip_at(s, b)->earlier[b - a];
}

/// The time between two pictures.
static inline int64_t ff_cuda_strip_span(const Strip *s, int64_t a, int64_t b)
{
    return llabs(ff_cuda_strip_at(s, b)->time - ff_cuda_strip_at(s, a)->time);
}

#endif /* AVFILTER_CUDA_SHOTS_STRIP_H */
