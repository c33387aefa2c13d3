/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the background model's kernels.
 *
 * The model has a cell for each pixel, or for a square of them in a large picture. Colours are
 * Y, U and V in 8-bit steps of limited range, with 0 for black and grey. Times are in seconds.
 * Its floats use only operations that IEEE 754 fixes, in a fixed order, so results never vary.
 */

#ifndef AVFILTER_CUDA_MOTION_MODEL_ARGS_H
#define AVFILTER_CUDA_MOTION_MODEL_ARGS_H

#include "core/image_args.h"
#include "regions/label_args.h"

/// A colour, and a time: how long it has been seen.
typedef struct __attribute__((aligned(16))) ModelColour {
    float y, u, v, seen;
} ModelColour;

/// Squared differences, or their means.
typedef struct __attribute__((aligned(16))) ModelNoise {
    float luma, chroma, slope;
    float unrest; ///< for how long no colour has stayed
} ModelNoise;

/// A change of the whole picture's light since the last frame.
typedef struct ModelLight {
    float gain, offset;
} ModelLight;

typedef struct ModelArgs {
    int width, height; ///< in cells
    ModelColour *frame, *background;
    ModelColour *candidate;        ///< what covers the background, and may replace it
    ModelNoise *noise, *deviation; ///< as learnt; in this frame
    ModelLight *light;

    CUDAMask changed, object; ///< what differs; and of that, what light cannot explain
    Regions covered;          ///< where the background must not learn
    int *ghostliness;         ///< by region

    float sensitivity; ///< scales the squared thresholds
    int hides_shadows;
    float elapsed; ///< since the last frame
    float age;     ///< since the start
    float start;   ///< for how long a new background counts as seen
} ModelArgs;

typedef struct SampleArgs {
    CUDAPlane component[3]; ///< data points at the first sample
    int log2_w, log2_h;     ///< of the second and third
    int bytes, shift, log2_cell;
    float matrix[3][4];
    ModelColour *cells;
    int width, height;
} SampleArgs;

/// Sets the pixels around which more than a share of a square is set.
typedef struct Vote {
    CUDAMask in;
    uint32_t *out;
    const uint32_t *within; ///< where they may be set; optional
    uint32_t *also;         ///< gains them too; optional
    int radius;
    int percent; ///< 0 dilates, and 100 erodes
} Vote;

typedef struct VoteArgs {
    Vote vote[2];
} VoteArgs;

#define CLOSE_RADIUS  11 ///< parts of a thing that are twice this far apart still belong together
#define CLOSE_THREADS 128
#define CLOSE_ROWS    (CLOSE_THREADS - 4 * CLOSE_RADIUS) ///< that a block gives

/// Fills the gaps of a mask, as far as they are within another.
typedef struct CloseArgs {
    CUDAMask in;
    uint32_t *out;
    const uint32_t *within;
} CloseArgs;

typedef struct EnlargeArgs {
    CUDAMask in, out;
    const uint32_t *watched; ///< optional
    CUDABox *box;            ///< grows around the result; optional
    int log2_cell;
} EnlargeArgs;

#endif /* AVFILTER_CUDA_MOTION_MODEL_ARGS_H */
