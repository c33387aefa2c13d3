/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The frame flow that all the CUDA filters share.
 */

#include "libavutil/mem.h"

#include "graph/filter.h"

/// libavfilter runs the filters with the highest priority first. Its own range from 100 to 300.
#define PRIORITY_USUAL 100
#define PRIORITY_LAST  1

/// Whether one of these filters had frames and was freed in this thread. See refuse_rebuild().
static _Thread_local int has_freed_one;

static void discard_held(AVFilterContext *ctx)
{
    while (((const CUDAFilter *)ctx->priv)->nb_held)
        av_frame_free(&(AVFrame *){ff_cuda_filter_take(ctx)});
}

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

    has_freed_one |= f->nb_taken || f->is_waiting;
    av_frame_free(&f->pairing.state.second);
    ff_cuda_device_close(&f->dev);
    if (f->nb_held)
        av_log(ctx, AV_LOG_WARNING, "Dropping %d frames that were still in the filter.\n", f->nb_held);
    discard_held(ctx);
    av_freep(&f->held);
}

static int drain(AVFilterContext *ctx)
{
    const CUDAFilter *f = ctx->priv;

    return f->nb_held ? f->ops->drain(ctx) : 0;
}

static int check_timeline(AVFilterContext *ctx)
{
    const CUDAFilter *f = ctx->priv;

    if (ctx->outputs[0]->format == AV_PIX_FMT_CUDA &&
        (f->out_format == CUDA_PASS_THROUGH || f->out_format == f->in[0].format))
        return 0;
    av_log(ctx, AV_LOG_ERROR, "enable= needs the output format to equal the input's. Convert in a separate filter.\n");
    return AVERROR(EINVAL);
}

/// Sets the filter and its output up for in[0].
static int configure(AVFilterContext *ctx, const AVBufferRef *in_frames)
{
    CUDAFilter *f         = ctx->priv;
    AVFilterLink *outlink = ctx->outputs[0];
    int ret;

    if ((ret = drain(ctx)) < 0)
        return ret;
    outlink->w    = f->in[0].plane[0].width;
    outlink->h    = f->in[0].plane[0].height;
    f->out_format = f->in[0].format;
    if ((ret = f->ops->configure(ctx)) < 0 || (ctx->enable_str && (ret = check_timeline(ctx)) < 0))
        return ret;
    return outlink->format == AV_PIX_FMT_CUDA ? ff_cuda_output_pool(ctx, in_frames) : 0;
}

int ff_cuda_filter_reconfigure(AVFilterContext *ctx, const AVFrame *in)
{
    CUDAFilter *f   = ctx->priv;
    const int width = ctx->outputs[0]->w, height = ctx->outputs[0]->h;
    const int ret = configure(ctx, in->hw_frames_ctx);

    ff_cuda_fail(&f->dev, ret < 0 ? ret : refuse_late_size(ctx, width, height));
    return f->dev.error;
}

static int take_over(AVFilterContext *ctx, AVFilterContext *old)
{
    CUDAFilter *f = ctx->priv, *before = old->priv;
    const int ret = ff_cuda_inputs_inherit(ctx, old);

    f->nb_taken  = before->nb_taken;
    f->shortened = before->shortened;
    f->warnings  = before->warnings;
    f->has_ended = before->has_ended;
    f->outcome   = before->outcome;
    FFSWAP(PairingState, f->pairing.state, before->pairing.state);
    return ret < 0 || !f->ops->inherit ? ret : f->ops->inherit(ctx, old);
}

static av_cold int config_output(AVFilterLink *outlink)
{
    AVFilterContext *ctx = outlink->src;
    CUDAFilter *f        = ctx->priv;
    int ret;

    if ((ret = refuse_rebuild(ctx, has_freed_one)) < 0 || (ret = ff_cuda_inputs_configure(ctx)) < 0)
        return ret;
    ff_cuda_enter(&f->dev);
    ret            = f->predecessor ? take_over(ctx, f->predecessor) : 0;
    f->predecessor = NULL;
    return ff_cuda_leave(&f->dev, ret < 0 ? ret : configure(ctx, ff_filter_link(ctx->inputs[0])->hw_frames_ctx));
}

