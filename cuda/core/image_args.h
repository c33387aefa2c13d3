/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A picture in device memory, as the host describes it to kernels.
 *
 * Every row starts on a multiple of CUDA_VECTOR bytes, so kernels move whole
 * vectors. The last vector of a row may end in padding, which they may
 * overwrite and whose contents never affect a result. The host copies the rare
 * input that is not laid out so.
 */

#ifndef AVFILTER_CUDA_CORE_IMAGE_ARGS_H
#define AVFILTER_CUDA_CORE_IMAGE_ARGS_H

#include <stdint.h>

#define CUDA_MAX_SIDE 16384
#define CUDA_VECTOR   16
#define CUDA_THREADS  256 ///< in a block, unless a kernel says otherwise

/// Kernels that work on whole pixels give each thread a run of this many.
#define CUDA_RUN         8
#define CUDA_RUN_COLUMNS (32 * CUDA_RUN)
#define CUDA_RUN_ROWS    (CUDA_THREADS / 32)

typedef struct CUDAPlane {
    uint8_t *data;
    int pitch;
    int width, height; ///< in this plane's pixels
    int step;          ///< bytes from one pixel to the next: 1, 2 or 4
} CUDAPlane;

enum CUDALayout {
    CUDA_PLANAR,      ///< one component a plane
    CUDA_SEMI_PLANAR, ///< luma, then interleaved U and V
    CUDA_PACKED,      ///< four bytes a pixel, alpha or padding last
};

typedef struct CUDAImage {
    CUDAPlane plane[4];
    int nb_planes;
    int format; ///< an AVPixelFormat, for the host
    int layout;
    int bytes;        ///< of a sample: 1, 2, or 4 for float
    int depth, shift; ///< a sample's bits, and the unused ones below them
    int log2_chroma_w, log2_chroma_h;
    int is_rgb, has_alpha;
    int blue_first; ///< packed as B, G, R
    /// Where the first chroma sample sits, in half luma samples from the first luma sample.
    int chroma_x, chroma_y;
} CUDAImage;

#endif /* AVFILTER_CUDA_CORE_IMAGE_ARGS_H */
