/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * gif_cuda: a GIF encoder for CUDA frames.
 */

#include "libavutil/opt.h"
#include "libavutil/pixdesc.h"

#include "avcodec.h"
#include "codec_internal.h"
#include "colour/curve.h"
#include "colour/yuv.h"
#include "core/warnings.h"
#include "encode.h"
#include "gif/exact.h"
#include "gif/fit.h"
#include "gif/reel.h"
#include "hwconfig.h"

#define DEFAULT_QUALITY 75
#define EXACT_WORTH     1.05        ///< times the bytes of a form with loss
#define MAX_HELD_BYTES  (4LL << 30) ///< of a clip, for max_size
#define MAX_HELD_FRAMES 100000
#define MAX_FRAME_HOURS 24

typedef struct GIFCUDAContext {
    const AVClass *class;
    int quality;
    int64_t max_size;
    int tries_exact;

    GIFReel reel;
    GIFCoder coder;
    GIFExact exact;
    CUDAScratch staged;
    AVFifo *chunks;
    AVFrame *next, *held; ///< a frame is held until the next tells its duration
    int64_t last_duration, end;
    int has_ended, error;
    CUDAWarnings warnings;
} GIFCUDAContext;

static int describe(AVCodecContext *avctx, CUDAImage *image, const AVBufferRef *frames_ref)
{
    const GIFCUDAContext *s         = avctx->priv_data;
    const AVHWFramesContext *frames = frames_ref ? (const AVHWFramesContext *)frames_ref->data : NULL;

    if (!frames || frames->format != AV_PIX_FMT_CUDA ||
        (s->reel.dev.ref && !ff_cuda_device_is(&s->reel.dev, frames->device_ctx))) {
        av_log(avctx, AV_LOG_ERROR,
               "The frames are not on one CUDA device, or there are none. Put convert_cuda last in the filters.\n");
        return AVERROR(EINVAL);
    }
    if (ff_cuda_image_describe(image, frames->sw_format, avctx->width, avctx->height) < 0 || image->bytes == 4) {
        av_log(avctx, AV_LOG_ERROR, "Cannot read %s frames. Put convert_cuda=format=bgra last in the filters.\n",
               av_get_pix_fmt_name(frames->sw_format));
        return AVERROR(ENOSYS);
    }
    return 0;
}

static av_cold int gif_cuda_init(AVCodecContext *avctx)
{
    GIFCUDAContext *s = avctx->priv_data;
    GIFReel *reel     = &s->reel;
    AVBufferRef *device;
    int ret;

    if (FFMAX(avctx->width, avctx->height) > CUDA_MAX_SIDE) {
        av_log(avctx, AV_LOG_ERROR, "%dx%d is outside the limit of 1 to %d on a side.\n", avctx->width, avctx->height,
               CUDA_MAX_SIDE);
        return AVERROR(EINVAL);
    }
    if ((ret = describe(avctx, &(CUDAImage){0}, avctx->hw_frames_ctx)) < 0)
        return ret;
    device = ((AVHWFramesContext *)avctx->hw_frames_ctx->data)->device_ref;
    if ((ret = ff_cuda_device_open(&reel->dev, avctx, device)) < 0 ||
        (ret = ff_cuda_gif_coder_open(&s->coder, avctx, device, avctx->width, avctx->height, avctx->time_base)) < 0 ||
        (s->tries_exact &&
         (ret = ff_cuda_gif_exact_open(&s->exact, avctx->width, avctx->height, avctx->time_base)) < 0))
        return ret;
    reel->shape      = (CUDAPlane){NULL, 4 * s->coder.args.pitch, avctx->width, avctx->height, 4};
    reel->per_buffer = FFMIN(s->coder.batch, 8);
    reel->capacity   = s->max_size ? FFMIN(MAX_HELD_BYTES / reel->shape.pitch / avctx->height, MAX_HELD_FRAMES) + 1
                                   : 2 * s->coder.batch + GIF_LOOK_AHEAD + 1;
    reel->pacer      = (GIFPacer){avctx->time_base, GIF_LEAST_DELAY};
    if (!s->quality)
        s->quality = s->max_size ? 100 : DEFAULT_QUALITY;
    ff_cuda_gif_start(&s->coder, ff_cuda_gif_lambda(s->quality));
    s->chunks = ff_cuda_gif_new_chunks();
    s->next   = av_frame_alloc();
    s->held   = av_frame_alloc();
    return s->chunks && s->next && s->held ? 0 : AVERROR(ENOMEM);
}

