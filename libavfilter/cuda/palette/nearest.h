/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The table of nearest colours.
 */

#ifndef AVFILTER_CUDA_PALETTE_NEAREST_H
#define AVFILTER_CUDA_PALETTE_NEAREST_H

#include "core/device.h"
#include "palette/nearest_args.h"

/// Gives the lookup a table in the buffer, and fills it. metric is that of the lookup's palette.
void ff_cuda_nearest_table(CUDADevice *dev, CUDABuffer *buffer, PaletteLookup *lookup, enum PaletteMetric metric);

#endif /* AVFILTER_CUDA_PALETTE_NEAREST_H */
