/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda's frames after they are measured.
 */

#include "libavutil/imgutils.h"

#include "framediff_cuda_queue.h"

#define MAX_HELD_BYTES  (2LL << 30)
#define MAX_HELD_FRAMES 10000

/// A gap reaches to the next frame's start, since durations may be wrong or missing.
static void end_gap(CUDAFilter *f, FrameDiffQueue *q, int64_t pts)
{
    if (q->gap_end != AV_NOPTS_VALUE)
        f->shortened = av_sat_add64(f->shortened, av_sat_sub64(pts, q->gap_end));
    q->gap_end = AV_NOPTS_VALUE;
}

static void take_out(CUDAFilter *f, FrameDiffQueue *q, const AVFrame *frame)
{
    if (!q->closes_gaps || frame->pts == AV_NOPTS_VALUE)
        return;
    end_gap(f, q, frame->pts);
    f->shortened = av_sat_add64(f->shortened, frame->duration);
    q->gap_end   = av_sat_add64(frame->pts, frame->duration);
}

void ff_framediff_queue_retime(CUDAFilter *f, FrameDiffQueue *q, AVFrame *frame)
{
    if (frame->pts == AV_NOPTS_VALUE)
        return;
    end_gap(f, q, frame->pts);
    frame->pts = av_sat_sub64(frame->pts, f->shortened);
}

/// Discards the held frames from before a time, and any beyond the limit.
static void forget_held(AVFilterContext *ctx, FrameDiffQueue *q, int64_t before)
{
    CUDAFilter *f = ctx->priv;
    const int64_t size =
        av_image_get_buffer_size(f->in[0].format, f->in[0].plane[0].width, f->in[0].plane[0].height, 256);
    const size_t most = av_clip64(MAX_HELD_BYTES / size, 1, MAX_HELD_FRAMES);

    for (int64_t time; av_fifo_peek(q->held_times, &time, 1, 0) >= 0;) {
        if (time >= before && av_fifo_can_read(q->held_times) <= most)
            break;
        if (time >= before && !q->has_warned++)
            av_log(ctx, AV_LOG_WARNING, "pre_roll is cut to %zu frames, to bound the GPU memory that it takes.\n",
                   most);
        av_fifo_drain2(q->held_times, 1);
        av_frame_free(&q->dropped);
        take_out(f, q, f->deferred[0]);
        if (q->keeps_ends && !av_fifo_can_read(q->held_times))
            FFSWAP(AVFrame *, q->dropped, f->deferred[0]);
        ff_cuda_filter_discard(ctx, 1);
    }
}

/// Sends the held frames on, and the one after them.
static int send_on(AVFilterContext *ctx, FrameDiffQueue *q, int is_cut, int starts_event)
{
    CUDAFilter *f   = ctx->priv;
    const int count = av_fifo_can_read(q->held_times) + 1;

    for (int i = 0; i < count && q->key_frames; i++) {
        const int is_key = (!i && !q->has_sent) || (q->key_frames & KEY_AT_CUTS && is_cut && i == count - 1) ||
                           (q->key_frames & KEY_AT_EVENTS && starts_event && !i);

        f->deferred[i]->flags     = (f->deferred[i]->flags & ~AV_FRAME_FLAG_KEY) | (is_key ? AV_FRAME_FLAG_KEY : 0);
        f->deferred[i]->pict_type = is_key ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
    }
    for (int i = 0; i < count; i++)
        ff_framediff_queue_retime(f, q, f->deferred[i]);
    q->has_sent = 1;
    av_fifo_reset2(q->held_times);
    av_frame_free(&q->dropped);
    return ff_cuda_filter_release(ctx, count);
}

static int decide(AVFilterContext *ctx, FrameDiffQueue *q, const QueuedFrame *queued, int is_cut)
{
    CUDAFilter *f            = ctx->priv;
    AVFrame *frame           = f->deferred[av_fifo_can_read(q->held_times)];
    const MotionEvent *event = &q->events.event, before = *event;
    const int64_t time = queued->facts.time;
    int is_motion, starts_event, ret;

    if (!queued->is_measured) {
        forget_held(ctx, q, INT64_MAX);
        return send_on(ctx, q, 0, 0);
    }
    if (is_cut)
        ff_cuda_events_cut(&f->keys, &q->events, frame, &queued->facts);
    ff_cuda_events_step(&f->keys, &q->events, frame, &queued->facts, queued->duration);
    if ((ret = ff_cuda_stats_write(ctx, &q->stats, frame, queued->facts.number)) < 0)
        return ret;

    is_motion    = event->state == EVENT_CONFIRMED && event->is_moving;
    starts_event = is_motion && (before.state != EVENT_CONFIRMED || before.start != event->start);
    if (is_motion)
        q->last_motion = time;
    q->is_recording = is_motion || (q->is_recording && q->post_roll && time >= q->last_motion &&
                                    time - q->last_motion <= q->post_roll);
    forget_held(ctx, q, (starts_event || event->state == EVENT_BRIEF ? event->start : time) - q->pre_roll);
    if (!q->drop || q->is_recording || (queued->is_first && q->keeps_ends))
        return send_on(ctx, q, is_cut, starts_event);
    if ((ret = av_fifo_write(q->held_times, &time, 1)) >= 0 && !q->pre_roll && event->state != EVENT_BRIEF)
        forget_held(ctx, q, INT64_MAX);
    return ret;
}

static int decide_first(AVFilterContext *ctx, FrameDiffQueue *q, int count, int is_cut)
{
    int ret = 0;

    for (int i = 0; i < count && ret >= 0; i++)
        ret = decide(ctx, q, &q->undecided[i], is_cut && !i);
    q->nb_undecided -= count;
    memmove(q->undecided, q->undecided + count, q->nb_undecided * sizeof(*q->undecided));
    return ret;
}

int ff_framediff_queue_add(AVFilterContext *ctx, FrameDiffQueue *q, const AVFrame *in, const QueuedFrame *frame,
                           enum CutVerdict verdict)
{
    const CUDAFilter *f = ctx->priv;
    int ret             = ff_cuda_filter_defer(ctx);

    if (ret >= 0) {
        q->undecided[q->nb_undecided++] = *frame;
        ret = decide_first(ctx, q, verdict == CUT_OPEN ? 0 : q->nb_undecided - (verdict == CUT_SUSPECT),
                           verdict == CUT_FOUND);
    }
    if (ret >= 0 && f->nb_deferred)
        ret = ff_cuda_filter_detach(ctx, in);
    ff_cuda_fail(&((CUDAFilter *)ctx->priv)->dev, ret); // the queue no longer matches the frames
    return ret;
}

int ff_framediff_queue_drain(AVFilterContext *ctx, FrameDiffQueue *q, int is_cut)
{
    const int ret = decide_first(ctx, q, q->nb_undecided, is_cut);

    if (ret >= 0)
        forget_held(ctx, q, INT64_MAX);
    return ret;
}
