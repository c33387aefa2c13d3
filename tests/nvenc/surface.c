/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The layouts of NV_ENC_BUFFER_FORMAT, in which one pointer and one pitch describe all planes.
 */

#include "nvenc.h"

static int is_rgb(NV_ENC_BUFFER_FORMAT format)
{
    return format == NV_ENC_BUFFER_FORMAT_ARGB || format == NV_ENC_BUFFER_FORMAT_ABGR;
}

static int is_444(NV_ENC_BUFFER_FORMAT format)
{
    return format == NV_ENC_BUFFER_FORMAT_YUV444 || format == NV_ENC_BUFFER_FORMAT_YUV444_10BIT;
}

static int is_deep(NV_ENC_BUFFER_FORMAT format)
{
    return format == NV_ENC_BUFFER_FORMAT_YUV420_10BIT || format == NV_ENC_BUFFER_FORMAT_YUV444_10BIT;
}

size_t surface_size(const Surface *s, const Sequence *sequence)
{
    const NV_ENC_BUFFER_FORMAT f = s->format;

    DEMAND(is_rgb(f) || is_444(f) || is_deep(f) || f == NV_ENC_BUFFER_FORMAT_NV12 || f == NV_ENC_BUFFER_FORMAT_YV12,
           "buffer format %#x is not implemented", f);
    DEMAND(s->width >= sequence->width && s->height >= sequence->height, "a surface of %zux%zu is too small for %dx%d",
           s->width, s->height, sequence->width, sequence->height);
    DEMAND(s->pitch % 4 == 0 && s->pitch >= s->width * (is_rgb(f) ? 4 : 1 + is_deep(f)),
           "a pitch of %zu does not suit a width of %zu", s->pitch, s->width);
    DEMAND(is_rgb(f) || (is_444(f) != sequence->subsampled && is_deep(f) == (sequence->depth > 8)),
           "buffer format %#x is not the stream's", f);
    return s->pitch * (is_rgb(f) ? s->height : is_444(f) ? 3 * s->height : s->height + (s->height + 1) / 2);
}

/// NVENC turns RGB into limited-range BT.601, whatever the tags say.
static int from_rgb(const Surface *s, int plane, int x, int y, int side)
{
    const int red = s->format == NV_ENC_BUFFER_FORMAT_ARGB ? 2 : 0;
    double rgb[3] = {0}, luma;

    for (int i = 0; i < side * side; i++) {
        const uint8_t *pixel = s->data + (y * side + i / side) * s->pitch + (size_t)4 * (x * side + i % side);

        for (int c = 0; c < 3; c++)
            rgb[c] += pixel[red ? 2 - c : c] / (255.0 * side * side);
    }
    luma = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
    return (int)(plane == 0 ? 16.5 + 219 * luma
                            : 128.5 + 224 * (plane == 1 ? (rgb[2] - luma) / 1.772 : (rgb[0] - luma) / 1.402));
}

int surface_sample(const Surface *s, const Sequence *sequence, int plane, int x, int y)
{
    const int shift = plane && sequence->subsampled, deep = is_deep(s->format);
    const int width = sequence->width >> shift, height = sequence->height >> shift;
    const uint8_t *row;

    x = x < width ? x : width - 1;
    y = y < height ? y : height - 1;
    if (is_rgb(s->format))
        return from_rgb(s, plane, x, y, 1 + shift) << (sequence->depth - 8);
    if (!shift) {
        row = s->data + (plane * s->height + y) * s->pitch;
    } else if (s->format == NV_ENC_BUFFER_FORMAT_YV12) { // Cr comes first
        row = s->data + s->height * s->pitch + ((2 - plane) * ((s->height + 1) / 2) + y) * (s->pitch / 2);
    } else {
        row = s->data + (s->height + y) * s->pitch;
        x   = 2 * x + plane - 1;
    }
    return deep ? ((const uint16_t *)row)[x] >> 6 : row[x];
}
