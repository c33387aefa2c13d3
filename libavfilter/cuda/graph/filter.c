/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The frame flow that all the CUDA filters share.
 */

#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

#include "libavfilter/video.h"

#include "graph/filter.h"
#include "core/losses.h"
#include "graph/rebuild.h"

av_cold int ff_cuda_filter_init(AVFilterContext *ctx, const CUDAFilterOps *ops, const char *second_input)
{
    CUDAFilter *f   = ctx->priv;
    AVFilterPad pad = {.name = second_input, .type = AVMEDIA_TYPE_VIDEO};
    int ret;

    f->ops      = ops;
    f->keys.dev = &f->dev;
    snprintf(f->keys.prefix, sizeof(f->keys.prefix), "lavfi.%s.", ctx->filter->name);
    if (second_input && (ret = ff_append_inpad(ctx, &pad)) < 0)
        return ret;
    return ops->update ? ops->update(ctx) : 0;
}

av_cold void ff_cuda_filter_uninit(AVFilterContext *ctx)
{
    CUDAFilter *f = ctx->priv;

    ff_framesync_uninit(&f->fs);
    ff_cuda_device_close(&f->dev);
    if (f->nb_deferred)
        av_log(ctx, AV_LOG_WARNING, "Dropping %d frames that were still in the filter.\n", f->nb_deferred);
    ff_cuda_filter_discard(ctx, f->nb_deferred);
    av_freep(&f->deferred);
}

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
static int describe_input(AVFilterContext *ctx, int i, const AVBufferRef *frames_ref, enum AVPixelFormat format,
                          int width, int height)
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
        const int is_turned = width == f->in[0].plane[0].height && height == f->in[0].plane[0].width;

        av_log(ctx, AV_LOG_ERROR, "The inputs differ in size: %dx%d and %dx%d. %s.\n", f->in[0].plane[0].width,
               f->in[0].plane[0].height, width, height,
               is_turned            ? "If one is stored turned, put convert_cuda on both"
               : f->ops->has_resize ? "Scale one with convert_cuda, or give resize=1"
                                    : "Scale one with convert_cuda");
        return AVERROR(EINVAL);
    }
    return 0;
}

/// The pool has the pictures' own size, because filters downstream take its size for theirs.
static int make_pool(AVFilterContext *ctx, AVBufferRef **pool)
{
    CUDAFilter *f   = ctx->priv;
    const int width = ctx->outputs[0]->w, height = ctx->outputs[0]->h;
    AVHWFramesContext *frames = *pool ? (AVHWFramesContext *)(*pool)->data : NULL;
    int ret;

    if (frames && frames->sw_format == f->out_format && frames->width == width && frames->height == height)
        return 0;
    av_buffer_unref(pool);
    *pool = av_hwframe_ctx_alloc(f->dev.ref);
    if (!*pool)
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
               "yuv444p or bgr0, and keep a frame under 2 GB.\n",
               av_get_pix_fmt_name(f->out_format), width, height);
    return ret;
}

static int can_bypass(const AVFilterContext *ctx)
{
    const CUDAFilter *f = ctx->priv;

    return ctx->outputs[0]->format == AV_PIX_FMT_CUDA &&
           (f->out_format == CUDA_PASS_THROUGH || f->out_format == f->in[0].format);
}

static int refuse_timeline(AVFilterContext *ctx)
{
    av_log(ctx, AV_LOG_ERROR, "enable= needs the output format to equal the input's. Convert in a separate filter.\n");
    return AVERROR(EINVAL);
}

int ff_cuda_filter_defer(AVFilterContext *ctx)
{
    CUDAFilter *f  = ctx->priv;
    AVFrame **list = av_realloc_array(f->deferred, f->nb_deferred + 1, sizeof(AVFrame *));

    if (!list)
        return AVERROR(ENOMEM);
    f->deferred            = list;
    list[f->nb_deferred++] = f->out_frame;
    f->out_frame           = NULL;
    return 0;
}

