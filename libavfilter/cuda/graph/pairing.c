/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Pairs the frames of two inputs by time.
 */

#include "graph/pairing.h"
#include "graph/compat.h"

int ff_cuda_pairing_configure(AVFilterContext *ctx, CUDAPairing *p, FFFrameSync *fs, int holds_from_start)
{
    const AVRational first = ctx->inputs[0]->time_base, second = ctx->inputs[1]->time_base;
    int ret = ff_framesync_init_dualinput(fs, ctx);

    if (ret < 0)
        return ret;
    if (holds_from_start)
        fs->in[1].before = EXT_INFINITY;
    fs->in[1].sync             = 0; // only the first input makes frames, so none of its own is kept to be repeated
    ctx->outputs[0]->time_base = first;
    // Left to itself, framesync would round the second input's times to the first's time base.
    fs->time_base = av_gcd_q(first, second, INT_MAX, av_cmp_q(second, first) < 0 ? second : first);
    if ((ret = ff_framesync_configure(fs)) < 0)
        return ret;

    // It would also end the second input one tick after its last frame, which may be before that frame's twin.
    p->after_second = fs->in[1].after;
    fs->in[1].after = EXT_INFINITY;
    p->tolerance    = av_rescale_q_rnd(1, (AVRational){1, 1000}, fs->time_base, AV_ROUND_UP) - 1;
    return 0;
}

int ff_cuda_pairing_get(const CUDAPairing *p, FFFrameSync *fs, AVFrame **first, AVFrame **second)
{
    const FFFrameSyncIn *other = &fs->in[1];
    const int ret              = ff_framesync_dualinput_get(fs, first, second);
    uint64_t behind, ahead;

    if (ret < 0)
        return ret;
    if (fs->pts == AV_NOPTS_VALUE) {
        (*first)->pts = AV_NOPTS_VALUE;
        return 0;
    }
    if (!other->have_next)
        return 0;
    behind = other->frame ? (uint64_t)fs->pts - other->pts : UINT64_MAX;
    ahead  = (uint64_t)other->pts_next - fs->pts;
    if (other->frame_next) {
        if (ahead <= p->tolerance && ahead < behind)
            *second = other->frame_next;
    } else if (other->frame && behind > p->tolerance && p->after_second != EXT_INFINITY) {
        *second = NULL;
        if (p->after_second == EXT_STOP) {
            fs->eof = 1;
            ff_outlink_set_status(fs->parent->outputs[0], AVERROR_EOF, (*first)->pts);
            av_frame_free(first);
        }
    }
    return 0;
}
