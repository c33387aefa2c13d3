/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The tables behind OkLab in 16-bit integers, as libavfilter/palette.h defines it.
 */

#ifndef AVFILTER_CUDA_COLOUR_OKLAB_ARGS_H
#define AVFILTER_CUDA_COLOUR_OKLAB_ARGS_H

#include <stdint.h>

#define OKLAB_ONE 65535

/// Linear RGB to cone responses, and their cube roots to L, a and b; of OKLAB_ONE.
// clang-format off
#define OKLAB_CONES {{27015, 35149, 3372}, {13887, 44610, 7038}, {5787, 18462, 41286}}
#define OKLAB_AXES  {{13792, 52010, -267}, {129628, -159158, 29530}, {1698, 51299, -52997}}
// clang-format on

typedef struct OkLabTables {
    uint16_t light[256]; ///< of an sRGB value
    uint16_t cube_root[OKLAB_ONE + 1];
} OkLabTables;

#endif /* AVFILTER_CUDA_COLOUR_OKLAB_ARGS_H */