static av_cold int gif_cuda_close(AVCodecContext *avctx)
{
    GIFCUDAContext *s = avctx->priv_data;

    ff_cuda_gif_coder_close(&s->coder);
    ff_cuda_gif_exact_close(&s->exact);
    ff_cuda_gif_reel_close(&s->reel);
    ff_cuda_gif_free_chunks(&s->chunks);
    av_frame_free(&s->next);
    av_frame_free(&s->held);
    return 0;
}

static int check_frame(AVCodecContext *avctx, AVFrame *frame)
{
    GIFCUDAContext *s = avctx->priv_data;

    if (ff_cuda_frame_crop(frame) < 0 || frame->width != avctx->width || frame->height != avctx->height) {
        av_log(avctx, AV_LOG_ERROR, "The size changed from %dx%d to %dx%d. Put convert_cuda last in the filters.\n",
               avctx->width, avctx->height, frame->width, frame->height);
        return AVERROR(EINVAL);
    }
    if (ff_cuda_is_hdr(frame->color_trc)) {
        av_log(avctx, AV_LOG_ERROR, "A GIF cannot show HDR. Put convert_cuda in the filters, which maps it to SDR.\n");
        return AVERROR(EINVAL);
    }
    ff_cuda_warn_of_geometry(avctx, &s->warnings, frame);
    return ff_cuda_refuse_lab(avctx, frame);
}

/// Starts on the reel's first batch once the one before is done. That runs while more frames arrive.
static int code_batch(GIFCUDAContext *s, int available)
{
    int count, ret;

    if ((ret = ff_cuda_wait(&s->reel.dev)) < 0 || (ret = ff_cuda_gif_wait(&s->coder)) < 0 ||
        (ret = count = ff_cuda_gif_submit(&s->coder, s->reel.pictures, available)) < 0 ||
        (ret = ff_cuda_gif_write(&s->coder, s->chunks)) < 0)
        return ret;
    ret = ff_cuda_gif_exact_add(&s->exact, &s->reel.dev, s->reel.shape, s->reel.pictures, count);
    ff_cuda_gif_reel_take(&s->reel, count);
    return ret;
}

static int add_held_frame(AVCodecContext *avctx, int64_t duration)
{
    GIFCUDAContext *s     = avctx->priv_data;
    GIFReel *reel         = &s->reel;
    const int64_t longest = av_rescale_q_rnd(GIF_LONGEST_PAUSE, GIF_TIME_BASE, avctx->time_base, AV_ROUND_DOWN);
    CUDAImage image;
    int ret = describe(avctx, &image, s->held->hw_frames_ctx);

    if (ret < 0)
        return ret;
    if (!longest || duration * av_q2d(avctx->time_base) > MAX_FRAME_HOURS * 3600) {
        av_log(avctx, AV_LOG_ERROR, "A frame lasts %g s, which is too long. Give a frame rate with the fps filter.\n",
               duration * av_q2d(avctx->time_base));
        return AVERROR(EINVAL);
    }
    ff_cuda_image_attach(&image, s->held);
    if (!ff_cuda_image_is_aligned(&image))
        image = *ff_cuda_scratch_copy(&reel->dev, &s->staged, &image);
    s->end           = s->held->pts + duration;
    s->last_duration = duration;
    for (int64_t pts = s->held->pts; pts < s->end && ret >= 0; pts += longest) {
        if ((ret = ff_cuda_gif_reel_add(reel, &image, s->held, pts, FFMIN(s->end - pts, longest))) < 0)
            break;
        if (!s->max_size && reel->count > s->coder.batch + GIF_LOOK_AHEAD) {
            ret = code_batch(s, reel->count - 1);
        } else if (s->max_size && reel->count == reel->capacity) {
            av_log(
                avctx, AV_LOG_ERROR,
                "max_size holds the clip on the GPU, and has room for %d frames of this size. Shorten the clip, or scale it down.\n",
                reel->count - 1);
            ret = AVERROR(EINVAL);
        }
    }
    return ret;
}