static AVFrame *take_oldest(CUDAFilter *f)
{
    AVFrame *frame = f->deferred[0];

    memmove(f->deferred, f->deferred + 1, --f->nb_deferred * sizeof(AVFrame *));
    return frame;
}

int ff_cuda_filter_release(AVFilterContext *ctx, int count)
{
    CUDAFilter *f = ctx->priv;
    int ret       = f->dev.error;

    while (count-- > 0 && ret >= 0)
        ret = ff_filter_frame(ctx->outputs[0], take_oldest(f));
    return ret;
}

void ff_cuda_filter_discard(AVFilterContext *ctx, int count)
{
    while (count-- > 0)
        av_frame_free(&(AVFrame *){take_oldest(ctx->priv)});
}

static int drain(AVFilterContext *ctx)
{
    const CUDAFilter *f = ctx->priv;

    return f->nb_deferred ? f->ops->drain(ctx) : 0;
}

/// Sets the filter and its output up for in[0].
static int configure(AVFilterContext *ctx, const AVBufferRef *in_frames)
{
    CUDAFilter *f         = ctx->priv;
    AVFilterLink *outlink = ctx->outputs[0];
    AVBufferRef **pool    = &ff_filter_link(outlink)->hw_frames_ctx;
    int ret;

    if ((ret = drain(ctx)) < 0)
        return ret;
    outlink->w    = f->in[0].plane[0].width;
    outlink->h    = f->in[0].plane[0].height;
    f->out_format = f->in[0].format;
    if ((ret = f->ops->configure(ctx)) < 0)
        return ret;
    if (ctx->enable_str && !can_bypass(ctx))
        return refuse_timeline(ctx);
    if (outlink->format != AV_PIX_FMT_CUDA)
        return 0;
    return f->out_format == CUDA_PASS_THROUGH ? av_buffer_replace(pool, in_frames) : make_pool(ctx, pool);
}

int ff_cuda_filter_reconfigure(AVFilterContext *ctx, const AVFrame *in)
{
    CUDAFilter *f = ctx->priv;

    ff_cuda_fail(&f->dev, configure(ctx, in->hw_frames_ctx));
    return f->dev.error;
}

/// Filters downstream accept only the link's pool, which for CUDA_PASS_THROUGH is the input's.
static int make_twin(CUDAFilter *f, const AVFrame *in)
{
    int ret;

    if (!(f->out_frame = av_frame_alloc()))
        return AVERROR(ENOMEM);
    if ((ret = av_hwframe_get_buffer(in->hw_frames_ctx, f->out_frame, 0)) < 0)
        return ret;
    f->out_frame->width  = in->width;
    f->out_frame->height = in->height;
    f->out               = f->in[0];
    ff_cuda_image_attach(&f->out, f->out_frame);
    return av_frame_copy_props(f->out_frame, in);
}

int ff_cuda_filter_detach(AVFilterContext *ctx, const AVFrame *in)
{
    CUDAFilter *f    = ctx->priv;
    AVFrame **newest = &f->deferred[f->nb_deferred - 1];
    int ret;

    if (f->out_format != CUDA_PASS_THROUGH || (*newest)->data[0] != in->data[0])
        return 0;
    if ((ret = make_twin(f, *newest)) >= 0) {
        ff_cuda_image_copy(&f->dev, &f->out, &f->in[0]);
        FFSWAP(AVFrame *, *newest, f->out_frame);
    }
    av_frame_free(&f->out_frame);
    return ret;
}

