/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Scales, rotates and converts a picture: in one pass over memory if nothing is
 * resampled, and else in two.
 */

#ifndef AVFILTER_CUDA_RESAMPLE_CONVERTER_H
#define AVFILTER_CUDA_RESAMPLE_CONVERTER_H

#include "colour/recolour.h"
#include "core/image.h"
#include "resample/taps.h"

typedef struct CUDAConverter {
    int scaler; ///< option
    CUDARecolour recolour;
    int orientation; ///< CUDAOrientation flags
    int bars[2];     ///< black columns at each side of the output, and black rows above and below; even

    CUDATaps taps[2][2]; ///< [is chroma][is vertical]
    CUDABuffer columns[4], noise;
} CUDAConverter;

/// The frames give the pictures' tags. This sets the chroma siting of "to".
int ff_cuda_convert(CUDADevice *dev, CUDAConverter *c, const CUDAImage *dst, AVFrame *to, const CUDAImage *src,
                    const AVFrame *from);

#endif /* AVFILTER_CUDA_RESAMPLE_CONVERTER_H */
