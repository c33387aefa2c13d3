/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Warnings of what software output loses.
 */

#include "libavutil/log.h"

#include "core/turn.h"
#include "core/losses.h"

enum Loss { LOSS_TURN, LOSS_SHAPE, LOSS_HDR };

static void warn(void *log, unsigned *warned, enum Loss loss)
{
    static const char *const what[] = {
        [LOSS_TURN]  = "is stored turned or mirrored, and will stay so",
        [LOSS_SHAPE] = "has pixels that are not square, and may look squeezed",
        [LOSS_HDR]   = "is HDR, and will look washed out",
    };

    if (!(*warned >> loss & 1))
        av_log(log, AV_LOG_WARNING, "The video %s. Put convert_cuda first in the filters.\n", what[loss]);
    *warned |= 1 << loss;
}

void ff_cuda_warn_of_geometry(void *log, unsigned *warned, const AVFrame *frame)
{
    const AVRational shape = frame->sample_aspect_ratio;

    if (ff_cuda_turn_of(frame))
        warn(log, warned, LOSS_TURN);
    // Scaling to whole pixels leaves a shape that is slightly off.
    if (shape.num > 0 && fabs(av_q2d(shape) - 1) > 0.01)
        warn(log, warned, LOSS_SHAPE);
}

void ff_cuda_warn_of_hdr(void *log, unsigned *warned, const AVFrame *frame)
{
    if (frame->color_trc == AVCOL_TRC_SMPTE2084 || frame->color_trc == AVCOL_TRC_ARIB_STD_B67)
        warn(log, warned, LOSS_HDR);
}
