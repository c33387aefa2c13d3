/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Checks of the filters before redact_cuda.
 */

#include <math.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/opt.h"

#include "core/losses.h"
#include "core/turn.h"
#include "graph/filter.h"
#include "redact_cuda_upstream.h"

/// The first input of the link's source, if that is video.
static AVFilterLink *upstream(const AVFilterLink *link)
{
    return link->src->nb_inputs && link->src->inputs[0]->type == AVMEDIA_TYPE_VIDEO ? link->src->inputs[0] : NULL;
}

/// Whether a filter turns or mirrors the picture between an earlier link, or NULL for the source, and this one.
static int is_turned_since(AVFilterLink *link, const AVFilterLink *earlier)
{
    for (; link != earlier && upstream(link); link = upstream(link))
        if (av_match_name(link->src->filter->name, "hflip,vflip,rotate,transpose,transpose_cuda") ||
            ff_cuda_turn_by(link_display_matrix(link)) != ff_cuda_turn_by(link_display_matrix(upstream(link))))
            return 1;
    return 0;
}

/// How far so many of the link's pixels are from a square on the screen, whichever way the picture is turned.
static double oblong(const AVFilterLink *link, int width, int height)
{
    return fabs(log(ff_cuda_shown_shape(width, height, link->sample_aspect_ratio)));
}

int ff_redact_check_size(AVFilterContext *ctx)
{
    const AVFilterLink *own = ctx->inputs[0], *other = NULL;

    for (const AVFilterLink *link = own; link; link = upstream(link)) {
        if ((link->w == own->w && link->h == own->h) || (link->w == own->h && link->h == own->w))
            continue;
        other = link;
        if (oblong(link, 1, 1) <= 2 * oblong(own, 1, 1))
            continue;
        av_log(
            ctx, AV_LOG_ERROR,
            "The video's pixels are not square, and the filters made %dx%d into %dx%d, so the boxes might mean either. "
            "If they are for the first size, keep it until this filter, as with convert_cuda's w and h; else give orientation=stretched.\n",
            link->w, link->h, own->w, own->h);
        return AVERROR(EINVAL);
    }
    if (other)
        av_log(
            ctx, AV_LOG_WARNING,
            "The filters made %dx%d into %dx%d. If the boxes are for the first size, they will miss: scale and crop after this filter.\n",
            other->w, other->h, own->w, own->h);
    return 0;
}

void ff_redact_check_framing(AVFilterContext *ctx, int in_fractions)
{
    for (const AVFilterLink *link = ctx->inputs[0], *before; (before = upstream(link)); link = before) {
        const char *name   = link->src->filter->name;
        const double shift = oblong(link, link->w, link->h) - oblong(before, before->w, before->h);
        const int has_bars = !strcmp(name, "convert_cuda") && fabs(shift) > CUDA_SAME_SHAPE;
        const int reframes = av_match_name(name, "crop,pad,pad_cuda") && (link->w != before->w || link->h != before->h);

        if (has_bars || (in_fractions && reframes))
            av_log(
                ctx, AV_LOG_WARNING,
                "%s frames %dx%d anew as %dx%d. If the boxes are for the first, they will miss: put it after this filter.\n",
                name, before->w, before->h, link->w, link->h);
    }
}

int ff_redact_check_stored(AVFilterContext *ctx)
{
    if (!is_turned_since(ctx->inputs[0], NULL))
        return 0;
    av_log(ctx, AV_LOG_ERROR,
           "orientation=stored is for the picture as it is stored, but it has been turned or mirrored. "
           "Give convert_cuda upright=0, and ffmpeg -noautorotate.\n");
    return AVERROR(EINVAL);
}

int ff_redact_check_motion(AVFilterContext *ctx)
{
    AVFilterLink *own = ctx->inputs[0], *link = own;

    while (link && strcmp(link->src->filter->name, "framediff_cuda") != 0)
        link = upstream(link);
    if (!link)
        return 0;
    if (is_turned_since(own, link)) {
        av_log(ctx, AV_LOG_ERROR,
               "A filter after framediff_cuda turns or mirrors the picture, but not its regions. "
               "Put that filter, such as convert_cuda, before framediff_cuda, or after this filter.\n");
        return AVERROR(EINVAL);
    }
    if (link->w != own->w || link->h != own->h) {
        av_log(
            ctx, AV_LOG_ERROR,
            "framediff_cuda's regions are for %dx%d, and the picture is %dx%d. Scale before it, or after this filter.\n",
            link->w, link->h, own->w, own->h);
        return AVERROR(EINVAL);
    }
    return 0;
}

static int64_t option_of(const AVFilterContext *filter, const char *name)
{
    int64_t value;

    return !filter->filter->priv_class || av_opt_get_int(filter->priv, name, 0, &value) < 0 ? 0 : value;
}

/// ffmpeg's -ss is a trim too.
static int cuts_start(const AVFilterContext *filter)
{
    return !strcmp(filter->filter->name, "trim") &&
           (option_of(filter, "start") != INT64_MAX || option_of(filter, "start_pts") != AV_NOPTS_VALUE ||
            option_of(filter, "start_frame") > 0);
}

static int selects_frames(const AVFilterContext *filter)
{
    return av_match_name(filter->filter->name, "select,mpdecimate") ||
           (!strcmp(filter->filter->name, "framediff_cuda") && option_of(filter, "drop"));
}

static int changes_rate(AVFilterLink *link)
{
    const AVRational from = ff_filter_link(upstream(link))->frame_rate, to = ff_filter_link(link)->frame_rate;

    return !strcmp(link->src->filter->name, "fps") || (from.num && from.den && to.num && to.den && av_cmp_q(from, to));
}

RedactTiming ff_redact_timing(AVFilterContext *ctx)
{
    RedactTiming timing = {0};
    int is_retimed      = 0;

    for (AVFilterLink *link = ctx->inputs[0]; upstream(link); link = upstream(link)) {
        is_retimed |= !strcmp(link->src->filter->name, "setpts") || option_of(link->src, "close_gaps");
        timing.loses_times |= is_retimed && selects_frames(link->src);
        timing.is_trimmed |= cuts_start(link->src);
        timing.is_selected |= selects_frames(link->src);
        timing.has_new_rate |= changes_rate(link);
    }
    return timing;
}
