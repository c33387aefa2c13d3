/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Checks that the filters before this one have not moved the picture from under its boxes.
 */

#include <math.h>
#include <string.h>

#include "graph/boxes.h"
#include "graph/filter.h"

#define DETECTOR "dnn_detect"
#define TRUST    "If it moves nothing, name it in trust."

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared
#define FOR_UPSTREAM(link, before) \
    for (AVFilterLink *link = ctx->inputs[0], *before; (before = ff_cuda_upstream(link)); link = before)
// NOLINTEND(bugprone-macro-parentheses)

static int is_detector(const AVFilterLink *link)
{
    return !strcmp(link->src->filter->name, DETECTOR);
}

int ff_cuda_check_since(AVFilterContext *ctx, const char *producer, const char *trusted)
{
    FOR_UPSTREAM(link, before) {
        if (producer ? link->src->name && !strcmp(link->src->name, producer) : is_detector(link))
            break;
        if (ff_cuda_filter_of(link->src) ||
            (ff_cuda_kept_by(link, trusted) & CUDA_KEEPS_PLACES && link->w == before->w && link->h == before->h))
            continue;
        av_log(ctx, AV_LOG_ERROR,
               "%s may move the picture, but not the boxes that were found before it. Use convert_cuda in its place, "
               "or put it before the boxes are found, or after this filter. " TRUST "\n",
               link->src->filter->name);
        return AVERROR(EINVAL);
    }
    return 0;
}

int ff_cuda_check_producer(AVFilterContext *ctx, const char *trusted)
{
    FOR_UPSTREAM(link, before) {
        const CUDAFilter *own = ff_cuda_filter_of(link->src);

        if (own ? own->finds_boxes && link->src->name : is_detector(link))
            return ff_cuda_check_since(ctx, own ? link->src->name : NULL, trusted);
    }
    return 0;
}

int ff_cuda_check_stored(AVFilterContext *ctx, const char *trusted)
{
    FOR_UPSTREAM(link, before) {
        if (ff_cuda_kept_by(link, trusted) & CUDA_KEEPS_ORIENTATION)
            continue;
        av_log(ctx, AV_LOG_ERROR,
               "orientation=stored is for the picture as it is stored, but %s may have rotated or flipped it. "
               "Give convert_cuda upright=0, and ffmpeg -noautorotate. " TRUST "\n",
               link->src->filter->name);
        return AVERROR(EINVAL);
    }
    return 0;
}

/// The nearest filter that may have moved the picture, after an earlier link. Making it upright does not count.
static const AVFilterLink *find_mover(const AVFilterContext *ctx, const AVFilterLink *since, const char *trusted)
{
    FOR_UPSTREAM(link, before) {
        if (link == since || ff_cuda_is_automatic(link))
            break;
        if (!(ff_cuda_kept_by(link, trusted) & CUDA_KEEPS_PLACES))
            return link;
    }
    return NULL;
}

int ff_cuda_check_scaled(AVFilterContext *ctx, int width, int height, const char *trusted)
{
    const AVFilterLink *own = ctx->inputs[0], *named = NULL, *mover;
    const double aspect = (double)width / height;
    const double shown  = ff_cuda_display_aspect(own->w, own->h, own->sample_aspect_ratio);

    for (const AVFilterLink *link = own; link; link = ff_cuda_upstream(link))
        if (link->w == width && link->h == height)
            named = link;
    if ((mover = find_mover(ctx, named, trusted))) {
        av_log(ctx, AV_LOG_ERROR,
               "%s may crop, pad or flip the picture of %dx%d, so its boxes cannot just be scaled. "
               "Put it after this filter. " TRUST "\n",
               mover->src->filter->name, width, height);
        return AVERROR(EINVAL);
    }
    if (ff_cuda_same_aspect(aspect, shown) || ff_cuda_same_aspect(aspect, (double)own->w / own->h))
        return 0;
    if (ff_cuda_same_aspect(1 / aspect, shown) || (aspect - 1) * (shown - 1) < -CUDA_SAME_ASPECT) {
        av_log(ctx, AV_LOG_ERROR,
               "boxes_size=%dx%d lies across the picture of %dx%d, so one of them is rotated. If the boxes are for the "
               "picture as it is stored, give orientation=stored, and rotate after this filter.\n",
               width, height, own->w, own->h);
        return AVERROR(EINVAL);
    }
    if (!named)
        av_log(ctx, AV_LOG_WARNING,
               "boxes_size=%dx%d has another aspect ratio than the picture of %dx%d, so the boxes are stretched. "
               "If the detector added bars or cropped, they will miss.\n",
               width, height, own->w, own->h);
    return 0;
}

/// How far the link's pixels are from square, whichever way the picture is rotated.
static double anamorphism(const AVFilterLink *link)
{
    return fabs(log(ff_cuda_display_aspect(1, 1, link->sample_aspect_ratio)));
}

/// A rotation, or the loss of an odd row or column, is no change of size.
static int has_size_of(const AVFilterLink *link, const AVFilterLink *own)
{
    return ((link->w == own->w || link->w - 1 == own->w) && (link->h == own->h || link->h - 1 == own->h)) ||
           ((link->w == own->h || link->w - 1 == own->h) && (link->h == own->w || link->h - 1 == own->w));
}

int ff_cuda_check_unstated(AVFilterContext *ctx, int in_pixels, const char *trusted)
{
    const AVFilterLink *own = ctx->inputs[0], *other = NULL, *mover = find_mover(ctx, NULL, trusted);

    for (const AVFilterLink *link = own; link && in_pixels; link = ff_cuda_upstream(link)) {
        if (has_size_of(link, own))
            continue;
        other = link;
        if (anamorphism(link) <= 2 * anamorphism(own))
            continue;
        av_log(ctx, AV_LOG_ERROR,
               "The video is anamorphic, and the filters made %dx%d into %dx%d, so the boxes might mean either. "
               "Say which with boxes_size.\n",
               link->w, link->h, own->w, own->h);
        return AVERROR(EINVAL);
    }
    if (mover)
        av_log(ctx, AV_LOG_WARNING,
               "%s may crop, pad or flip the picture. If the boxes were found before it, they will miss: "
               "put it after this filter.\n",
               mover->src->filter->name);
    else if (other)
        av_log(ctx, AV_LOG_WARNING,
               "The filters made %dx%d into %dx%d. If the boxes are for the first size, they will miss: "
               "give boxes_size=%dx%d.\n",
               other->w, other->h, own->w, own->h, other->w, other->h);
    return 0;
}