static int make_output(AVFilterContext *ctx, const AVFrame *in, int must_be_new)
{
    CUDAFilter *f         = ctx->priv;
    AVFilterLink *outlink = ctx->outputs[0];
    int ret;

    if (f->out_format == CUDA_PASS_THROUGH) {
        if (!must_be_new && !f->is_offset)
            return (f->out_frame = av_frame_clone(in)) ? 0 : AVERROR(ENOMEM);
        if ((ret = make_twin(f, in)) >= 0 && !must_be_new)
            ff_cuda_image_copy(&f->dev, &f->out, &f->in[0]);
        return ret;
    }
    f->out_frame = ff_default_get_video_buffer(outlink, outlink->w, outlink->h);
    if (!f->out_frame)
        return AVERROR(ENOMEM);
    if (outlink->format == AV_PIX_FMT_CUDA)
        ff_cuda_image_attach(&f->out, f->out_frame);
    else if (in)
        ff_cuda_warn_of_geometry(ctx, &f->warned, in);
    return in ? av_frame_copy_props(f->out_frame, in) : 0;
}

static int start_output(AVFilterContext *ctx, const AVFrame *in, int must_be_new)
{
    CUDAFilter *f = ctx->priv;
    const int ret = make_output(ctx, in, must_be_new);

    if (ret < 0)
        return ret;
    ff_cuda_clear_keys(&f->keys, f->out_frame);
    return f->dev.error;
}

int ff_cuda_filter_output(AVFilterContext *ctx, const AVFrame *in)
{
    return start_output(ctx, in, 0);
}

int ff_cuda_filter_new_output(AVFilterContext *ctx, const AVFrame *in)
{
    return start_output(ctx, in, 1);
}

/// Crops a frame, and makes in[i] show it. Nothing about a frame is taken for granted from the last one.
static int take_frame(AVFilterContext *ctx, int i, AVFrame *frame)
{
    CUDAFilter *f          = ctx->priv;
    const CUDAImage before = f->in[i];
    int ret;

    if (!i)
        f->is_offset = frame->crop_left || frame->crop_top;
    if ((ret = ff_cuda_frame_crop(frame)) < 0) {
        av_log(ctx, AV_LOG_ERROR, "A frame's cropping leaves nothing of its %dx%d pixels.\n", frame->width,
               frame->height);
        return ret;
    }
    if ((ret = describe_input(ctx, i, frame->hw_frames_ctx, frame->format, frame->width, frame->height)) < 0) {
        f->in[i] = before;
        return ret;
    }
    if (!i &&
        (before.format != f->in[0].format || before.plane[0].width != frame->width ||
         before.plane[0].height != frame->height) &&
        (ret = ff_cuda_filter_reconfigure(ctx, frame)) < 0)
        return ret;
    ff_cuda_image_attach(&f->in[i], frame);
    if (!frame->hw_frames_ctx) {
        f->in[i] = *ff_cuda_scratch_upload(&f->dev, &f->staged[i], &f->in[i]);
        return f->dev.error;
    }
    if (frame->linesize[0] < 0) {
        av_log(ctx, AV_LOG_ERROR,
               "Cannot read CUDA frames that are stored upside down. Flip them before the upload.\n");
        return AVERROR(ENOSYS);
    }
    if (!ff_cuda_image_is_aligned(&f->in[i]))
        f->in[i] = *ff_cuda_scratch_copy(&f->dev, &f->staged[i], &f->in[i]);
    return f->dev.error;
}

/// A frame that passes is copied, because filters downstream accept only the link's pool.
static int bypass(AVFilterContext *ctx, const AVFrame *in)
{
    CUDAFilter *f = ctx->priv;
    int ret       = can_bypass(ctx) ? drain(ctx) : refuse_timeline(ctx);

    if (ret < 0 || (ret = make_output(ctx, in, 0)) < 0)
        return ret;
    if (f->out_format != CUDA_PASS_THROUGH)
        ff_cuda_image_copy(&f->dev, &f->out, &f->in[0]);
    if (f->ops->bypass)
        f->ops->bypass(ctx, in);
    return 0;
}

