/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The format of CUDA frames that best holds a picture.
 */

#include "libavutil/common.h"

#include "resample/formats.h"

/// What a format loses counts for more than what it wastes, and alpha for most.
static int distance(const CUDAImage *from, const CUDAImage *to, int depth)
{
    const int halvings = to->log2_chroma_w + to->log2_chroma_h - from->log2_chroma_w - from->log2_chroma_h;
    const int bits     = to->depth - depth;

    return (from->has_alpha && !to->has_alpha) * 4000 + (depth == 8 && bits) * 2000 + FFMAX(-bits, 0) * 100 +
           (halvings > 0) * 200 + (from->is_rgb != to->is_rgb) * 80 + abs(halvings) * 30 +
           (from->has_alpha != to->has_alpha) * 20 + abs(bits) * 2 + (from->layout != to->layout) * 2 +
           (from->blue_first != to->blue_first || !from->shift != !to->shift);
}

enum AVPixelFormat ff_cuda_nearest_format(CUDADevice *dev, const CUDAImage *image, int depth)
{
    AVHWFramesConstraints *constraints;
    enum AVPixelFormat best = AV_PIX_FMT_NONE;
    int least               = INT_MAX;

    depth = FFMIN(depth, image->depth);
    if (depth == 32) // CUDA frames have floats, but do not advertise them
        return image->format;
    if (!(constraints = av_hwdevice_get_hwframe_constraints(dev->ref, NULL))) {
        ff_cuda_fail(dev, AVERROR(ENOMEM));
        return image->format;
    }
    for (const enum AVPixelFormat *format = constraints->valid_sw_formats; *format != AV_PIX_FMT_NONE; format++) {
        CUDAImage other;

        if (ff_cuda_image_describe(&other, *format, 1, 1) >= 0 && distance(image, &other, depth) < least) {
            least = distance(image, &other, depth);
            best  = *format;
        }
    }
    av_hwframe_constraints_free(&constraints);
    return best;
}

int ff_cuda_nvenc_takes(enum AVPixelFormat format, int is_decoded)
{
    CUDAImage im;

    if (ff_cuda_image_describe(&im, format, 1, 1) < 0 || im.layout == CUDA_PACKED)
        return 1;
    if (im.has_alpha || im.is_rgb || im.depth + im.shift != 8 * im.bytes)
        return 0;
    if (im.log2_chroma_w != im.log2_chroma_h)
        return is_decoded && im.layout == CUDA_SEMI_PLANAR;
    return im.layout == (im.log2_chroma_w ? CUDA_SEMI_PLANAR : CUDA_PLANAR) || format == AV_PIX_FMT_YUV420P;
}
