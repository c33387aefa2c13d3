/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Pairs the frames of two inputs by time.
 */

#include "graph/filter.h"

#define SAME_TIME     1e-6 ///< seconds, for the rounding of doubles
#define COPY_ROUNDING 1e-3 ///< by which an earlier copy in Matroska or FLV may have moved a time
#define COARSEST_TICK 4e-3 ///< a coarser time base counts frames, and has not rounded their times

static int stops_with_second(const CUDAPairing *p)
{
    return p->shortest || p->eof_action == PAIRING_END_ALL;
}

static double tolerance(const AVFilterContext *ctx)
{
    double sum = COPY_ROUNDING - SAME_TIME;

    for (int i = 0; i < 2; i++) {
        const double tick = av_q2d(ctx->inputs[i]->time_base);

        sum += tick <= COARSEST_TICK ? tick / 2 : 0;
    }
    return sum;
}

/// Notes a frame, if it is later than all before. Returns its time.
static double note(PairedInput *in, const AVFrame *frame, const AVFilterLink *link)
{
    const double time = TS2T(frame->pts, link->time_base);

    if (isnan(time) || (in->has_started && time < in->last + SAME_TIME))
        return time;
    in->duration    = frame->duration > 0 ? frame->duration * av_q2d(link->time_base)
                      : in->has_started   ? time - in->last
                                          : 0;
    in->start       = in->has_started ? in->start : time;
    in->has_started = 1;
    in->last        = time;
    return time;
}

static void count_unpaired(const AVFilterContext *ctx, PairedInput *in, int count)
{
    in->nb_unpaired += count;
    in->nb_excused += ctx->is_disabled ? count : 0;
}

/// Gives the second input's next frame, or NULL at its end. Returns 0 if that is not known yet, and asks for it.
static int peek(AVFilterContext *ctx, PairingState *s, const AVFrame **next, double *time)
{
    AVFilterLink *link = ctx->inputs[1];

    *next = ff_inlink_queued_frames(link) ? ff_inlink_peek_frame(link, 0) : NULL;
    if (*next)
        *time = note(&s->input[1], *next, link);
    else if (!(s->input[1].has_ended = ff_inlink_acknowledge_status(link, &(int){0}, &(int64_t){0}) != 0))
        ff_inlink_request_frame(link);
    return *next || s->input[1].has_ended;
}

static int advance(AVFilterContext *ctx, PairingState *s, double time)
{
    count_unpaired(ctx, &s->input[1], s->second && !s->is_used);
    av_frame_free(&s->second);
    s->second_time = time;
    s->is_used     = 0;
    return ff_inlink_consume_frame(ctx->inputs[1], &s->second);
}

int ff_cuda_pairing_find(AVFilterContext *ctx, CUDAPairing *p, const AVFrame *first)
{
    const int is_palette = ((const CUDAFilter *)ctx->priv)->ops->second_is_palette;
    const double now     = TS2T(first->pts, ctx->inputs[0]->time_base);
    PairingState *s      = &p->state;
    const AVFrame *next;
    double time;
    int ret;

    // A comparison with NaN is false, so frames without timestamps pair up in their order.
    do {
        const double behind = s->second ? now - s->second_time : INFINITY;
        const double reach  = p->takes_nearest && s->second ? behind : FFMIN(tolerance(ctx), behind);

        if (!peek(ctx, s, &next, &time))
            return 0;
        if (!next) {
            s->is_over = s->second && !is_palette && behind > tolerance(ctx) &&
                         (stops_with_second(p) || p->eof_action == PAIRING_PASS || !p->repeats_last);
            break;
        }
        if (time - now > SAME_TIME && time - now >= reach - SAME_TIME && (s->second || !is_palette))
            break;
        if ((ret = advance(ctx, s, time)) < 0)
            return ret;
    } while (time < now - SAME_TIME);
    return s->is_over && stops_with_second(p) ? AVERROR_EOF : 1;
}

AVFrame *ff_cuda_pairing_take(AVFilterContext *ctx, CUDAPairing *p, const AVFrame *first)
{
    PairingState *s = &p->state;
    AVFrame *second = s->is_over ? NULL : s->second;

    note(&s->input[0], first, ctx->inputs[0]);
    count_unpaired(ctx, &s->input[0], !second || s->is_used);
    s->is_used |= !!second;
    s->is_over = 0;
    return second;
}

int ff_cuda_pairing_read_on(AVFilterContext *ctx, CUDAPairing *p)
{
    PairingState *s = &p->state;
    const AVFrame *next;
    double time;
    int ret;

    s->input[0].has_ended = 1;
    for (; p->reads_on && !stops_with_second(p); p->reads_on--) {
        if (!peek(ctx, s, &next, &time))
            return 0;
        if (!next)
            break;
        if ((ret = advance(ctx, s, time)) < 0)
            return ret;
    }
    return 1;
}

int ff_cuda_pairing_is_stale(const CUDAPairing *p)
{
    const PairedInput *in = p->state.input;

    return in[1].has_ended && in[1].last > in[1].start && in[0].last > in[1].last + 2 * in[1].duration - COPY_ROUNDING;
}

int ff_cuda_pairing_mismatch(const CUDAPairing *p, int64_t unpaired[2])
{
    const PairedInput *in = p->state.input;
    const int has_spare   = p->state.second && !p->state.is_used;
    // Less than a frame, but more than the half by which a change of frame rate moves an end.
    const double slack  = 0.75 * FFMAX(in[0].duration, in[1].duration) + COPY_ROUNDING;
    const double longer = in[1].last + in[1].duration - in[0].last - in[0].duration;

    unpaired[0] = in[0].nb_unpaired - in[0].nb_excused;
    unpaired[1] = in[1].nb_unpaired - in[1].nb_excused + has_spare;
    if (stops_with_second(p) || !(in[0].nb_unpaired + in[1].nb_unpaired + has_spare))
        return 0;
    return fabs(in[0].start - in[1].start) > slack || (in[0].has_ended && longer > slack) ||
           (in[1].has_ended && -longer > slack);
}
