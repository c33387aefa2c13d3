/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Pixel layouts for kernels, from FFmpeg's descriptors.
 */

#ifndef AVFILTER_CUDA_CORE_IMAGE_H
#define AVFILTER_CUDA_CORE_IMAGE_H

#include "libavutil/frame.h"
#include "libavutil/pixfmt.h"

#include "core/device.h"

/// A picture in memory of the filter's own.
typedef struct CUDAScratch {
    CUDABuffer buffer;
    CUDAImage image;
} CUDAScratch;

/// Describes everything but the memory. Fails for a format that kernels cannot handle.
int ff_cuda_image_describe(CUDAImage *image, enum AVPixelFormat format, int width, int height);

/// Applies the crop fields of a CUDA or software frame to its pointers and size, and clears them.
int ff_cuda_frame_crop(AVFrame *frame);

/// Points a described image at a frame's memory, and takes its chroma siting.
void ff_cuda_image_attach(CUDAImage *image, const AVFrame *frame);

int ff_cuda_image_is_aligned(const CUDAImage *image);

/// Gives the scratch picture the shape of another, with undefined contents if that is new to it.
const CUDAImage *ff_cuda_scratch(CUDADevice *dev, CUDAScratch *scratch, const CUDAImage *like);

/// Makes the scratch picture a copy of another.
const CUDAImage *ff_cuda_scratch_copy(CUDADevice *dev, CUDAScratch *scratch, const CUDAImage *src);

/// The same for a picture in host memory.
const CUDAImage *ff_cuda_scratch_upload(CUDADevice *dev, CUDAScratch *scratch, const CUDAImage *src);

CUDAPlane ff_cuda_scratch_plane(CUDADevice *dev, CUDABuffer *buffer, int width, int height, int step);

void ff_cuda_image_copy(CUDADevice *dev, const CUDAImage *dst, const CUDAImage *src);

/**
 * The smallest view of whole chroma samples that covers the part of a rectangle
 * inside the image. It is not aligned.
 *
 * @return 0 if no part is inside
 */
int ff_cuda_image_crop(CUDAImage *view, const CUDAImage *image, int64_t x, int64_t y, int64_t width, int64_t height);

/**
 * The four bytes that repeat along a plane of a picture of one colour.
 *
 * @param value of each component, in the descriptor's order; the last is alpha or padding
 */
uint32_t ff_cuda_image_word(const CUDAImage *image, int plane, const int value[4]);

/// The same with every bit set in the components whose bit is in the mask.
uint32_t ff_cuda_image_word_mask(const CUDAImage *image, int plane, int components);

/// A grid with a layer for each plane, whose blocks cover this many vectors and rows.
CUDAGrid ff_cuda_vector_grid(const CUDAImage *image, int vectors, int rows);

/// The grid of a kernel that calls store_rgb<run>(): about this many blocks a multiprocessor.
CUDAGrid ff_cuda_store_grid(const CUDADevice *dev, const CUDAImage *image, int run, int blocks);

static inline int ff_cuda_is_chroma(const CUDAImage *image, int plane)
{
    return !image->is_rgb && (plane == 1 || plane == 2);
}

static inline int ff_cuda_log2_w(const CUDAImage *image, int plane)
{
    return ff_cuda_is_chroma(image, plane) ? image->log2_chroma_w : 0;
}

static inline int ff_cuda_log2_h(const CUDAImage *image, int plane)
{
    return ff_cuda_is_chroma(image, plane) ? image->log2_chroma_h : 0;
}

static inline int ff_cuda_vectors(const CUDAPlane *plane)
{
    return ff_cuda_blocks((int64_t)plane->width * plane->step, CUDA_VECTOR);
}

#endif /* AVFILTER_CUDA_CORE_IMAGE_H */
