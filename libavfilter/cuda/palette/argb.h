/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Between frames and the ARGB and index planes that the palette kernels work on.
 */

#ifndef AVFILTER_CUDA_PALETTE_ARGB_H
#define AVFILTER_CUDA_PALETTE_ARGB_H

#include "core/image.h"
#include "palette/argb_args.h"

/// Converts an aligned picture with integer samples, by its frame's tags.
int ff_cuda_unpack_argb(CUDADevice *dev, const CUDAPlane *argb, const CUDAImage *image, const AVFrame *frame);

/// The latest frame as ARGB, and optionally the one before.
typedef struct CUDAARGB {
    CUDAPlane current;
    CUDAPlane previous; ///< has no data unless it was kept and has the same size
    CUDABuffer buffer[2], changes;
    int turn;
} CUDAARGB;

int ff_cuda_argb_load(CUDADevice *dev, CUDAARGB *argb, const CUDAImage *image, const AVFrame *frame, int keep_previous);

/// The box, on the device, around the pixels that differ from the previous frame; NULL without one.
const CUDABox *ff_cuda_argb_changes(CUDADevice *dev, CUDAARGB *argb);

/// Writes the colours of the indices to a picture, by the frame's tags.
int ff_cuda_expand_indices(CUDADevice *dev, const CUDAImage *dst, const AVFrame *frame, const CUDAPlane *indices,
                           const uint32_t *colours);

#endif /* AVFILTER_CUDA_PALETTE_ARGB_H */
