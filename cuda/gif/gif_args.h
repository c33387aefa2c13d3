/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the GIF encoder's kernels, which work on a batch of frames:
 *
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

#define GIF_MAX_BATCH   64
#define GIF_LOOK_AHEAD  8
#define GIF_MAX_COLOURS 255 ///< the index after a palette's last is transparent

#define GIF_TILE_W 8 ///< a warp's pixels, outside painting
#define GIF_TILE_H 4

#define GIF_PAINTER_BYTES (45 * 1024 + 512) ///< of shared memory for a strip, with the 1 KB that the driver takes

#define GIF_PALETTE_THREADS 512
#define GIF_SLOTS           4096 ///< of a frame's histogram

enum GIFFlag {
    GIF_TRANSPARENT = 1, ///< the source is; so is the canvas then
    GIF_VANISHES = 2,    ///< the next frame is transparent here, and this one is not
    GIF_BARE = 4,        ///< the canvas is transparent, and the source is not
};

/// What the steps tell each other about a pixel of a frame.
typedef struct GIFPixel {
    uint32_t target; ///< RGB; above that, how often the canvas has been written here before, modulo 128
    uint8_t weight;  ///< 64 is 1
    uint8_t flags;
    uint8_t need;    ///< its weight in the choice of the palette
    uint8_t nearest; ///< the index of the target's nearest colour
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

typedef struct GIFArgs {
    const uint32_t *source[GIF_MAX_BATCH + GIF_LOOK_AHEAD]; ///< ARGB; NULL after the clip's end
    int width, height, pitch;                               ///< all planes have this pitch, in pixels
    int lambda;
    int tolerance; ///< lambda for the steps before painting; 0 asks for exact frames

    int frame;        ///< for the step that takes one
    CUDABox required; ///< what its box must hold

    int nb_strips, strip_rows;
    GIFPixel *pixels; ///< a plane for each frame
    uint32_t *shadow, *canvas;
    CUDABox *disposed; ///< a pixel of what the last frame disposed of, which only another image brings about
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
