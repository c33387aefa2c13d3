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

/**
 * An image with its control block and palette. The muxer fills in the delay.
 *
 * @param is_first whether the file's header comes before it
 * @param words    where the strips' codes are
 */
AVBufferRef *ff_cuda_gif_write_image(const GIFArgs *a, int is_first, const GIFImage *image, const GIFStrip *strips,
                                     const uint32_t *words);

#endif /* AVFILTER_CUDA_GIF_SYNTAX_H */
