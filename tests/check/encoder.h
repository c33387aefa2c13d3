/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Drives gif_cuda through libavcodec's API. Encoders live until release().
 */

#ifndef TESTS_CHECK_ENCODER_H
#define TESTS_CHECK_ENCODER_H

#include "libavcodec/avcodec.h"

#include "upload.h"

typedef struct Encoder {
    AVCodecContext *context;
    AVPacket *packet;
    int error; ///< the first
    int discard;
    uint8_t *bytes; ///< the packets, joined; there is room for a trailer
    size_t size;
    int count;
} Encoder;

/// For frames like this one, whose times are in 1/25 s.
Encoder *open_encoder(const char *options, const AVFrame *like);

/// Uploads a picture unless it is a CUDA frame, and collects what comes out. NULL ends the clip.
void encode_frame(Encoder *e, const AVFrame *frame, int64_t pts);

/// Encodes a clip, which ends with NULL. That must succeed.
Encoder *encode_clip(const char *options, AVFrame *const *clip);

#endif /* TESTS_CHECK_ENCODER_H */
