/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Decides which frames go on.
 */

#include "libavutil/avutil.h"
#include "libavutil/common.h"

#include "motion/gate.h"

int ff_cuda_gate_init(MotionGate *g)
{
    return (g->times = av_fifo_alloc2(64, sizeof(int64_t), AV_FIFO_FLAG_AUTO_GROW)) ? 0 : AVERROR(ENOMEM);
}

void ff_cuda_gate_uninit(MotionGate *g)
{
    av_fifo_freep2(&g->times);
}

int ff_cuda_gate_clear(MotionGate *g)
{
    const int count = av_fifo_can_read(g->times);

    av_fifo_reset2(g->times);
    return count;
}

static void drop_before(MotionGate *g, GateOrder *order, int64_t limit)
{
    for (int64_t time; av_fifo_peek(g->times, &time, 1, 0) >= 0; order->nb_dropped++) {
        if (time >= limit && av_fifo_can_read(g->times) <= g->capacity)
            break;
        order->is_cut_short |= time >= limit;
        av_fifo_drain2(g->times, 1);
    }
}

int ff_cuda_gate_step(MotionGate *g, GateOrder *order, const MotionFigures *frame, const MotionEvent *event,
                      int starts_event, int is_cut)
{
    const int is_motion    = event->state == EVENT_CONFIRMED && event->is_moving;
    const int may_start    = starts_event || event->state == EVENT_BRIEF;
    const int64_t earliest = FFMIN(may_start ? event->start : frame->time, frame->time - frame->suspense);

    *order = (GateOrder){0};
    if (frame->is_measured) {
        if (is_motion)
            g->last_motion = frame->time;
        g->is_open = is_motion || (g->is_open && g->post_roll && frame->time >= g->last_motion &&
                                   frame->time - g->last_motion <= g->post_roll);
    }
    drop_before(g, order, frame->is_measured ? earliest - g->pre_roll : INT64_MAX);
    if (!g->drops || g->is_open || !frame->is_measured || (frame->is_first && g->keeps_first)) {
        order->nb_sent      = ff_cuda_gate_clear(g) + 1;
        order->first_is_key = !g->has_sent || (g->key_frames & KEY_AT_EVENTS && starts_event);
        order->last_is_key  = g->key_frames & KEY_AT_CUTS && is_cut;
        g->has_sent         = 1;
    } else if (g->pre_roll || may_start || frame->suspense) {
        return av_fifo_write(g->times, &frame->time, 1);
    } else {
        order->nb_dropped += ff_cuda_gate_clear(g) + 1;
    }
    return 0;
}

int64_t ff_cuda_gaps_close(MotionGaps *g, int64_t pts)
{
    if (pts == AV_NOPTS_VALUE)
        return pts;
    if (g->is_open)
        g->total = av_sat_add64(g->total, av_sat_sub64(pts, g->gap_end));
    g->is_open = 0;
    return av_sat_sub64(pts, g->total);
}

void ff_cuda_gaps_drop(MotionGaps *g, int64_t pts, int64_t duration)
{
    if (ff_cuda_gaps_close(g, pts) != AV_NOPTS_VALUE)
        *g = (MotionGaps){av_sat_add64(g->total, duration), 1, av_sat_add64(pts, duration)};
}
