/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * gif_cuda's method in plain serial C: the plan of each image, and then its paint.
 */

#ifndef TESTS_CHECK_GIF_MODEL_H
#define TESTS_CHECK_GIF_MODEL_H

#include "picture.h"

typedef struct YCC {
    int c[3];
} YCC;

typedef struct ModelPixel {
    uint32_t target, shadow, canvas; ///< ARGB; 0 is transparent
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

static inline YCC ycc(uint32_t rgb)
{
    const int r = rgb >> 16 & 255, g = rgb >> 8 & 255, b = rgb & 255, y = 5 * r + 9 * g + 2 * b;

    return (YCC){{y, (16 * b - y) >> 1, (16 * r - y) * 11 >> 4}};
}

static inline int64_t ycc_distance(YCC a, YCC b)
{
    int64_t sum = 0;

    for (int k = 0; k < 3; k++)
        sum += (int64_t)(a.c[k] - b.c[k]) * (a.c[k] - b.c[k]);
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
