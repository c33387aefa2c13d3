/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Turns batches of pictures into the images of a GIF, on a stream of its own.
 */

#ifndef AVFILTER_CUDA_GIF_CODER_H
#define AVFILTER_CUDA_GIF_CODER_H

#include "libavutil/fifo.h"

#include "core/device.h"
#include "gif/gif_args.h"
#include "gif/pacer.h"

/// A delay has 16 bits. So no picture may last longer than this, and an image is written at least so often.
#define GIF_LONGEST_PAUSE 30000

/// The bytes that show a picture, and any after it that look the same.
typedef struct GIFChunk {
    AVBufferRef *bytes;
    int64_t pts;
} GIFChunk;

typedef struct GIFBatch {
    int count, is_first;
    int64_t pts[GIF_MAX_BATCH];
} GIFBatch;

typedef struct GIFCoder {
    CUDADevice dev;
    AVRational time_base;
    int batch; ///< the most pictures at once
    GIFArgs args;
    CUDABuffer pixels, planes, bins, codes, packed, results;
    size_t results_size;
    uint8_t *host_results;
    uint32_t *host_words;
    unsigned host_words_size;

    int64_t nb_submitted, last_required;
    GIFBatch running, done; ///< on the device; on the host, but not yet written
} GIFCoder;

/// From quality 100 to 1. Less than the least would hardly help a picture of 255 colours; at that, frames with few
/// enough colours are exact.
int ff_cuda_gif_lambda(int quality);

/// Pictures have args.pitch. The coder enters its context by itself.
int ff_cuda_gif_coder_open(GIFCoder *c, void *log, AVBufferRef *device, int width, int height, AVRational time_base);
void ff_cuda_gif_coder_close(GIFCoder *c);

/// Begins a GIF.
void ff_cuda_gif_start(GIFCoder *c, int lambda);

/**
 * Starts work on the first pictures, up to a batch. The others are looked ahead at, so
 * GIF_LOOK_AHEAD of them must follow unless the clip ends. All must stay until they are waited for.
 *
 * @return how many it took
 */
int ff_cuda_gif_submit(GIFCoder *c, const GIFPicture *pictures, int count);

/// Waits for what was submitted, if anything. The next batch can then run while this one is written.
int ff_cuda_gif_wait(GIFCoder *c);

/// Adds the GIFChunks of what was waited for to the queue.
int ff_cuda_gif_write(GIFCoder *c, AVFifo *chunks);

/// Both of those.
int ff_cuda_gif_collect(GIFCoder *c, AVFifo *chunks);

AVFifo *ff_cuda_gif_new_chunks(void);
int64_t ff_cuda_gif_file_size(const AVFifo *chunks);
void ff_cuda_gif_free_chunks(AVFifo **chunks);

#endif /* AVFILTER_CUDA_GIF_CODER_H */
