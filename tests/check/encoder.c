/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Drives gif_cuda through libavcodec's API.
 */

#include <string.h>

#include "libavutil/mem.h"
#include "libavutil/opt.h"

#include "encoder.h"

static void free_encoder(void *pointer)
{
    Encoder *e = *(Encoder **)pointer;

    avcodec_free_context(&e->context);
    av_packet_free(&e->packet);
    free(e->bytes);
}

Encoder *open_encoder(const char *options, const AVFrame *like)
{
    const AVFrame *frame = like->hw_frames_ctx ? like : upload_plainly(like);
    Encoder *e           = own(scratch(1, sizeof(*e)), free_encoder);
    AVCodecContext *c = e->context = avcodec_alloc_context3(avcodec_find_encoder_by_name("gif_cuda"));

    describe(text("gif_cuda %s on %s %dx%d", options, desc_of(like)->name, like->width, like->height));
    CHECK(c && (e->packet = av_packet_alloc()) && av_set_options_string(c->priv_data, options, "=", ":") >= 0);
    CHECK(c->hw_frames_ctx = av_buffer_ref(frame->hw_frames_ctx));
    c->pix_fmt   = AV_PIX_FMT_CUDA;
    c->width     = like->width;
    c->height    = like->height;
    c->time_base = (AVRational){1, 25};
    e->error     = avcodec_open2(c, NULL, NULL);
    return e;
}

void encode_frame(Encoder *e, const AVFrame *frame, int64_t pts)
{
    AVFrame *sent = !frame || e->error < 0 ? NULL : frame->hw_frames_ctx ? av_frame_clone(frame) : upload(frame);

    if (sent) {
        sent->pts      = pts;
        sent->duration = 1;
    }
    if (e->error >= 0)
        e->error = frame && !sent ? AVERROR(ENOMEM) : avcodec_send_frame(e->context, sent);
    av_frame_free(&sent);
    while (e->error >= 0) {
        const int ret = avcodec_receive_packet(e->context, e->packet);

        if (ret < 0) {
            e->error = ret == (frame ? AVERROR(EAGAIN) : AVERROR_EOF) ? 0 : ret;
            break;
        }
        if (!e->discard) {
            uint8_t *more = realloc(e->bytes, e->size + e->packet->size + 1);

            CHECK(e->bytes = more);
            memcpy(e->bytes + e->size, e->packet->data, e->packet->size);
            e->bytes[e->size + e->packet->size] = ';';
        }
        e->size += e->packet->size;
        e->count++;
        av_packet_unref(e->packet);
    }
}

Encoder *encode_clip(const char *options, AVFrame *const *clip)
{
    Encoder *e = open_encoder(options, *clip);

    for (int n = 0; !n || clip[n - 1]; n++)
        encode_frame(e, clip[n], n);
    CHECKF(e->error >= 0, "%s", av_err2str(e->error));
    return e;
}
