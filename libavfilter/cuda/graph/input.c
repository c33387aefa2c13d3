/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A filter's input frames.
 */

#include "libavutil/hwcontext.h"
#include "libavutil/pixdesc.h"

#include "core/orientation.h"
#include "graph/filter.h"

/// Software frames go to the device of the filter's predecessor, else to the graph's, else to a new one.
static int open_for_software(AVFilterContext *ctx)
{
    CUDAFilter *f    = ctx->priv;
    AVBufferRef *ref = f->predecessor ? ((CUDAFilter *)f->predecessor->priv)->dev.ref : ctx->hw_device_ctx;
    int ret;

    if (ref && ((AVHWDeviceContext *)ref->data)->type == AV_HWDEVICE_TYPE_CUDA)
        return ff_cuda_device_open(&f->dev, ctx, ref);
    if ((ret = av_hwdevice_ctx_create(&ref, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0)) < 0)
        return ret;
    ret = ff_cuda_device_open(&f->dev, ctx, ref);
    av_buffer_unref(&ref);
    return ret;
}

/// Opens the frames' device, or checks that it is the one in use.
static int check_device(AVFilterContext *ctx, const AVHWFramesContext *frames)
{
    CUDAFilter *f = ctx->priv;

    if (!frames && f->ops->takes_software)
        return f->dev.ref ? 0 : open_for_software(ctx);
    if (!frames || frames->format != AV_PIX_FMT_CUDA) {
        av_log(ctx, AV_LOG_ERROR,
               "The frames are not on a CUDA device. Decode with -hwaccel cuda "
               "-hwaccel_output_format cuda, or put convert_cuda before this filter.\n");
        return AVERROR(EINVAL);
    }
    if (!f->dev.ref)
        return ff_cuda_device_open(&f->dev, ctx, frames->device_ref);
    if (ff_cuda_device_is(&f->dev, frames->device_ctx))
        return 0;
    av_log(ctx, AV_LOG_ERROR,
           "The frames come from different CUDA devices. Each hwupload_cuda opens its own: "
           "open one with -init_hw_device cuda, and use hwupload.\n");
    return AVERROR(EINVAL);
}

/// Checks that input i can be read, and describes it.
static int describe(AVFilterContext *ctx, int i, const AVBufferRef *frames_ref, enum AVPixelFormat format, int width,
                    int height)
{
    CUDAFilter *f                   = ctx->priv;
    const AVHWFramesContext *frames = frames_ref ? (AVHWFramesContext *)frames_ref->data : NULL;
    const int ret                   = check_device(ctx, frames);

    if (ret < 0)
        return ret;
    if (frames)
        format = frames->sw_format;
    if (width < 1 || height < 1 || width > CUDA_MAX_SIDE || height > CUDA_MAX_SIDE) {
        av_log(ctx, AV_LOG_ERROR, "%dx%d is outside the limit of 1 to %d on a side. Scale or tile the picture first.\n",
               width, height, CUDA_MAX_SIDE);
        return AVERROR(EINVAL);
    }
    if (ff_cuda_image_describe(&f->in[i], format, width, height) < 0 || (f->in[i].bytes == 4 && !f->ops->takes_float)) {
        av_log(ctx, AV_LOG_ERROR, "Cannot read %s frames. Convert them to a format such as nv12, p010 or bgr0 first.\n",
               av_get_pix_fmt_name(format));
        return AVERROR(ENOSYS);
    }
    // Two inputs that change size together do so in two rebuilds.
    if (i && !f->sizes_may_differ && !f->predecessor &&
        (width != f->in[0].plane[0].width || height != f->in[0].plane[0].height)) {
        const int is_rotated = width == f->in[0].plane[0].height && height == f->in[0].plane[0].width;

        av_log(ctx, AV_LOG_ERROR, "The inputs differ in size: %dx%d and %dx%d. %s.\n", f->in[0].plane[0].width,
               f->in[0].plane[0].height, width, height,
               is_rotated           ? "If one has rotation metadata, put convert_cuda on both"
               : f->ops->has_resize ? "Scale one with convert_cuda, or give resize=1"
                                    : "Scale one with convert_cuda");
        return AVERROR(EINVAL);
    }
    return 0;
}

int ff_cuda_inputs_configure(AVFilterContext *ctx)
{
    const CUDAFilter *f = ctx->priv;
    int ret             = 0;

    for (int i = 0; i < (f->ops->second_is_palette ? 1 : ctx->nb_inputs) && ret >= 0; i++) {
        AVFilterLink *link = ctx->inputs[i];

        ret = describe(ctx, i, ff_filter_link(link)->hw_frames_ctx, link->format, link->w, link->h);
    }
    return ret;
}

