/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the GIF encoder's kernels, which work on a batch of frames:
 *
 *     count     at the best quality: which frames have few enough colours to be exact
 *     analyse   each pixel's target and weight, from the frames ahead
 *     frame     one frame after the other: the rectangle to repaint
 *     palette   its colours
 *     paint     dithering and LZW in one loop, on many strips of many frames at once
 *
 * Only painting knows the canvas, which is what a viewer shows. The steps before it
 * go by the "shadow": the targets that were last painted. So they need not wait for it.
 *
 * Distances are squared, in 1/256 of a squared step of 8-bit luma. Lambda is the
 * weighted distance that one bit of output is worth.
 */

#ifndef AVFILTER_CUDA_GIF_GIF_ARGS_H
#define AVFILTER_CUDA_GIF_GIF_ARGS_H

#include "core/image_args.h"
#include "regions/box_args.h"

#define GIF_MAX_BATCH   128 ///< no more than a pixel's count of writes can tell apart
#define GIF_LOOK_AHEAD  16
#define GIF_MAX_COLOURS 255 ///< the index after a palette's last is transparent

#define GIF_UNIT 32

#define GIF_NEAREST_ROWS 4 ///< pixels for which a thread goes through the palette at once

#define GIF_TILE_W 8 ///< a warp's pixels, outside painting
#define GIF_TILE_H 4

#define GIF_PAINTER_BYTES (31 * 1024 + 512) ///< of shared memory for a strip: a T4's multiprocessor holds two

#define GIF_PALETTE_THREADS 1024
#define GIF_SLOTS           8192 ///< of a frame's histogram

enum GIFFlag {
    GIF_TRANSPARENT = 1, ///< the source is; so is the canvas then
    GIF_VANISHES = 2,    ///< the next frame is transparent here, and this one is not
    GIF_BARE = 4,        ///< the canvas is transparent, and the source is not
};

/// What the steps tell each other about a pixel of a frame.
typedef struct GIFPixel {
    uint32_t target; ///< RGB; above that, how often the canvas has been written here before, modulo 128
    uint8_t weight;  ///< GIF_UNIT is 1
    uint8_t flags;
    union {
        uint16_t need;    ///< its weight in the choice of the palette; and after that,
        uint16_t nearest; ///< the distance to the target's nearest colour, as the upper half of a float
    };
} GIFPixel;

typedef struct GIFImage {
    CUDABox box;  ///< empty if the frame adds nothing to the one before
    int disposes; ///< the box becomes transparent after it
    int depth, count;
    int is_exact;
    uint32_t rgb[GIF_MAX_COLOURS];
} GIFImage;

/// A strip's codes. They start after a clear code, and end with one, or with the image's end code.
typedef struct GIFStrip {
    uint32_t first_word, bits;
} GIFStrip;

typedef struct GIFCounters {
    uint32_t tickets, words;
} GIFCounters;

typedef struct GIFBin {
    uint64_t weight, sum[3];
} GIFBin;

/// What the last frame leaves for the next.
typedef struct GIFPast {
    CUDABox disposed; ///< a pixel of what it disposed of, which only another image brings about
    int was_exact;
} GIFPast;

typedef struct GIFArgs {
    const uint32_t *source[GIF_MAX_BATCH + GIF_LOOK_AHEAD]; ///< ARGB; NULL after the clip's end
    int width, height, pitch;                               ///< all planes have this pitch, in pixels
    int lambda;
    int tolerance;   ///< lambda for the steps before painting
    float steepness; ///< what the fourth power of an error in lightness adds: no texture hides a large one

    int frame;        ///< for the step that takes one
    CUDABox required; ///< what its box must hold

    int nb_strips, strip_rows;
    GIFPixel *pixels; ///< a plane for each frame, from -1: the last of the batch before
    uint32_t *shadow, *canvas;
    GIFPast *past;
    GIFBin *bins;
    uint32_t *codes;  ///< GIF_STRIP_WORDS() for each strip of each frame
    uint32_t *packed; ///< the same without the gaps, in any order

    GIFCounters *counters;
    GIFImage *images;
    GIFStrip *strips;
} GIFArgs;

typedef struct GIFMatteArgs {
    CUDAPlane argb;
    uint8_t rgba[4];
} GIFMatteArgs;

/// A code of 12 bits for each pixel, and the clear codes.
#define GIF_STRIP_WORDS(a) ((a).width * (a).strip_rows * 13 / 32 + 2)

#endif /* AVFILTER_CUDA_GIF_GIF_ARGS_H */
