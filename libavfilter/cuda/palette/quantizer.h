/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Counts colours on the device, and chooses a palette for them.
 */

#ifndef AVFILTER_CUDA_PALETTE_QUANTIZER_H
#define AVFILTER_CUDA_PALETTE_QUANTIZER_H

#include "palette/argb.h"
#include "palette/palette.h"

typedef struct CUDAQuantizer {
    CUDABuffer histogram, points, state, oklab;
    int is_counting;
} CUDAQuantizer;

/// Adds the pixels whose alpha reaches the threshold, and that differ from the previous frame's if there is one.
void ff_cuda_quantizer_count(CUDADevice *dev, CUDAQuantizer *q, const CUDAPlane *argb, const CUDAPlane *previous,
                             int alpha_threshold);

/// Takes over what was counted on another device, whose context is not entered.
int ff_cuda_quantizer_inherit(CUDADevice *dev, CUDAQuantizer *q, CUDADevice *old_dev, const CUDAQuantizer *old);

/// Forgets what was counted.
static inline void ff_cuda_quantizer_reset(CUDAQuantizer *q)
{
    q->is_counting = 0;
}

/// From 1 to max_colors opaque colours, ascending; black if nothing was counted. The counts stay.
int ff_cuda_quantizer_choose(CUDADevice *dev, CUDAQuantizer *q, CUDAPalette *palette, int max_colors);

#endif /* AVFILTER_CUDA_PALETTE_QUANTIZER_H */
