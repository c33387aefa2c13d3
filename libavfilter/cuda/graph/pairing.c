/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Pairs the frames of two inputs by time.
 */

#include "graph/pairing.h"
#include "graph/compat.h"

#define SAME_TIME 1e-6 ///< seconds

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

static int choose_pair(const CUDAPairing *p, FFFrameSync *fs, AVFrame **first, AVFrame **second)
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

static double seconds(int64_t pts, AVRational time_base)
{
    return pts * av_q2d(time_base);
}

/// Notes a frame, if it is later than all before. Its pts is in the given time base, and its duration in the link's.
static void note(PairedInput *in, const AVFrame *frame, AVRational time_base, const AVFilterLink *link)
{
    const double time = frame ? seconds(frame->pts, time_base) : 0;

    if (!frame || (in->has_started && time < in->last + SAME_TIME))
        return;
    in->duration    = frame->duration > 0 ? seconds(frame->duration, link->time_base)
                      : in->has_started   ? time - in->last
                                          : 0;
    in->start       = in->has_started ? in->start : time;
    in->has_started = 1;
    in->last        = time;
}

int ff_cuda_pairing_get(CUDAPairing *p, FFFrameSync *fs, AVFrame **first, AVFrame **second)
{
    PairingAccount *a = &p->account;
    int ret;

    if ((ret = choose_pair(p, fs, first, second)) < 0 || !*first)
        return ret;
    note(&a->input[0], *first, fs->parent->outputs[0]->time_base, fs->parent->inputs[0]);
    a->nb_firsts++;
    if (*second && (!a->nb_pairs || seconds((*second)->pts, fs->time_base) >= a->paired + SAME_TIME)) {
        a->paired = seconds((*second)->pts, fs->time_base);
        a->nb_pairs++;
    }
    note(&a->input[1], fs->in[1].frame, fs->time_base, fs->parent->inputs[1]);
    note(&a->input[1], fs->in[1].frame_next, fs->time_base, fs->parent->inputs[1]);
    a->input[1].has_ended = fs->in[1].have_next && !fs->in[1].frame_next;
    return 0;
}

int ff_cuda_pairing_read_on(AVFilterContext *ctx, CUDAPairing *p, FFFrameSync *fs)
{
    AVFilterLink *first = ctx->inputs[0], *second = ctx->inputs[1];
    PairedInput *in = p->account.input;
    AVFrame *frame;
    int ret = 0;

    if (!ff_outlink_get_status(first) || ff_inlink_queued_frames(first) || fs->in[0].frame_next ||
        (!in[0].has_ended && ff_outlink_get_status(ctx->outputs[0])))
        return 0;
    in[0].has_ended = 1;
    note(&in[1], fs->in[1].frame_next, fs->time_base, second); // framesync may have read it since the last pair
    if (!p->reads_on || p->after_second == EXT_STOP || fs->eof)
        return 0;
    for (; p->reads_on && (ret = ff_inlink_consume_frame(second, &frame)) > 0; p->reads_on--) {
        note(&in[1], frame, second->time_base, second);
        av_frame_free(&frame);
    }
    if (ret < 0 || !p->reads_on || (in[1].has_ended = !!ff_outlink_get_status(second)))
        return FFMIN(ret, 0);
    ff_inlink_request_frame(second);
    return 1;
}

int ff_cuda_pairing_is_stale(const CUDAPairing *p)
{
    const PairedInput *in = p->account.input;

    return in[1].has_ended && in[1].last > in[1].start && in[0].last > in[1].last + 2 * in[1].duration - 1e-3;
}

int ff_cuda_pairing_mismatch(const CUDAPairing *p, const FFFrameSync *fs, int64_t unpaired[2])
{
    const PairedInput *in = p->account.input;
    const double slack    = 0.75 * FFMAX(in[0].duration, in[1].duration) + 1e-3;
    const double longer   = in[1].last + in[1].duration - in[0].last - in[0].duration;
    const int is_stopped  = p->after_second == EXT_STOP;
    // Until the first input ends, the second may be read one frame ahead.
    const AVFrame *next = fs->in[1].frame_next;
    const int ahead =
        (!in[0].has_ended || is_stopped) && next && seconds(next->pts, fs->time_base) >= p->account.paired + SAME_TIME;

    unpaired[0] = p->account.nb_firsts - p->account.nb_pairs;
    unpaired[1] =
        in[0].has_started ? ff_filter_link(fs->parent->inputs[1])->frame_count_out - p->account.nb_pairs - ahead : 0;
    if (is_stopped || (!unpaired[0] && !unpaired[1]))
        return 0;
    return fabs(in[0].start - in[1].start) > slack || (in[0].has_ended && longer > slack) ||
           (in[1].has_ended && -longer > slack);
}
