/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What a filter must know of the others in its graph.
 */

#include <string.h>

#include "libavutil/avstring.h"

#include "graph/filter.h"

#define KEEPS_SEQUENCE (CUDA_KEEPS_FRAMES | CUDA_KEEPS_START | CUDA_KEEPS_END)

/// FFmpeg's filters that are known to be safe, and what each group does not keep.
static const struct {
    const char *names;
    unsigned alters;
} known[] = {
    {"null|copy|format|noformat|split|setparams|setsar|setdar|settb|metadata|sidedata|showinfo|sendcmd|zmq|realtime|"
     "hwupload|hwupload_cuda|hwdownload|hwmap|scale|scale_cuda|scale_npp|zscale|colorspace|colorspace_cuda|tonemap|"
     "eq|hue|curves|lut|lutyuv|lutrgb|lut3d|negate|fade|noise|unsharp|hqdn3d|nlmeans|gblur|boxblur|avgblur|"
     "bilateral_cuda|chromakey_cuda|drawbox|drawtext|subtitles|ass|overlay|overlay_cuda|scdet|blackdetect|"
     "freezedetect|signalstats|dnn_detect|dnn_classify|yadif|yadif_cuda|bwdif|bwdif_cuda|trim",
     0},
    {"crop|pad|pad_cuda", CUDA_KEEPS_PLACES},
    {"hflip|vflip|rotate|transpose|transpose_cuda|transpose_npp", CUDA_KEEPS_PLACES | CUDA_KEEPS_ORIENTATION},
    {"select|mpdecimate", KEEPS_SEQUENCE},
    {"fps|framestep", CUDA_KEEPS_FRAMES},
    {"setpts", CUDA_KEEPS_TIMES},
};

static int is_listed(const char *name, const char *list)
{
    return list && av_match_list(name, list, '|');
}

const CUDAFilter *ff_cuda_filter_of(const AVFilterContext *ctx)
{
    return ctx->nb_outputs && ctx->output_pads[0].config_props == ff_cuda_filter_outputs[0].config_props ? ctx->priv
                                                                                                         : NULL;
}

AVFilterLink *ff_cuda_upstream(const AVFilterLink *link)
{
    return link->src->nb_inputs && link->src->inputs[0]->type == AVMEDIA_TYPE_VIDEO ? link->src->inputs[0] : NULL;
}

static int is_given(const AVFilterContext *ctx, const char *option)
{
    return !av_opt_is_set_to_default_by_name(ctx->priv, option, 0);
}

/// ffmpeg's -ss and -t are a trim too.
static unsigned trimmed_by(const AVFilterContext *trim)
{
    const int start = is_given(trim, "start") || is_given(trim, "start_pts") || is_given(trim, "start_frame");
    const int end =
        is_given(trim, "end") || is_given(trim, "end_pts") || is_given(trim, "end_frame") || is_given(trim, "duration");

    return start * CUDA_KEEPS_START | end * CUDA_KEEPS_END;
}

unsigned ff_cuda_kept_by(const AVFilterLink *link, const char *trusted)
{
    AVFilterLink *before  = ff_cuda_upstream(link);
    const AVFilter *kind  = link->src->filter;
    const CUDAFilter *own = ff_cuda_filter_of(link->src);
    const AVRational from = ff_filter_link(before)->frame_rate, to = ff_filter_link((AVFilterLink *)link)->frame_rate;
    unsigned kept = kind->flags & AVFILTER_FLAG_METADATA_ONLY ? CUDA_KEEPS_PLACES | CUDA_KEEPS_ORIENTATION : 0;

    if (is_listed(kind->name, trusted))
        return CUDA_KEEPS_ALL;
    for (int i = 0; i < FF_ARRAY_ELEMS(known); i++)
        if (is_listed(kind->name, known[i].names))
            kept = CUDA_KEEPS_ALL & ~known[i].alters;
    if (own)
        kept = CUDA_KEEPS_ALL & ~own->alters;
    if (!strcmp(kind->name, "trim"))
        kept &= ~trimmed_by(link->src);
    if (from.num && from.den && to.num && to.den && av_cmp_q(from, to))
        kept &= ~CUDA_KEEPS_FRAMES;
    return kept;
}

int ff_cuda_is_automatic(const AVFilterLink *link)
{
    return link->src->name && !strcmp(link->src->name, link->src->filter->name); // the parser's names have a prefix
}

/// A filter that sends commands, as sendcmd does, passes any format, is given text, and takes no commands itself.
static int may_send_commands(const AVFilterContext *ctx)
{
    const FFFilter *kind = FILTER_PRIVATE(ctx->filter);

    if (kind->formats_state != FF_FILTER_FORMATS_PASSTHROUGH || !ctx->filter->priv_class || kind->process_command ||
        ctx->filter->flags & AVFILTER_FLAG_SUPPORT_TIMELINE)
        return 0;
    for (const AVOption *option = NULL; (option = av_opt_next(ctx->priv, option));)
        if (option->type == AV_OPT_TYPE_STRING)
            return 1;
    return 0;
}

int ff_cuda_may_delay(const AVFilterContext *ctx)
{
    for (int i = 0; i < ctx->graph->nb_filters; i++)
        if (ctx->graph->filters[i]->nb_outputs > 1 || may_send_commands(ctx->graph->filters[i]))
            return 0;
    return ff_cuda_filter_of(ctx)->has_handover;
}

int ff_cuda_reaches_sink(const AVFilterContext *ctx)
{
    for (int i = 0; i < ctx->nb_outputs; i++)
        if (ctx->outputs[i]->format == AV_PIX_FMT_CUDA && ff_cuda_reaches_sink(ctx->outputs[i]->dst))
            return 1;
    return !ctx->nb_outputs;
}
