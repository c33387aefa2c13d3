/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The weights of a scaling filter along one axis.
 */

#ifndef AVFILTER_CUDA_RESAMPLE_TAPS_H
#define AVFILTER_CUDA_RESAMPLE_TAPS_H

#include "core/device.h"
#include "resample/convert_args.h"

enum Scaler { SCALER_LANCZOS, SCALER_AREA, SCALER_NEAREST };

/// Places are in input samples, with the centre of the first at 0.
typedef struct TapsPlan {
    double start, step; ///< the place of output sample 0, and from one to the next; negative for a flip
    int inputs, outputs;
    int begin, end; ///< the output samples that show the picture; the others get no weight
    int scaler;
    int alignment; ///< of each first tap
} TapsPlan;

typedef struct CUDATaps {
    TapsPlan plan;
    Taps taps;
    CUDABuffer first, weights;
} CUDATaps;

/// Brings the taps up to date, if need be. The line is mirrored at its ends.
Taps ff_cuda_taps(CUDADevice *dev, CUDATaps *t, const TapsPlan *plan);

#endif /* AVFILTER_CUDA_RESAMPLE_TAPS_H */
