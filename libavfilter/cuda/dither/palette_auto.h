/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A palette that is made from the frames as they come, and kept while it fits them.
 */

#ifndef AVFILTER_CUDA_DITHER_PALETTE_AUTO_H
#define AVFILTER_CUDA_DITHER_PALETTE_AUTO_H

#include "dither/ditherer.h"
#include "palette/quantizer.h"

typedef struct CUDAAutoPalette {
    int max_colors;
    int with_transparency; ///< whether index 255 is kept for it

    CUDAQuantizer quantizer;
    CUDAPalette palette;
    double mse_when_made;
} CUDAAutoPalette;

/// Queues the jobs, each with its palette. Returns a bit for each that needed, or was forced to have, a new one.
int ff_cuda_auto_palettes(CUDADevice *dev, CUDAAutoPalette *a, CUDADitherer *ditherer, const DitherSettings *settings,
                          DitherJob *jobs, int count, int force);

#endif /* AVFILTER_CUDA_DITHER_PALETTE_AUTO_H */