/// Takes the exact form, if there is one, unless loss saves much; and at quality 100 in any case.
static void choose_form(AVCodecContext *avctx)
{
    GIFCUDAContext *s = avctx->priv_data;

    if (s->exact.chunks && (!s->max_size || s->exact.size <= s->max_size) &&
        (s->quality == 100 || s->exact.size <= EXACT_WORTH * ff_cuda_gif_file_size(s->chunks) ||
         !av_fifo_can_read(s->chunks))) {
        av_log(avctx, AV_LOG_VERBOSE, "The clip is written exactly, in %" PRId64 " bytes.\n", s->exact.size);
        FFSWAP(AVFifo *, s->chunks, s->exact.chunks);
    }
    ff_cuda_gif_exact_close(&s->exact);
}

static int fit(GIFCUDAContext *s)
{
    GIFReel *reel = &s->reel;
    int ret;

    if ((ret = ff_cuda_wait(&reel->dev)) < 0 ||
        (ret = ff_cuda_gif_exact_add(&s->exact, &reel->dev, reel->shape, reel->pictures, reel->count)) < 0 ||
        (ret = ff_cuda_gif_exact_finish(&s->exact)) < 0 || (s->exact.chunks && s->exact.size <= s->max_size))
        return ret;
    return ff_cuda_gif_fit(&s->coder, &(GIFFit){reel->pictures, reel->count, s->end, s->max_size, s->quality},
                           &s->chunks);
}

static int finish(AVCodecContext *avctx)
{
    GIFCUDAContext *s = avctx->priv_data;
    GIFReel *reel     = &s->reel;
    int ret           = add_held_frame(avctx, s->held->duration > 0 ? s->held->duration : FFMAX(s->last_duration, 1));

    if (ret < 0)
        return ret;
    reel->count =
        ff_cuda_gif_without_brief_end(avctx->time_base, reel->count, reel->pictures[reel->count - 1].pts, s->end);
    while (!s->max_size && reel->count && ret >= 0)
        ret = code_batch(s, reel->count);
    if (ret >= 0 && s->max_size)
        ret = fit(s);
    else if (ret >= 0 && (ret = ff_cuda_gif_collect(&s->coder, s->chunks)) >= 0)
        ret = ff_cuda_gif_exact_finish(&s->exact);
    if (ret >= 0)
        choose_form(avctx);
    return ret;
}

/// Takes in s->next. A frame whose time does not advance replaces the one before.
static int take_frame(AVCodecContext *avctx)
{
    GIFCUDAContext *s  = avctx->priv_data;
    const int is_first = !s->held->buf[0];
    int ret            = check_frame(avctx, s->next);

    if (s->next->pts == AV_NOPTS_VALUE)
        s->next->pts = is_first ? 0 : av_sat_add64(s->held->pts, FFMAX(s->held->duration, 1));
    if (!is_first)
        s->next->pts = FFMAX(s->next->pts, s->held->pts);
    if (ret >= 0 && !is_first && s->next->pts > s->held->pts)
        ret = add_held_frame(avctx, av_sat_sub64(s->next->pts, s->held->pts));
    av_frame_unref(s->held);
    av_frame_move_ref(s->held, s->next);
    return ret;
}

static int make_packet(AVCodecContext *avctx, AVPacket *pkt)
{
    GIFCUDAContext *s = avctx->priv_data;
    GIFChunk chunk, next = {.pts = s->end};
    int ret;

    av_fifo_read(s->chunks, &chunk, 1);
    av_fifo_peek(s->chunks, &next, 1, 0);
    if ((ret = ff_get_encode_buffer(avctx, pkt, chunk.bytes->size, 0)) >= 0) {
        memcpy(pkt->data, chunk.bytes->data, chunk.bytes->size);
        pkt->pts = pkt->dts = chunk.pts;
        pkt->duration       = next.pts - chunk.pts;
        if (av_rescale_q(pkt->duration, avctx->time_base, GIF_TIME_BASE) < GIF_LEAST_DELAY && !next.bytes)
            pkt->duration = av_rescale_q_rnd(GIF_LEAST_DELAY, GIF_TIME_BASE, avctx->time_base, AV_ROUND_UP);
        pkt->flags |= pkt->data[0] == 'G' ? AV_PKT_FLAG_KEY : 0;
    }
    av_buffer_unref(&chunk.bytes);
    return ret;
}

