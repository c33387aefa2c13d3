/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The exact form of a clip of flat graphics, which is often smaller than any that has losses.
 *
 * It is made on the host, beside the GPU's, for as long as no frame brings more than 256 colours. Filmed video is ruled
 * out by its first frame.
 */

#ifndef AVFILTER_CUDA_GIF_EXACT_H
#define AVFILTER_CUDA_GIF_EXACT_H

#include "gif/coder.h"

typedef struct GIFColours {
    uint32_t rgb[256];
    int count;
    uint16_t slots[1024]; ///< a hash table of indices + 1
} GIFColours;

typedef struct GIFExact {
    AVFifo *chunks; ///< NULL once the clip is ruled out
    int64_t size;   ///< of the file

    int width, height;
    AVRational time_base;
    int64_t nb_pictures, pts, last_written;
    uint32_t *pictures[2]; ///< ARGB, with 0 for transparent: the one that waits to be written, and the next
    uint32_t *canvas;
    CUDABox disposed;
    GIFColours global;
    int global_depth;
    struct ExactWork *work;
} GIFExact;

int ff_cuda_gif_exact_open(GIFExact *e, int width, int height, AVRational time_base);

/// Also rules the clip out.
void ff_cuda_gif_exact_close(GIFExact *e);

/// @param shape of the pictures. The caller enters the context.
int ff_cuda_gif_exact_add(GIFExact *e, CUDADevice *dev, CUDAPlane shape, const GIFPicture *pictures, int count);

int ff_cuda_gif_exact_finish(GIFExact *e);

#endif /* AVFILTER_CUDA_GIF_EXACT_H */
