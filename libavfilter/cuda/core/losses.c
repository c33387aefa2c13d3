/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Warnings of tags that go unheeded.
 */

#include "libavutil/log.h"

#include "core/turn.h"
#include "core/losses.h"

#define CURE " Put convert_cuda first in the filters."

enum Loss { LOSS_TURN, LOSS_SHAPE, LOSS_HDR, LOSS_PAIR_TURN, LOSS_PAIR_SHAPE, LOSS_ZONE_TURN, LOSS_ZONE_SIZE };

static void warn(void *log, unsigned *warned, enum Loss loss)
{
    static const char *const what[] = {
        [LOSS_TURN]  = "The video is stored turned or mirrored, and will stay so." CURE,
        [LOSS_SHAPE] = "The video has pixels that are not square, and may look squeezed." CURE,
        [LOSS_HDR]   = "The video is HDR, and will look washed out." CURE,
        [LOSS_PAIR_TURN] =
            "The inputs are stored turned in different ways, and are compared so. Put convert_cuda on both.",
        [LOSS_PAIR_SHAPE] = "The inputs are shown in different shapes, which the comparison does not see.",
        [LOSS_ZONE_TURN]  = "The video is stored turned or mirrored, so zones for the upright picture will miss." CURE,
        [LOSS_ZONE_SIZE]  = "The video has changed size, so zones in pixels will miss." CURE,
    };

    if (!(*warned >> loss & 1))
        av_log(log, AV_LOG_WARNING, "%s\n", what[loss]);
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

static double shown_shape(const AVFrame *frame)
{
    return ff_cuda_shown_shape(frame->width, frame->height, frame->sample_aspect_ratio);
}

void ff_cuda_warn_of_mismatch(void *log, unsigned *warned, const AVFrame *a, const AVFrame *b)
{
    if (ff_cuda_turn_of(a) != ff_cuda_turn_of(b))
        warn(log, warned, LOSS_PAIR_TURN);
    else if (fabs(shown_shape(a) / shown_shape(b) - 1) > CUDA_SAME_SHAPE)
        warn(log, warned, LOSS_PAIR_SHAPE);
}

void ff_cuda_warn_of_zones(void *log, unsigned *warned, const AVFrame *frame, int is_resized)
{
    if (ff_cuda_turn_of(frame))
        warn(log, warned, LOSS_ZONE_TURN);
    if (is_resized)
        warn(log, warned, LOSS_ZONE_SIZE);
}
