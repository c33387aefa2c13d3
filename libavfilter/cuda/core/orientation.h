/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Reads a display matrix.
 */

#ifndef AVFILTER_CUDA_CORE_ORIENTATION_H
#define AVFILTER_CUDA_CORE_ORIENTATION_H

#include "libavutil/frame.h"

#include "core/orientation_args.h"

/**
 * @param matrix nine numbers, or NULL
 * @return CUDAOrientation flags, or AVERROR(ENOSYS) for an angle that is no multiple of 90 degrees
 */
int ff_cuda_orientation(const int32_t *matrix);

/// The same for a frame's matrix.
static inline int ff_cuda_orientation_of(const AVFrame *frame)
{
    const AVFrameSideData *data = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);

    return ff_cuda_orientation(data ? (const int32_t *)data->data : NULL);
}

#endif /* AVFILTER_CUDA_CORE_ORIENTATION_H */