int ff_cuda_input_take(AVFilterContext *ctx, int i, AVFrame *frame)
{
    CUDAFilter *f          = ctx->priv;
    const CUDAImage before = f->in[i];
    int ret;

    if ((ret = ff_cuda_frame_crop(frame)) < 0) {
        av_log(ctx, AV_LOG_ERROR, "A frame's cropping leaves nothing of its %dx%d pixels.\n", frame->width,
               frame->height);
        return ret;
    }
    if (frame->hw_frames_ctx && frame->linesize[0] < 0) {
        av_log(ctx, AV_LOG_ERROR, "Cannot read CUDA frames with a negative pitch. Flip them before the upload.\n");
        return AVERROR(ENOSYS);
    }
    if ((ret = describe(ctx, i, frame->hw_frames_ctx, frame->format, frame->width, frame->height)) < 0) {
        f->in[i] = before;
        return ret;
    }
    ff_cuda_image_attach(&f->in[i], frame);
    if (frame->hw_frames_ctx)
        warn_of_odd_height(ctx, &f->warnings, &f->in[i]);
    if (!frame->hw_frames_ctx)
        f->in[i] = *ff_cuda_scratch_upload(&f->dev, &f->staged[i], &f->in[i]);
    else if (!ff_cuda_image_is_aligned(&f->in[i]))
        f->in[i] = *ff_cuda_scratch_copy(&f->dev, &f->staged[i], &f->in[i]);
    return f->dev.error < 0 ? f->dev.error
                            : before.format != f->in[i].format || before.plane[0].width != frame->width ||
                                  before.plane[0].height != frame->height;
}

#define MOST_TIME (INT64_MAX / 4)

int64_t ff_cuda_input_time(const AVFilterContext *ctx, const AVFrame *frame, int64_t otherwise)
{
    if (frame->pts == AV_NOPTS_VALUE)
        return otherwise;
    return av_clip64(av_rescale_q(frame->pts, ctx->inputs[0]->time_base, AV_TIME_BASE_Q), -MOST_TIME, MOST_TIME);
}

int64_t ff_cuda_input_duration(const AVFilterContext *ctx, const AVFrame *frame)
{
    const AVRational rate = ff_filter_link(ctx->inputs[0])->frame_rate;

    if (frame->duration <= 0)
        return av_rescale_q(1, rate.num > 0 && rate.den > 0 ? av_inv_q(rate) : (AVRational){1, 25}, AV_TIME_BASE_Q);
    return FFMIN(av_rescale_q(frame->duration, ctx->inputs[0]->time_base, AV_TIME_BASE_Q), MOST_TIME);
}

int ff_cuda_inputs_inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    CUDAFilter *f = ctx->priv;
    int ret       = 0;

    f->nb_inherited = ff_inlink_queued_frames(old->inputs[0]);
    for (int i = 0; i < ctx->nb_inputs && ret >= 0; i++) {
        AVFilterLink *from = old->inputs[i], *to = ctx->inputs[i];
        AVFrame *frame;

        ff_filter_link(to)->frame_count_in = ff_filter_link(to)->frame_count_out =
            ff_filter_link(from)->frame_count_out;
        while (ret >= 0 && (ret = ff_inlink_consume_frame(from, &frame)) > 0) {
            frame->pts =
                av_rescale_q_rnd(frame->pts, from->time_base, to->time_base, AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX);
            ret = ff_filter_frame(to, frame);
        }
    }
    return ret;
}

void ff_cuda_warn_of_mismatch(AVFilterContext *ctx, const AVFrame *first, const AVFrame *second)
{
    CUDAFilter *f = ctx->priv;

    if (ff_cuda_orientation_of(first) != ff_cuda_orientation_of(second))
        ff_cuda_warn_once(ctx, &f->warnings,
                          "The inputs differ in their rotation metadata, and are compared as they are stored. "
                          "Put convert_cuda on both.");
    else if (!ff_cuda_same_aspect(ff_cuda_display_aspect(first->width, first->height, first->sample_aspect_ratio),
                                  ff_cuda_display_aspect(second->width, second->height, second->sample_aspect_ratio)))
        ff_cuda_warn_once(ctx, &f->warnings,
                          "The inputs differ in their display aspect ratio, which the comparison does not see.");
}
