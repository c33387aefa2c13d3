/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Dithers each component to fewer bits.
 */

#include "libavutil/common.h"
#include "libavutil/mem.h"
#include "libavutil/pixdesc.h"

#include "colour/threshold_map.h"
#include "dither/depth.h"
#include "dither/depth_args.h"

CUDA_KERNEL(depth_narrow);
CUDA_KERNEL(depth_levels_8);
CUDA_KERNEL(depth_levels_16);

enum Scale { LUMA, CHROMA, ALPHA };

static int same_layout(const CUDAImage *a, const CUDAImage *b)
{
    return a->layout == b->layout && a->nb_planes == b->nb_planes && a->is_rgb == b->is_rgb &&
           a->has_alpha == b->has_alpha && a->log2_chroma_w == b->log2_chroma_w &&
           a->log2_chroma_h == b->log2_chroma_h && a->blue_first == b->blue_first;
}

enum AVPixelFormat ff_cuda_depth_format(const CUDAImage *in, int bits)
{
    static const enum AVPixelFormat narrow[] = {
        AV_PIX_FMT_NV12,    AV_PIX_FMT_NV16, AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV422P,
        AV_PIX_FMT_YUV444P, AV_PIX_FMT_P010, AV_PIX_FMT_P210,
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(narrow); i++) {
        CUDAImage out;

        ff_cuda_image_describe(&out, narrow[i], 1, 1);
        if (same_layout(in, &out) && out.depth >= bits && out.depth < in->depth)
            return narrow[i];
    }
    return in->format;
}

int ff_cuda_depth_check(void *log, const CUDAImage *in, enum AVPixelFormat format, int bits)
{
    CUDAImage out;

    bits = FFMIN(bits, in->depth);
    if (ff_cuda_image_describe(&out, format, 1, 1) >= 0 && same_layout(in, &out) && out.depth >= bits &&
        out.depth <= in->depth)
        return 0;
    av_log(log, AV_LOG_ERROR,
           "With depth, format must have the layout of %s and from %d to %d bits; %s does not. Leave format out.\n",
           av_get_pix_fmt_name(in->format), bits, in->depth, av_get_pix_fmt_name(format));
    return AVERROR(EINVAL);
}

static void upload_map(CUDADevice *dev, CUDADepth *d)
{
    const int strength = d->settings.mode == DITHER_NONE ? 0 : lrintf(FFMIN(d->settings.strength, 1) * DITHER_UNIT);
    int16_t ranks[THRESHOLD_MAP_SIZE];
    uint16_t thresholds[THRESHOLD_MAP_SIZE];
    const int levels =
        ff_cuda_threshold_map(ranks, d->settings.mode == DITHER_BLUE_NOISE ? MAP_BLUE_NOISE : MAP_BAYER8);

    for (int i = 0; i < THRESHOLD_MAP_SIZE; i++)
        thresholds[i] = 32768 + ((2 * ranks[i] + 1) * (32768 / levels) - 32768) * strength / DITHER_UNIT;
    ff_cuda_upload(dev, &d->map, thresholds, sizeof(thresholds));
}

/// One bit of chroma has three levels: with two, it would lose neutral or one side of it.
static int count_levels(int bits, enum Scale scale)
{
    return scale == CHROMA && bits == 1 ? 3 : 1 << bits;
}

/// Level i in a format of more bits. The levels include black, white and neutral, and span the range of chroma.
static int level(int i, int bits, int depth, enum Scale scale, int full)
{
    const int unit = 1 << (depth - 8), top = (1 << bits) - 1, middle = 1 << (bits - 1);
    const int span = full ? 256 * unit - 1 : (scale == CHROMA ? 224 : 219) * unit;

    if (!full && bits >= 8)
        return i << (depth - bits);
    if (scale != CHROMA)
        return (full ? 0 : 16 * unit) + ROUNDED_DIV((int64_t)i * span, top);
    // Neutral takes a level from the upper side, whose last step makes up for it.
    if (bits < 8 && i == count_levels(bits, scale) - 1)
        return 128 * unit + span / 2;
    return FFMAX(128 * unit + ROUNDED_DIV((int64_t)(i - middle) * span, bits <= 2 ? top + 1 : top), 0);
}

