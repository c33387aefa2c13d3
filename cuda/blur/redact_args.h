/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernels that hide parts of a picture.
 *
 * A picture is cut into square cells at several levels; those of level n are 2^n luma
 * samples on a side. What is hidden is drawn from the cells' means alone, so that no
 * finer detail can be won back. A pixel takes the highest level of the shapes around it.
 */

#ifndef AVFILTER_CUDA_BLUR_REDACT_ARGS_H
#define AVFILTER_CUDA_BLUR_REDACT_ARGS_H

#include "core/image_args.h"
#include "regions/box_args.h"

#define REDACT_LEAST_LEVEL 3 ///< so that a word of any plane lies in one cell
#define REDACT_TILE_LEVEL  7 ///< a block sums the cells up to this level
#define REDACT_MOST_LEVEL  12

/// A block of the kernels that draw covers this many vectors and rows.
#define REDACT_VECTORS 8
#define REDACT_ROWS    (CUDA_THREADS / REDACT_VECTORS)

enum RedactMode { REDACT_BLUR, REDACT_MOSAIC, REDACT_FILL };
enum RedactOutline { REDACT_RECTANGLE, REDACT_ELLIPSE, REDACT_LEVEL_ONLY };

typedef struct __attribute__((aligned(8))) RedactShape {
    int left, top, right, bottom; ///< whole chroma samples; right and bottom are outside it
    int outline, level;
} RedactShape;

typedef struct RedactPlane {
    CUDAPlane src, dst;
    int log2_w, log2_h;
    uint32_t fill;   ///< a word of samples
    uint32_t *cells; ///< a word of samples for each cell of each level
} RedactPlane;

typedef struct RedactArgs {
    RedactPlane plane[4];
    int width, height, bytes, shift;
    int unit_w, unit_h;              ///< the luma samples of a chroma sample
    int lowest_level, highest_level; ///< that any shape has
    int first_cell[REDACT_MOST_LEVEL + 1];

    const RedactShape *shapes;
    int nb_shapes;
    CUDAMask mask; ///< pixels that count as in a shape; optional
    int mode, invert, feather;
    CUDAPlane soft; ///< with a feather: 255 for what is hidden, which is then blurred
} RedactArgs;

typedef struct ReadMaskArgs {
    CUDAImage image;
    int threshold;
    CUDAMask fixed; ///< added to the result; optional
    CUDAMask mask;
} ReadMaskArgs;

#define REDACT_CELLS(size, level) ((((size)-1) >> (level)) + 1)

#endif /* AVFILTER_CUDA_BLUR_REDACT_ARGS_H */
