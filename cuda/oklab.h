/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The tables behind OkLab in 16-bit integers, as libavfilter/palette.h defines it.
 */

#ifndef AVFILTER_CUDA_KERNELS_OKLAB_H
#define AVFILTER_CUDA_KERNELS_OKLAB_H

#include <stdint.h>

#define OKLAB_ONE 65535

typedef struct OkLabTables {
    uint16_t light[256]; ///< of an sRGB value
    uint16_t cube_root[OKLAB_ONE + 1];
} OkLabTables;

#endif /* AVFILTER_CUDA_KERNELS_OKLAB_H */