const AVFilterPad ff_cuda_filter_outputs[1] = {
    {.name = "default", .type = AVMEDIA_TYPE_VIDEO, .config_props = config_output},
};

static int process(AVFilterContext *ctx, AVFrame *in)
{
    CUDAFilter *f   = ctx->priv;
    AVFrame *second = ctx->nb_inputs > 1 ? ff_cuda_pairing_take(ctx, &f->pairing, in) : NULL;
    int ret;

    f->must_copy = in->crop_left || in->crop_top || f->nb_inherited;
    f->nb_inherited -= !!f->nb_inherited;
    if ((ret = ff_cuda_input_take(ctx, 0, in)) < 0 || (ret && (ret = ff_cuda_filter_reconfigure(ctx, in)) < 0))
        return ret;
    f->nb_taken++;
    if (ctx->is_disabled) {
        if ((ret = check_timeline(ctx)) < 0 || (ret = drain(ctx)) < 0 || (ret = ff_cuda_output_unchanged(ctx, in)) < 0)
            return ret;
        return f->ops->sees_disabled ? f->ops->filter(ctx, in, NULL) : 0;
    }
    if (ctx->outputs[0]->format != AV_PIX_FMT_CUDA &&
        (in->color_trc == AVCOL_TRC_SMPTE2084 || in->color_trc == AVCOL_TRC_ARIB_STD_B67))
        ff_cuda_warn_once(ctx, &f->warnings, "The video is HDR, and will look washed out. Put convert_cuda first.");
    if (ctx->nb_inputs > 1 && !ff_filter_link(ctx->inputs[1])->frame_count_in) {
        av_log(ctx, AV_LOG_ERROR, "The %s input ended without a frame.\n", ctx->input_pads[1].name);
        return AVERROR(EINVAL);
    }
    if (second && !f->ops->second_is_palette && (ret = ff_cuda_input_take(ctx, 1, second)) < 0)
        return ret;
    return f->ops->filter(ctx, in, second);
}

/// Starts a step of the filter's work. Returns whether the device is still well.
static int begin_step(CUDAFilter *f)
{
    ff_cuda_enter(&f->dev);
    return f->dev.error >= 0;
}

/// Sends the step's output on, unless the step has failed.
static int end_step(AVFilterContext *ctx, int ret)
{
    CUDAFilter *f = ctx->priv;
    AVFrame *out  = f->out_frame;

    f->out_frame = NULL;
    if ((ret = ff_cuda_leave(&f->dev, ret)) >= 0)
        return out ? ff_filter_frame(ctx->outputs[0], out) : 0;
    ff_cuda_fail(&f->dev, f->nb_held ? ret : 0); // held frames may be unfinished, and the filter's lists are now wrong
    discard_held(ctx);
    av_frame_free(&out);
    return ret;
}

/// The one way to end, whatever the reason. The wait brings any fault of the last kernels to light.
static void end(AVFilterContext *ctx, int is_whole)
{
    CUDAFilter *f = ctx->priv;
    int ret       = begin_step(f) ? drain(ctx) : f->dev.error;

    f->has_ended = 1;
    if (ret >= 0 && (ret = ff_cuda_wait(&f->dev)) >= 0 && f->ops->end)
        ret = f->ops->end(ctx, is_whole);
    f->outcome = end_step(ctx, ret);
}

static int take_outcome(CUDAFilter *f)
{
    const int outcome = f->outcome;

    f->outcome = 0;
    return outcome;
}

static void close_links(AVFilterContext *ctx, int status, int64_t pts)
{
    const CUDAFilter *f = ctx->priv;

    for (int i = 0; i < ctx->nb_inputs; i++)
        ff_inlink_set_status(ctx->inputs[i], AVERROR_EOF);
    if (!ff_outlink_get_status(ctx->outputs[0]))
        ff_outlink_set_status(ctx->outputs[0], status, pts == AV_NOPTS_VALUE ? pts : av_sat_sub64(pts, f->shortened));
}