static int process(AVFilterContext *ctx, AVFrame *in, AVFrame *second)
{
    CUDAFilter *f = ctx->priv;
    int ret       = take_frame(ctx, 0, in);

    if (ret < 0)
        return ret;
    f->nb_taken++;
    if (ctx->is_disabled)
        return bypass(ctx, in);
    if (ctx->outputs[0]->format != AV_PIX_FMT_CUDA)
        ff_cuda_warn_of_hdr(ctx, &f->warned, in);
    if (ctx->nb_inputs > 1 && !ff_filter_link(ctx->inputs[1])->frame_count_in) {
        av_log(ctx, AV_LOG_ERROR, "The %s input ended without a frame.\n", ctx->input_pads[1].name);
        return AVERROR(EINVAL);
    }
    if (second && !f->ops->second_is_palette && (ret = take_frame(ctx, 1, second)) < 0)
        return ret;
    return f->ops->filter(ctx, in, second);
}

/// Runs the filter on a frame, which it frees, or flushes it; then sends the output on.
static int step(AVFilterContext *ctx, AVFrame *in, AVFrame *second)
{
    CUDAFilter *f = ctx->priv;
    AVFrame *out;
    int ret;

    ff_cuda_enter(&f->dev);
    if ((ret = f->dev.error) >= 0)
        ret = in ? process(ctx, in, second) : f->nb_deferred ? drain(ctx) : f->ops->flush(ctx);
    ret = ff_cuda_leave(&f->dev, ret);
    if (ret < 0) { // what is deferred may be unfinished
        ff_cuda_fail(&f->dev, f->nb_deferred ? ret : 0);
        ff_cuda_filter_discard(ctx, f->nb_deferred);
    }
    av_frame_free(&in);
    out          = f->out_frame;
    f->out_frame = NULL;
    if (ret >= 0 && out)
        return ff_filter_frame(ctx->outputs[0], out);
    av_frame_free(&out);
    ff_filter_set_ready(ctx, 100);
    return ret;
}

static int flush(AVFilterContext *ctx)
{
    CUDAFilter *f = ctx->priv;

    if (f->flushed || !f->ops->flush)
        return 0;
    f->flushed = 1;
    return step(ctx, NULL, NULL);
}

int ff_cuda_filter_drain(AVFilterContext *ctx)
{
    const CUDAFilter *f = ctx->priv;

    return f->nb_deferred ? step(ctx, NULL, NULL) : 0;
}

void ff_cuda_filter_inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    CUDAFilter *f = ctx->priv;

    f->predecessor     = old;
    f->will_be_drained = 1;
}

int ff_cuda_filter_may_delay(const AVFilterContext *ctx)
{
    for (int i = 0; i < ctx->graph->nb_filters; i++) {
        const AVFilterContext *other = ctx->graph->filters[i];

        if (other->nb_outputs > 1 || av_match_name(other->filter->name, "sendcmd,zmq"))
            return 0;
    }
    return ((const CUDAFilter *)ctx->priv)->will_be_drained;
}

int ff_cuda_filter_finish(AVFilterContext *ctx)
{
    CUDAFilter *f = ctx->priv;
    int ret       = 0;

    if (f->ops->finish) {
        ff_cuda_enter(&f->dev);
        ret = ff_cuda_leave(&f->dev, f->ops->finish(ctx));
    }
    ff_cuda_filter_discard(ctx, f->nb_deferred); // nobody wants them
    return ret;
}

static int on_frame_pair(FFFrameSync *fs)
{
    CUDAFilter *f = fs->parent->priv;
    AVFrame *in, *second;
    const int ret = ff_cuda_pairing_get(&f->pairing, fs, &in, &second);

    return ret < 0 || !in ? ret : step(fs->parent, in, second);
}

