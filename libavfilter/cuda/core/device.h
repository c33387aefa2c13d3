/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * One filter's or encoder's use of a CUDA device: its context, kernels, memory and stream.
 *
 * Errors are sticky, as they are in a stream. The first failure is logged and
 * kept, and every later call does nothing. So callers queue their work without
 * checks, and look at the error only where the host depends on a result:
 * ff_cuda_download() and ff_cuda_leave() return it.
 */

#ifndef AVFILTER_CUDA_CORE_DEVICE_H
#define AVFILTER_CUDA_CORE_DEVICE_H

#include "libavutil/buffer.h"
#include "libavutil/hwcontext.h"
#include "libavutil/hwcontext_cuda_internal.h"
#include "libavutil/macros.h"

#include "core/image_args.h"

typedef struct CUDAKernel {
    const unsigned char *ptx;
    const char *name;
} CUDAKernel;

#define CUDA_KERNEL_PTX(name) extern const unsigned char ff_cuda_##name##_ptx_data[]
// clang-format off
#define CUDA_KERNEL_OF(name)  {ff_cuda_##name##_ptx_data, #name}
// clang-format on

/// Declares a KERNEL() of the .cu files, under its own name. Each is embedded as a module by itself.
#define CUDA_KERNEL(name)  \
    CUDA_KERNEL_PTX(name); \
    static const CUDAKernel name = CUDA_KERNEL_OF(name)

/// A launch. Sizes left at 0 are 1, and threads is CUDA_THREADS.
typedef struct CUDAGrid {
    int x, y, z;
    int threads;
    int shared; ///< bytes
} CUDAGrid;

/// Device memory that is freed with the device. It starts as all zeros, and must not move or be cleared.
typedef struct CUDABuffer {
    void *data;
    size_t size;
    struct CUDABuffer *next;
} CUDABuffer;

typedef struct CUDADevice {
    void *log;
    AVBufferRef *ref;
    AVCUDADeviceContext *hwctx;
    CudaFunctions *cu;
    CUstream stream;
    CUstream aside; ///< the branch's; or while that is being queued, the main one
    CUevent event;
    int is_branched; ///< until the join
    int nb_multiprocessors, l2_size;
    int shared_size;    ///< of a multiprocessor
    int shared_reserve; ///< that the driver takes of it for each block
    int has_slow_doubles;
    int error;
    int entered;

    CUDABuffer *buffers;
    struct CUDAModule *loaded;
    int nb_loaded;
} CUDADevice;

int ff_cuda_device_open(CUDADevice *dev, void *log, AVBufferRef *device_ref);

/// Whether frames of another device reference can be used here.
int ff_cuda_device_is(const CUDADevice *dev, const AVHWDeviceContext *other);

/// Safe on a zeroed device, and after any failure.
void ff_cuda_device_close(CUDADevice *dev);

/// The calls below these two need the context to be entered.
void ff_cuda_enter(CUDADevice *dev);

/// @return ret if that is an error, else the device's
int ff_cuda_leave(CUDADevice *dev, int ret);

/// From now on, work runs beside that of the frames' stream. The caller orders the two by ff_cuda_wait().
void ff_cuda_own_stream(CUDADevice *dev);

/**
 * Work between these two runs after what came before, but beside what follows, until the next branch or a join.
 * All filters and decoders of a process share the frames' stream, where each call takes its turn with theirs.
 */
void ff_cuda_branch(CUDADevice *dev);
void ff_cuda_end_branch(CUDADevice *dev);

/// What follows runs after the last branch. Until then, nobody else may use the memory that it does.
void ff_cuda_join(CUDADevice *dev);

/// Waits for the work queued so far.
int ff_cuda_wait(CUDADevice *dev);

/// Records an error that the caller has logged, or that needs no words.
void ff_cuda_fail(CUDADevice *dev, int error);

/// The buffer's memory, grown to at least size bytes; growing loses the contents. NULL on failure.
void *ff_cuda_reserve(CUDADevice *dev, CUDABuffer *buffer, size_t size);

/// Copies host data, which the caller may free at once, into the buffer and returns its memory.
void *ff_cuda_upload(CUDADevice *dev, CUDABuffer *buffer, const void *src, size_t size);

/// The same for a table that is made, by fill(), only the first time.
void *ff_cuda_table(CUDADevice *dev, CUDABuffer *buffer, size_t size, void (*fill)(void *table));

/// Waits for the work queued so far, and copies its result.
int ff_cuda_download(CUDADevice *dev, void *dst, const void *src, size_t size);
int ff_cuda_download_plane(CUDADevice *dev, uint8_t *dst, int dst_pitch, const CUDAPlane *src);

/// Copies a plane in host memory, which the caller may free at once.
void ff_cuda_upload_plane(CUDADevice *dev, const CUDAPlane *dst, const CUDAPlane *src);

void ff_cuda_clear(CUDADevice *dev, void *dst, size_t size);

/// Copies src to the top left of dst. Neither needs to be aligned.
void ff_cuda_copy_plane(CUDADevice *dev, const CUDAPlane *dst, const CUDAPlane *src);

/// Kernels are loaded when first needed, so the driver compiles only those.
void ff_cuda_launch(CUDADevice *dev, const CUDAKernel *kernel, CUDAGrid grid, const void *args);

static inline int ff_cuda_blocks(int64_t items, int per_block)
{
    return (items + per_block - 1) / per_block;
}

/// How many items of a long job one launch takes, so that it stays far from a display's watchdog on the smallest card.
static inline int ff_cuda_at_once(const CUDADevice *dev, int for_a_multiprocessor, int all)
{
    return FFMIN((int64_t)FFMAX(for_a_multiprocessor, 1) * dev->nb_multiprocessors, all);
}

/// A thread for each run of pixels.
static inline CUDAGrid ff_cuda_run_grid(int width, int height)
{
    return (CUDAGrid){.x = ff_cuda_blocks(width, CUDA_RUN_COLUMNS), .y = ff_cuda_blocks(height, CUDA_RUN_ROWS)};
}

/// The same for kernels that walk down their columns: about this many blocks a multiprocessor.
CUDAGrid ff_cuda_walk_grid(const CUDADevice *dev, int width, int height, int blocks);

#endif /* AVFILTER_CUDA_CORE_DEVICE_H */
