/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Transfer curves and the tone curve, as tables. Light is counted in diffuse whites.
 */

#ifndef AVFILTER_CUDA_COLOUR_CURVE_H
#define AVFILTER_CUDA_COLOUR_CURVE_H

#include "colour/curve_args.h"
#include "colour/matrix.h"
#include "core/device.h"

#define DIFFUSE_WHITE 203.0 ///< cd/m2, by BT.2408

static inline int ff_cuda_is_hdr(enum AVColorTransferCharacteristic trc)
{
    return trc == AVCOL_TRC_SMPTE2084 || trc == AVCOL_TRC_ARIB_STD_B67;
}

/// Sets all of a transform but its matrix. Untagged is sRGB.
int ff_cuda_light_curve(CUDADevice *dev, CUDABuffer *buffer, LightTransform *t, enum AVColorTransferCharacteristic trc,
                        int to_light);

/// @param matrix has rows that sum to 1
void ff_cuda_light_matrix(LightTransform *t, Matrix3 matrix);

/**
 * The gain that BT.2390 gives to light, by the square root of that light over TONE_TOP.
 *
 * @param shaping_peak the curve is the one for this peak; if the source's is higher, its highlights are first brought
 * down to it
 */
const CurveTable *ff_cuda_tone_curve(CUDADevice *dev, CUDABuffer *buffer, double source_peak, double shaping_peak,
                                     double target_peak);

#endif /* AVFILTER_CUDA_COLOUR_CURVE_H */