/// For each code, the level at or below it and the next one; beyond the ends, the end twice.
static void upload_levels(CUDADevice *dev, CUDABuffer *buffer, int bits, int depth, enum Scale scale, int full)
{
    const int count = count_levels(bits, scale);
    uint32_t *table = av_malloc_array(1 << depth, sizeof(*table));

    if (!table) {
        ff_cuda_fail(dev, AVERROR(ENOMEM));
        return;
    }
    for (int code = 0, next = 0; code < 1 << depth; code++) {
        while (next < count && level(next, bits, depth, scale, full) <= code)
            next++;
        table[code] = (uint32_t)level(FFMIN(next, count - 1), bits, depth, scale, full) << 16 |
                      level(FFMAX(next - 1, 0), bits, depth, scale, full);
    }
    ff_cuda_upload(dev, buffer, table, sizeof(*table) << depth);
    av_free(table);
}

/// Chris Wellons's lowbias32 hash.
static uint32_t scramble(uint32_t v)
{
    v = (v ^ v >> 16) * 0x7feb352d;
    v = (v ^ v >> 15) * 0x846ca68b;
    return v ^ v >> 16;
}

static DepthJob make_job(const CUDAImage *dst, const CUDAImage *src, int plane, int full)
{
    const double factor =
        full ? (ldexp(1, dst->depth) - 1) / (ldexp(1, src->depth) - 1) : ldexp(1, dst->depth - src->depth);
    DepthJob job = {src->plane[plane], dst->plane[plane], llrint(ldexp(factor, 32))};

    if (ff_cuda_is_chroma(src, plane))
        job.offset = lrint(ldexp(1, dst->depth + 15) - ldexp(factor, src->depth + 15));
    return job;
}

void ff_cuda_depth_reduce(CUDADevice *dev, CUDADepth *d, const DitherSettings *settings, const CUDAImage *dst,
                          const CUDAImage *src, int full_range, int64_t time)
{
    const int bits = FFMIN(d->bits, src->depth), key = (dst->depth << 1 | full_range) << 5 | bits;
    const int has_levels = bits < dst->depth || dst->depth == src->depth;
    const uint32_t jump  = d->temporal ? scramble(time) : 0;
    DepthArgs args       = {
              .map_x     = jump * CUDA_RUN % THRESHOLD_MAP_SIDE,
              .map_y     = (jump >> 8) % THRESHOLD_MAP_SIDE,
              .src_shift = src->shift,
              .dst_bytes = dst->bytes,
              .dst_shift = dst->shift,
              .dst_max   = (1 << dst->depth) - 1,
    };
    CUDAGrid grid = ff_cuda_vector_grid(src, CUDA_RUN_COLUMNS * src->bytes / CUDA_VECTOR, CUDA_RUN_ROWS * DEPTH_ROWS);

    if (bits == src->depth && dst->format == src->format) {
        ff_cuda_image_copy(dev, dst, src);
        return;
    }
    if (!d->map.data || !ff_cuda_same_settings(settings, &d->settings)) {
        d->settings = *settings;
        upload_map(dev, d);
    }
    args.thresholds = d->map.data;
    if (has_levels && key != d->levels_key) {
        d->levels_key = key;
        for (enum Scale scale = LUMA; scale <= ALPHA; scale++)
            upload_levels(dev, &d->levels[scale], bits, dst->depth, scale, full_range || scale == ALPHA);
    }
    for (int i = 0; i < src->nb_planes; i++) {
        args.job[i]        = make_job(dst, src, i, full_range || i == 3);
        args.job[i].levels = d->levels[i == 3 ? ALPHA : ff_cuda_is_chroma(src, i) ? CHROMA : LUMA].data;
    }
    ff_cuda_launch(dev,
                   !has_levels       ? &depth_narrow
                   : src->bytes == 1 ? &depth_levels_8
                                     : &depth_levels_16,
                   grid, &args);
}
