/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * YUV matrices and ranges for kernels, and the tags that go with them.
 */

#ifndef AVFILTER_CUDA_COLOUR_YUV_H
#define AVFILTER_CUDA_COLOUR_YUV_H

#include "libavutil/frame.h"

#include "core/image_args.h"
#include "core/yuv_args.h"

/// Frames with this key hold CIE Lab; its value is d50 or d65.
#define CUDA_LAB_KEY "lavfi.lab.white"

/// The code of black or of neutral chroma, and the codes from black to white or across all chroma.
typedef struct CUDACodeRange {
    int zero, span;
} CUDACodeRange;

CUDACodeRange ff_cuda_code_range(const CUDAImage *image, const AVFrame *frame, int component);

/// Fails, with a message, if the frame holds Lab.
int ff_cuda_refuse_lab(void *log, const AVFrame *frame);

/// How to read a frame as RGB. Untagged YUV is BT.601, limited. Refuses Lab frames and unknown matrices.
int ff_cuda_yuv_to_rgb(void *log, CUDAYUVToRGB *to_rgb, const CUDAImage *image, const AVFrame *frame);

/// How to write RGB to a frame, by its tags; those of an RGB frame are not read.
int ff_cuda_rgb_to_yuv(void *log, CUDARGBToYUV *to_yuv, const CUDAImage *image, const AVFrame *frame);

/// The samples that show an 8-bit RGB colour in a frame.
int ff_cuda_colour_samples(void *log, int samples[3], const uint8_t rgb[3], const CUDAImage *image,
                           const AVFrame *frame);

/// Tags a frame as the kernels' RGB storer leaves it. matrix and range are for YUV.
void ff_cuda_tag_stored(AVFrame *frame, const CUDAImage *image, enum AVColorSpace matrix, enum AVColorRange range);

/// The matrix that the standards pair with these primaries.
enum AVColorSpace ff_cuda_usual_matrix(enum AVColorPrimaries primaries);

/// Removes the side data, of a frame or a link, that a change of curve or primaries makes wrong.
void ff_cuda_forget_colour(AVFrameSideData ***list, int *count);

#endif /* AVFILTER_CUDA_COLOUR_YUV_H */
