/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A change of curve and primaries, as the host hands it to kernels.
 */

#ifndef AVFILTER_CUDA_COLOUR_RECOLOUR_ARGS_H
#define AVFILTER_CUDA_COLOUR_RECOLOUR_ARGS_H

#include "colour/curve_args.h"

typedef struct Recolour {
    LightTransform from; ///< its matrix leads to the new primaries; without a curve, nothing changes
    LightTransform to;
    int to_bt1886;
    const CurveTable *tone; ///< optional
    float luminance[3];     ///< of the new primaries
} Recolour;

#endif /* AVFILTER_CUDA_COLOUR_RECOLOUR_ARGS_H */
