/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A change of curve and primaries, with gamut and tone mapping.
 */

#ifndef AVFILTER_CUDA_COLOUR_RECOLOUR_H
#define AVFILTER_CUDA_COLOUR_RECOLOUR_H

#include "libavutil/frame.h"

#include "colour/curve.h"
#include "colour/recolour_args.h"

enum ToneMap { TONEMAP_BT2390, TONEMAP_CLIP };

typedef struct CUDARecolour {
    int tonemap; ///< option
    double peak; ///< option, in cd/m2; 0 for the stream's

    double stream_peak; ///< the last that a frame told of
    int made_for[5];    ///< both curves, both primaries, and the peak
    Recolour args;
    CUDABuffer from, to, tone;
} CUDARecolour;

/// Brings r->args up to date for the way between two frames' tags.
int ff_cuda_recolour(CUDADevice *dev, CUDARecolour *r, const AVFrame *to, const AVFrame *from);

/// Whether the same signals mean other colours under these two frames' tags.
int ff_cuda_colours_differ(const AVFrame *a, const AVFrame *b);

/// Fails, with a message, if the frame has no picture without Dolby's own decoding.
int ff_cuda_refuse_dolby_vision(void *log, const AVFrame *frame);

#endif /* AVFILTER_CUDA_COLOUR_RECOLOUR_H */
