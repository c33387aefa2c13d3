/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * gif_cuda's method in plain serial C: the plan of each image, and then its paint.
 */

#ifndef TESTS_CHECK_GIF_MODEL_H
#define TESTS_CHECK_GIF_MODEL_H

#include <math.h>

#include "libavutil/intfloat.h"

#include "picture.h"

typedef struct Shade {
    float c[3];
} Shade;

typedef struct ModelPixel {
    uint32_t target, shadow, canvas; ///< ARGB; 0 is transparent
    uint32_t last_target;
    int weight, need;
} ModelPixel;

typedef struct GIFModel {
    int width, height, lambda, tolerance;
    ModelPixel *pixels;

    int left, top, right, bottom; ///< of the image; right and bottom are outside it
    int disposes, depth, count, is_exact;
    uint32_t palette[256];

    uint8_t *codes;
    size_t bits;
} GIFModel;

Shade shade(uint32_t rgb);

/// Luma, and the differences of blue and of red.
int rough(uint32_t rgb, int k);

static inline float shade_distance(Shade a, Shade b)
{
    float sum = 0;

    for (int k = 0; k < 3; k++)
        sum = fmaf(a.c[k] - b.c[k], a.c[k] - b.c[k], sum);
    return sum;
}

/// Paints the image on the canvas, and writes its codes.
void model_paint(GIFModel *m);

typedef struct ModelGIF {
    uint8_t *bytes; ///< with delays of 0, and without the trailer
    size_t size;
    AVFrame **canvas; ///< after each frame
} ModelGIF;

/// @param clip RGB32 frames that are all to be shown, ending with NULL
ModelGIF model_gif(AVFrame *const *clip, int quality);

#endif /* TESTS_CHECK_GIF_MODEL_H */
