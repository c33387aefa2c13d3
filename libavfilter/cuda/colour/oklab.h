/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * OkLab in 16-bit integers: on the host, and the device's tables.
 */

#ifndef AVFILTER_CUDA_COLOUR_OKLAB_H
#define AVFILTER_CUDA_COLOUR_OKLAB_H

#include "colour/oklab_args.h"
#include "core/device.h"

typedef struct OkLab {
    int L, a, b;
} OkLab;

/// From 0 to 1, for an 8-bit sRGB code.
double ff_cuda_srgb_light(int code);

/// Of an sRGB colour, 0xRRGGBB.
OkLab ff_cuda_oklab(uint32_t rgb);

/// The tables, uploaded to the buffer on first use.
const OkLabTables *ff_cuda_oklab_tables(CUDADevice *dev, CUDABuffer *buffer);

#endif /* AVFILTER_CUDA_COLOUR_OKLAB_H */
