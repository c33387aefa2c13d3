/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The pictures that wait for the GIF coder, on the device.
 */

#ifndef AVFILTER_CUDA_GIF_REEL_H
#define AVFILTER_CUDA_GIF_REEL_H

#include "core/image.h"
#include "gif/pacer.h"

typedef struct GIFReel {
    CUDADevice dev;  ///< on the frames' stream
    CUDAPlane shape; ///< of a picture
    int per_buffer;
    int64_t capacity; ///< the memory of a picture is used again after this many
    CUDABuffer **buffers;
    int nb_buffers;

    uint8_t matte[4]; ///< option; none if its alpha is 0
    GIFPacer pacer;
    GIFPicture *pictures; ///< those that have not been taken; a later frame may yet replace the last
    int count;
    unsigned allocated;
    int64_t nb_taken;
} GIFReel;

/// Adds the frame, if the GIF has time for it. The caller enters the context.
int ff_cuda_gif_reel_add(GIFReel *r, const CUDAImage *image, const AVFrame *frame, int64_t pts, int64_t duration);

/// Takes the first pictures off the list.
void ff_cuda_gif_reel_take(GIFReel *r, int count);

void ff_cuda_gif_reel_close(GIFReel *r);

#endif /* AVFILTER_CUDA_GIF_REEL_H */