static av_cold int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    CUDAFilter *f        = ctx->priv;
    int ret;

    for (int i = 0; i < ctx->nb_inputs; i++) {
        AVFilterLink *link = ctx->inputs[i];

        if (!(i && f->ops->second_is_palette) &&
            (ret = describe_input(ctx, i, ff_filter_link(link)->hw_frames_ctx, link->format, link->w, link->h)) < 0)
            return ret;
    }
    ff_cuda_enter(&f->dev);
    ret            = f->predecessor ? ff_cuda_carry_on(ctx, f->predecessor) : 0;
    f->predecessor = NULL;
    ret = ff_cuda_leave(&f->dev, ret < 0 ? ret : configure(ctx, ff_filter_link(ctx->inputs[0])->hw_frames_ctx));
    if (ret < 0 || ctx->nb_inputs < 2)
        return ret;

    f->fs.on_event = on_frame_pair;
    return ff_cuda_pairing_configure(ctx, &f->pairing, &f->fs, f->ops->second_is_palette);
}

const AVFilterPad ff_cuda_filter_outputs[1] = {
    {.name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output},
};

static int end_output(AVFilterContext *ctx, int status, int64_t pts)
{
    CUDAFilter *f = ctx->priv;
    const int ret = flush(ctx);

    if (ret < 0)
        return ret;
    f->fs.eof = 1;
    ff_outlink_set_status(ctx->outputs[0], status, pts == AV_NOPTS_VALUE ? pts : av_sat_sub64(pts, f->shortened));
    return 0;
}

int ff_cuda_filter_activate(AVFilterContext *ctx)
{
    CUDAFilter *f        = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[0], *outlink = ctx->outputs[0];
    AVFrame *in;
    int64_t pts;
    int ret, status;

    // This comes first because framesync, on finding the first input used up, closes the output at once.
    if (ff_outlink_get_status(inlink) && !ff_inlink_queued_frames(inlink) && (ret = ff_cuda_filter_drain(ctx)) < 0)
        return ret;
    if (ctx->nb_inputs > 1 && (ret = ff_cuda_pairing_read_on(ctx, &f->pairing, &f->fs)))
        return FFMIN(ret, 0);
    // framesync would end the output at the input's time.
    if (ctx->nb_inputs > 1 && f->shortened && !f->fs.eof && !f->fs.in[0].have_next &&
        ff_inlink_acknowledge_status(inlink, &status, &pts))
        return end_output(ctx, status, pts);
    if (ctx->nb_inputs > 1)
        return (ret = ff_framesync_activate(&f->fs)) < 0 || !f->fs.eof ? ret : flush(ctx);

    FF_FILTER_FORWARD_STATUS_BACK(outlink, inlink);
    if ((ret = ff_inlink_consume_frame(inlink, &in)) < 0)
        return ret;
    if (ret) {
        if (ff_inlink_queued_frames(inlink))
            ff_filter_set_ready(ctx, 100);
        return step(ctx, in, NULL);
    }
    if (ff_inlink_acknowledge_status(inlink, &status, &pts))
        return end_output(ctx, status, pts);
    FF_FILTER_FORWARD_WANTED(outlink, inlink);
    return FFERROR_NOT_READY;
}

int ff_cuda_filter_command(AVFilterContext *ctx, const char *cmd, const char *arg, char *res, int res_len, int flags)
{
    CUDAFilter *f = ctx->priv;
    uint8_t *old  = NULL;
    int ret;

    if (!av_opt_find(f, cmd, NULL, AV_OPT_FLAG_RUNTIME_PARAM, 0))
        return AVERROR(ENOSYS);
    if ((ret = av_opt_get(f, cmd, AV_OPT_ALLOW_NULL, &old)) < 0)
        return ret;
    ret = ff_filter_process_command(ctx, cmd, arg, res, res_len, flags);
    if (ret >= 0 && f->ops->update && (ret = f->ops->update(ctx)) < 0)
        ff_cuda_fail(&f->dev, av_opt_set(f, cmd, (char *)old, 0));
    av_free(old);
    return ret;
}
