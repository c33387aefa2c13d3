/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Carrying on in a rebuilt graph.
 */

#include "graph/rebuild.h"
#include "graph/filter.h"

/// Moves a frame, if there is one, to the end of a link's queue.
static int requeue(AVFilterLink *link, AVFrame **frame, AVRational time_base)
{
    AVFrame *moved = *frame;

    if (!moved)
        return 0;
    *frame     = NULL;
    moved->pts = av_rescale_q_rnd(moved->pts, time_base, link->time_base, AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX);
    return ff_filter_frame(link, moved);
}

static int carry_input(AVFilterLink *link, AVFilterLink *old_link, FFFrameSync *old_sync, int i)
{
    FilterLink *counts = ff_filter_link(link);
    AVFrame *frame;
    int ret;

    counts->frame_count_in = ff_filter_link(old_link)->frame_count_out;
    if (i < old_sync->nb_in) {
        FFFrameSyncIn *in = &old_sync->in[i];

        counts->frame_count_in -= !!in->frame + !!in->frame_next; // they will be counted again
        counts->frame_count_out = counts->frame_count_in;
        if ((ret = requeue(link, &in->frame, old_sync->time_base)) < 0 ||
            (ret = requeue(link, &in->frame_next, old_sync->time_base)) < 0)
            return ret;
    } else {
        counts->frame_count_out = counts->frame_count_in;
    }
    while ((ret = ff_inlink_consume_frame(old_link, &frame)) > 0)
        if ((ret = requeue(link, &frame, old_link->time_base)) < 0)
            break;
    return ret;
}

int ff_cuda_carry_on(AVFilterContext *ctx, AVFilterContext *old)
{
    CUDAFilter *f = ctx->priv, *before = old->priv;
    int ret;

    f->nb_taken        = before->nb_taken;
    f->shortened       = before->shortened;
    f->pairing.account = before->pairing.account;
    for (int i = 0; i < ctx->nb_inputs; i++)
        if ((ret = carry_input(ctx->inputs[i], old->inputs[i], &before->fs, i)) < 0)
            return ret;
    return f->ops->inherit ? f->ops->inherit(ctx, old) : 0;
}
