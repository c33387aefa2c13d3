/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The bytes of a GIF around its codes, as the GIF89a specification has them.
 */

#include <string.h>

#include "libavutil/common.h"
#include "libavutil/intreadwrite.h"

#include "gif/syntax.h"

#define HEADER_BYTES 13
#define IMAGE_BYTES  18 ///< a control block and a descriptor
#define SUB_BLOCK    255

enum Disposal { LEAVE_IN_PLACE = 1, RESTORE_BACKGROUND };

/// Writes bits, the lowest first, into sub-blocks that each start with their length.
typedef struct BlockWriter {
    uint8_t *at;
    size_t bytes_left;
    int left_in_block;
    uint64_t pending;
    int nb_pending;
} BlockWriter;

static void put_code_bits(BlockWriter *w, uint32_t value, int count)
{
    w->pending |= (uint64_t)value << w->nb_pending;
    for (w->nb_pending += count; w->nb_pending >= 8; w->nb_pending -= 8) {
        if (!w->left_in_block)
            *w->at++ = w->left_in_block = FFMIN(w->bytes_left, SUB_BLOCK);
        *w->at++ = w->pending;
        w->pending >>= 8;
        w->left_in_block--;
        w->bytes_left--;
    }
}

static void put_colours(uint8_t *at, const uint32_t *rgb, int count)
{
    for (int i = 0; i < count; i++)
        AV_WB24(at + 3 * i, rgb[i]);
}

int ff_cuda_gif_add_header(AVBufferRef *first, int width, int height, const uint32_t *rgb, int depth)
{
    const int size     = HEADER_BYTES + (depth ? 3 << depth : 0);
    AVBufferRef *whole = av_buffer_allocz(size + first->size);

    if (!whole)
        return AVERROR(ENOMEM);
    memcpy(whole->data, "GIF89a", sizeof("GIF89a"));
    AV_WL16(whole->data + 6, width);
    AV_WL16(whole->data + 8, height);
    whole->data[10] = depth ? 0xf0 | (depth - 1) : 0x70; // 8 bits a primary
    put_colours(whole->data + HEADER_BYTES, rgb, (size - HEADER_BYTES) / 3);
    memcpy(whole->data + size, first->data, first->size);
    FFSWAP(AVBufferRef, *first, *whole);
    av_buffer_unref(&whole);
    return 0;
}

static int palette_bytes(const GIFLayout *image)
{
    return image->count ? 3 << image->depth : 0;
}

static uint8_t *put_image_header(uint8_t *at, const GIFLayout *image)
{
    const int left = ~image->box.not_x1, top = ~image->box.not_y1;

    AV_WB32(at, 0x21f90400);
    at[3] = (image->disposes ? RESTORE_BACKGROUND : LEAVE_IN_PLACE) << 2 | (image->transparent >= 0);
    at[6] = FFMAX(image->transparent, 0);
    at[8] = ',';
    AV_WL16(at + 9, left);
    AV_WL16(at + 11, top);
    AV_WL16(at + 13, image->box.x2 + 1 - left);
    AV_WL16(at + 15, image->box.y2 + 1 - top);
    at[17] = image->count ? 0x80 | (image->depth - 1) : 0;
    at += IMAGE_BYTES;
    put_colours(at, image->rgb, image->count);
    at += palette_bytes(image);
    *at = image->depth;
    return at + 1;
}

AVBufferRef *ff_cuda_gif_write_image(const GIFLayout *image, const GIFStrip *strips, int nb_strips,
                                     const uint32_t *words)
{
    uint64_t bits = image->depth + 1;
    BlockWriter w = {0};
    AVBufferRef *buffer;

    for (int i = 0; i < nb_strips; i++)
        bits += strips[i].bits;
    w.bytes_left = (bits + 7) / 8;
    buffer       = av_buffer_allocz(IMAGE_BYTES + palette_bytes(image) + 1 + w.bytes_left +
                                    (w.bytes_left + SUB_BLOCK - 1) / SUB_BLOCK + 1);
    if (!buffer)
        return NULL;
    w.at = put_image_header(buffer->data, image);
    put_code_bits(&w, 1 << image->depth, image->depth + 1);
    for (int i = 0; i < nb_strips; i++)
        for (uint32_t done = 0; done < strips[i].bits; done += 32)
            put_code_bits(&w, words[strips[i].first_word + done / 32], FFMIN(strips[i].bits - done, 32));
    put_code_bits(&w, 0, 7);
    return buffer;
}
