/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Hides boxes, polygons and masks in a picture, with a fixed number of launches.
 */

#ifndef AVFILTER_CUDA_BLUR_REDACTOR_H
#define AVFILTER_CUDA_BLUR_REDACTOR_H

#include "blur/boxblur.h"
#include "blur/redact_args.h"
#include "regions/polygons.h"

#define REDACT_MAX_SHAPES 65536 ///< in a frame, with those that are held

typedef struct CUDARedactor {
    int mode, outline, invert, feather; ///< options
    double margin, cells_across;        ///< options

    CUDAImage shape; ///< of the pictures
    RedactShape *shapes;
    unsigned allocated;
    int nb_shapes, nb_fixed; ///< those for the polygons and masks come first, and stay

    CUDAMask polygons, mask;
    CUDABuffer polygon_bits, mask_bits, device_shapes, cells;
    CUDAScratch hard, soft;
    CUDABlur blur;
} CUDARedactor;

/// Sets what holds for all the frames to come.
int ff_cuda_redactor_configure(CUDADevice *dev, CUDARedactor *r, const CUDAImage *image, const CUDAPolygons *polygons,
                               int has_mask);
void ff_cuda_redactor_uninit(CUDARedactor *r);

/// Forgets the last frame's boxes.
static inline void ff_cuda_redactor_start(CUDARedactor *r)
{
    r->nb_shapes = r->nb_fixed;
}

/// What is hidden of a box: with its margin, and with room for an ellipse.
void ff_cuda_redactor_grow(const CUDARedactor *r, const float box[4], double bounds[4]);

/// @param box left, top, right and bottom; pixel (0, 0) is the square from (0, 0) to (1, 1)
int ff_cuda_redactor_add(void *log, CUDARedactor *r, const float box[4]);

/// Takes this frame's mask from a picture: where it is brighter than the threshold.
void ff_cuda_redactor_mask(CUDADevice *dev, CUDARedactor *r, const CUDAImage *image, int threshold);

/// @param fill the components for REDACT_FILL
void ff_cuda_redact(CUDADevice *dev, CUDARedactor *r, const CUDAImage *dst, const CUDAImage *src, const int fill[4]);

#endif /* AVFILTER_CUDA_BLUR_REDACTOR_H */