/// Ends the filter and its links. A failure is reported last, so that the frames before it still arrive.
static int end_stream(AVFilterContext *ctx, int status, int64_t pts)
{
    CUDAFilter *f       = ctx->priv;
    const int is_closed = ff_outlink_get_status(ctx->outputs[0]);

    end(ctx, status == AVERROR_EOF && !is_closed);
    if (f->outcome < 0 && !f->has_handover && !is_closed) {
        ff_filter_set_ready(ctx, PRIORITY_LAST);
        return 0;
    }
    close_links(ctx, status, pts);
    return f->has_handover ? 0 : take_outcome(f);
}

int ff_cuda_filter_activate(AVFilterContext *ctx)
{
    CUDAFilter *f        = ctx->priv;
    AVFilterLink *inlink = ctx->inputs[0], *outlink = ctx->outputs[0];
    const int is_paired = ctx->nb_inputs > 1;
    AVFrame *in;
    int64_t pts;
    int ret, status;

    if (f->has_ended) {
        ret = f->has_handover ? 0 : take_outcome(f);
        close_links(ctx, ret < 0 ? ret : AVERROR_EOF, AV_NOPTS_VALUE);
        return ret;
    }
    if (ff_outlink_get_status(outlink))
        return end_stream(ctx, AVERROR_EOF, AV_NOPTS_VALUE);
    if (ff_inlink_acknowledge_status(inlink, &status, &pts))
        return is_paired && (ret = ff_cuda_pairing_read_on(ctx, &f->pairing)) <= 0 ? ret : end_stream(ctx, status, pts);
    if (!(f->is_waiting = ff_inlink_queued_frames(inlink) > 0)) {
        FF_FILTER_FORWARD_WANTED(outlink, inlink);
        return FFERROR_NOT_READY;
    }
    in = ff_inlink_peek_frame(inlink, 0);
    if (is_paired && (ret = ff_cuda_pairing_find(ctx, &f->pairing, in)) <= 0)
        return ret == AVERROR_EOF ? end_stream(ctx, ret, in->pts) : ret;
    if ((ret = ff_inlink_consume_frame(inlink, &in)) < 0)
        return ret;
    ret = begin_step(f) ? process(ctx, in) : 0;
    av_frame_free(&in); // first, so that a frame that passes through is writable
    ff_filter_set_ready(ctx, PRIORITY_USUAL);
    return end_step(ctx, ret);
}

int ff_cuda_filter_drain(AVFilterContext *ctx)
{
    CUDAFilter *f = ctx->priv;

    return f->nb_held ? end_step(ctx, begin_step(f) ? drain(ctx) : 0) : 0;
}

void ff_cuda_filter_inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    CUDAFilter *f = ctx->priv;

    f->predecessor  = old;
    f->has_handover = 1;
}

int ff_cuda_filter_finish(AVFilterContext *ctx)
{
    CUDAFilter *f = ctx->priv;

    if (!f->has_ended)
        end(ctx, 0);
    return take_outcome(f);
}

int ff_cuda_filter_command(AVFilterContext *ctx, const char *cmd, const char *arg, char *res, int res_len, int flags)
{
    CUDAFilter *f = ctx->priv;
    uint8_t *old  = NULL;
    int ret;

    if (!av_opt_find(f, cmd, NULL, AV_OPT_FLAG_RUNTIME_PARAM, 0))
        return AVERROR(ENOSYS);
    if (f->nb_held && f->ops->catch_up && (ret = end_step(ctx, begin_step(f) ? f->ops->catch_up(ctx) : 0)) < 0)
        return ret;
    if ((ret = av_opt_get(f, cmd, AV_OPT_ALLOW_NULL, &old)) < 0)
        return ret;
    ret = ff_filter_process_command(ctx, cmd, arg, res, res_len, flags);
    if (ret >= 0 && f->ops->update && (ret = f->ops->update(ctx)) < 0)
        ff_cuda_fail(&f->dev, av_opt_set(f, cmd, (char *)old, 0));
    av_free(old);
    return ret;
}