static int gif_cuda_receive_packet(AVCodecContext *avctx, AVPacket *pkt)
{
    GIFCUDAContext *s = avctx->priv_data;

    // A chunk's duration is known when the next has come, and which form is smaller at the end.
    while (s->error >= 0 && !s->has_ended && (s->exact.chunks || av_fifo_can_read(s->chunks) < 2)) {
        const int ret = ff_encode_get_frame(avctx, s->next);

        if (ret < 0 && ret != AVERROR_EOF)
            return ret;
        s->has_ended = ret == AVERROR_EOF;
        ff_cuda_enter(&s->reel.dev);
        s->error = ff_cuda_leave(&s->reel.dev, !s->has_ended ? take_frame(avctx) : s->held->buf[0] ? finish(avctx) : 0);
    }
    return s->error < 0 ? s->error : av_fifo_can_read(s->chunks) ? make_packet(avctx, pkt) : AVERROR_EOF;
}

// clang-format off
#define OFFSET(x) offsetof(GIFCUDAContext, x)
#define FLAGS     (AV_OPT_FLAG_VIDEO_PARAM | AV_OPT_FLAG_ENCODING_PARAM)
static const AVOption options[] = {
    { "quality", "1 to 100; at 100, frames of at most 255 colours are exact; 0 is 75, or with max_size the most that fits", OFFSET(quality), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, 100, FLAGS },
    { "max_size", "bytes that the file must not exceed, such as 8M or 256Ki; 0 for no cap", OFFSET(max_size), AV_OPT_TYPE_INT64, { .i64 = 0 }, 0, INT_MAX, FLAGS },
    { "matte", "colour with which partly transparent pixels are blended, such as the page's", OFFSET(reel.matte), AV_OPT_TYPE_COLOR, { .str = "black@0" }, .flags = FLAGS },
    { "exact", "write flat graphics exactly unless loss saves over 5%; their packets then come at the end", OFFSET(tries_exact), AV_OPT_TYPE_BOOL, { .i64 = 1 }, 0, 1, FLAGS },
    { NULL }
};

static const AVClass gif_cuda_class = {
    .class_name = "gif_cuda",
    .item_name  = av_default_item_name,
    .option     = options,
    .version    = LIBAVUTIL_VERSION_INT,
};

const FFCodec ff_gif_cuda_encoder = {
    .p.name         = "gif_cuda",
    CODEC_LONG_NAME("GIF (Graphics Interchange Format), on a CUDA device"),
    .p.type         = AVMEDIA_TYPE_VIDEO,
    .p.id           = AV_CODEC_ID_GIF,
    .p.capabilities = AV_CODEC_CAP_DR1 | AV_CODEC_CAP_DELAY | AV_CODEC_CAP_HARDWARE,
    .p.priv_class   = &gif_cuda_class,
    .p.wrapper_name = "cuda",
    .priv_data_size = sizeof(GIFCUDAContext),
    .init           = gif_cuda_init,
    FF_CODEC_RECEIVE_PACKET_CB(gif_cuda_receive_packet),
    .close          = gif_cuda_close,
    .caps_internal  = FF_CODEC_CAP_INIT_CLEANUP,
    .hw_configs     = (const AVCodecHWConfigInternal *const[]){ HW_CONFIG_ENCODER_FRAMES(CUDA, CUDA), NULL },
#ifdef CODEC_PIXFMTS
    CODEC_PIXFMTS(AV_PIX_FMT_CUDA),
#else
    .p.pix_fmts     = (const enum AVPixelFormat[]){ AV_PIX_FMT_CUDA, AV_PIX_FMT_NONE },
#endif
};
// clang-format on
