/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A filter's output frames.
 */

#include <string.h>

#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

#include "libavfilter/video.h"

#include "graph/filter.h"

/// The pool has the pictures' own size, because filters downstream take its size for theirs.
int ff_cuda_output_pool(AVFilterContext *ctx, const AVBufferRef *in_frames)
{
    CUDAFilter *f   = ctx->priv;
    const int width = ctx->outputs[0]->w, height = ctx->outputs[0]->h;
    AVBufferRef **pool        = &ff_filter_link(ctx->outputs[0])->hw_frames_ctx;
    AVHWFramesContext *frames = *pool ? (AVHWFramesContext *)(*pool)->data : NULL;
    int ret;

    if (f->out_format == CUDA_PASS_THROUGH)
        return av_buffer_replace(pool, in_frames);
    if (frames && frames->sw_format == f->out_format && frames->width == width && frames->height == height)
        return 0;
    av_buffer_unref(pool);
    if (!(*pool = av_hwframe_ctx_alloc(f->dev.ref)))
        return AVERROR(ENOMEM);
    frames            = (AVHWFramesContext *)(*pool)->data;
    frames->format    = AV_PIX_FMT_CUDA;
    frames->sw_format = f->out_format;
    frames->width     = width;
    frames->height    = height;
    if ((ret = ff_cuda_image_describe(&f->out, f->out_format, width, height)) < 0 ||
        (ret = av_hwframe_ctx_init(*pool)) < 0)
        av_log(ctx, AV_LOG_ERROR,
               "Cannot make CUDA frames of format %s at %dx%d. Choose a format such as nv12, p010, "
               "yuv444p or bgr0, and keep a frame under 2 GB.%s\n",
               av_get_pix_fmt_name(f->out_format), width, height, f->out.bytes == 4 ? CUDA_FLOAT_HINT : "");
    return ret;
}

static int make_picture(AVFilterContext *ctx, const AVFrame *in)
{
    CUDAFilter *f         = ctx->priv;
    AVFilterLink *outlink = ctx->outputs[0];

    if (!(f->out_frame = ff_default_get_video_buffer(outlink, outlink->w, outlink->h)))
        return AVERROR(ENOMEM);
    if (outlink->format != AV_PIX_FMT_CUDA) {
        if (in)
            ff_cuda_warn_of_geometry(ctx, &f->warnings, in);
    } else {
        if (f->out_format == CUDA_PASS_THROUGH) // the input's pool may be larger than its pictures
            f->out = f->in[0];
        f->out_frame->width  = outlink->w;
        f->out_frame->height = outlink->h;
        ff_cuda_image_attach(&f->out, f->out_frame);
        warn_of_odd_height(ctx, &f->warnings, &f->out);
    }
    return in ? av_frame_copy_props(f->out_frame, in) : 0;
}

static int make_copy(AVFilterContext *ctx, const AVFrame *in)
{
    CUDAFilter *f = ctx->priv;
    const int ret = make_picture(ctx, in);

    if (ret >= 0)
        ff_cuda_image_copy(&f->dev, &f->out, &f->in[0]);
    return ret;
}

/// Filters downstream accept only frames from the link's pool.
int ff_cuda_output_unchanged(AVFilterContext *ctx, const AVFrame *in)
{
    CUDAFilter *f = ctx->priv;

    if (f->out_format != CUDA_PASS_THROUGH || f->must_copy)
        return make_copy(ctx, in);
    return (f->out_frame = av_frame_clone(in)) ? 0 : AVERROR(ENOMEM);
}

static int without_keys(CUDAFilter *f, int ret)
{
    if (ret >= 0)
        ff_cuda_clear_keys(&f->keys, f->out_frame);
    return ret < 0 ? ret : f->dev.error;
}

int ff_cuda_filter_output(AVFilterContext *ctx, const AVFrame *in)
{
    CUDAFilter *f = ctx->priv;

    return without_keys(f, (f->out_format == CUDA_PASS_THROUGH ? ff_cuda_output_unchanged : make_picture)(ctx, in));
}

int ff_cuda_filter_new_output(AVFilterContext *ctx, const AVFrame *in)
{
    return without_keys(ctx->priv, make_picture(ctx, in));
}

int ff_cuda_filter_hold(AVFilterContext *ctx)
{
    CUDAFilter *f  = ctx->priv;
    AVFrame **list = av_realloc_array(f->held, f->nb_held + 1, sizeof(AVFrame *));

    if (!list)
        return AVERROR(ENOMEM);
    f->held            = list;
    list[f->nb_held++] = f->out_frame;
    f->out_frame       = NULL;
    return 0;
}

int ff_cuda_filter_detach(AVFilterContext *ctx, const AVFrame *in)
{
    CUDAFilter *f = ctx->priv;
    int ret;

    if (!f->nb_held || f->held[f->nb_held - 1]->data[0] != in->data[0])
        return 0;
    if ((ret = make_copy(ctx, f->held[f->nb_held - 1])) >= 0)
        FFSWAP(AVFrame *, f->held[f->nb_held - 1], f->out_frame);
    av_frame_free(&f->out_frame);
    return ret;
}

AVFrame *ff_cuda_filter_take(AVFilterContext *ctx)
{
    CUDAFilter *f  = ctx->priv;
    AVFrame *frame = f->held[0];

    memmove(f->held, f->held + 1, --f->nb_held * sizeof(AVFrame *));
    return frame;
}

int ff_cuda_filter_release(AVFilterContext *ctx, int count)
{
    int ret = ((const CUDAFilter *)ctx->priv)->dev.error;

    while (count-- > 0 && ret >= 0)
        ret = ff_filter_frame(ctx->outputs[0], ff_cuda_filter_take(ctx));
    return ret;
}
