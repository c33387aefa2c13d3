/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The bytes of a GIF around its codes.
 */

#ifndef AVFILTER_CUDA_GIF_SYNTAX_H
#define AVFILTER_CUDA_GIF_SYNTAX_H

#include "libavutil/buffer.h"

#include "gif/gif_args.h"

/// What the muxer adds to the packets: the loop count and the trailer.
#define GIF_MUXER_BYTES 20

typedef struct GIFLayout {
    CUDABox box;
    int disposes, depth;
    int transparent; ///< the index, or -1
    int count;       ///< of its own colours, in a palette for all of its depth; 0 if it takes the global one
    const uint32_t *rgb;
} GIFLayout;

/**
 * An image with its control block and palette. The muxer fills in the delay.
 *
 * @param words where the strips' codes are
 */
AVBufferRef *ff_cuda_gif_write_image(const GIFLayout *image, const GIFStrip *strips, int nb_strips,
                                     const uint32_t *words);

/// Puts the file's header before its first image, in the same reference. @param depth of the global palette; 0 for none
int ff_cuda_gif_add_header(AVBufferRef *first, int width, int height, const uint32_t *rgb, int depth);

#endif /* AVFILTER_CUDA_GIF_SYNTAX_H */
