/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * One filter's or encoder's use of a CUDA device.
 */

#include "libavutil/common.h"
#include "libavutil/cuda_check.h"
#include "libavutil/hwcontext.h"
#include "libavutil/mem.h"

#include "core/device.h"

#define CHECK_CU(call) FF_CUDA_CHECK_DL(dev->log, dev->cu, dev->cu->call)

/// Makes a driver call unless one has failed before.
#define TRY(call) (dev->error = dev->error < 0 ? dev->error : CHECK_CU(call))

// FFmpeg's CUDA headers leave these out.
#define ATTRIBUTE_L2_CACHE_SIZE   38
#define ATTRIBUTE_SHARED_MEMORY   81
#define ATTRIBUTE_DOUBLE_RATIO    87
#define ATTRIBUTE_RESERVED_SHARED 111

typedef struct CUDAModule {
    const unsigned char *ptx;
    CUmodule module;
    CUfunction function;
} CUDAModule;

static int attribute(CUDADevice *dev, int which)
{
    int value = 0;

    TRY(cuDeviceGetAttribute(&value, which, dev->hwctx->internal->cuda_device));
    return value;
}

int ff_cuda_device_open(CUDADevice *dev, void *log, AVBufferRef *device_ref)
{
    dev->ref = av_buffer_ref(device_ref);
    if (!dev->ref)
        return AVERROR(ENOMEM);
    dev->log                = log;
    dev->hwctx              = ((AVHWDeviceContext *)dev->ref->data)->hwctx;
    dev->cu                 = dev->hwctx->internal->cuda_dl;
    dev->stream             = dev->hwctx->stream;
    dev->nb_multiprocessors = attribute(dev, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    dev->l2_size            = attribute(dev, ATTRIBUTE_L2_CACHE_SIZE);
    dev->shared_size        = attribute(dev, ATTRIBUTE_SHARED_MEMORY);
    dev->shared_reserve     = attribute(dev, ATTRIBUTE_RESERVED_SHARED);
    dev->has_slow_doubles   = attribute(dev, ATTRIBUTE_DOUBLE_RATIO) > 4;
    return dev->error;
}

int ff_cuda_device_is(const CUDADevice *dev, const AVHWDeviceContext *other)
{
    const AVCUDADeviceContext *hwctx = other->hwctx;

    return hwctx->cuda_ctx == dev->hwctx->cuda_ctx && hwctx->stream == dev->stream;
}

void ff_cuda_device_close(CUDADevice *dev)
{
    if (!dev->ref)
        return;
    dev->error = 0;
    ff_cuda_enter(dev);
    // Kernels that use these modules may still be queued.
    CHECK_CU(cuStreamSynchronize(dev->stream));
    if (dev->aside) {
        CHECK_CU(cuStreamSynchronize(dev->aside));
        CHECK_CU(cuStreamDestroy(dev->aside));
    }
    if (dev->event)
        CHECK_CU(cuEventDestroy(dev->event));
    if (dev->stream != dev->hwctx->stream)
        CHECK_CU(cuStreamDestroy(dev->stream));
    for (const CUDABuffer *buffer = dev->buffers; buffer; buffer = buffer->next)
        if (buffer->data)
            CHECK_CU(cuMemFree((CUdeviceptr)buffer->data));
    for (int i = 0; i < dev->nb_loaded; i++)
        CHECK_CU(cuModuleUnload(dev->loaded[i].module));
    ff_cuda_leave(dev, 0);
    av_freep(&dev->loaded);
    av_buffer_unref(&dev->ref);
}

void ff_cuda_enter(CUDADevice *dev)
{
    dev->entered = TRY(cuCtxPushCurrent(dev->hwctx->cuda_ctx)) >= 0;
}

int ff_cuda_leave(CUDADevice *dev, int ret)
{
    CUcontext popped;

    if (dev->entered)
        ff_cuda_fail(dev, CHECK_CU(cuCtxPopCurrent(&popped)));
    dev->entered = 0;
    return ret < 0 ? ret : dev->error;
}

void ff_cuda_own_stream(CUDADevice *dev)
{
    CUstream stream = NULL;

    if (TRY(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING)) >= 0)
        dev->stream = stream;
}

void ff_cuda_branch(CUDADevice *dev)
{
    if (!dev->aside) {
        TRY(cuStreamCreate(&dev->aside, CU_STREAM_NON_BLOCKING));
        TRY(cuEventCreate(&dev->event, CU_EVENT_DISABLE_TIMING));
    }
    ff_cuda_join(dev);
    dev->is_branched = 1;
    FFSWAP(CUstream, dev->stream, dev->aside);
    TRY(cuEventRecord(dev->event, dev->aside));
    TRY(cuStreamWaitEvent(dev->stream, dev->event, 0));
}

void ff_cuda_end_branch(CUDADevice *dev)
{
    TRY(cuEventRecord(dev->event, dev->stream));
    FFSWAP(CUstream, dev->stream, dev->aside);
}

void ff_cuda_join(CUDADevice *dev)
{
    if (dev->is_branched)
        TRY(cuStreamWaitEvent(dev->stream, dev->event, 0));
    dev->is_branched = 0;
}

int ff_cuda_wait(CUDADevice *dev)
{
    return TRY(cuStreamSynchronize(dev->stream));
}

void ff_cuda_fail(CUDADevice *dev, int error)
{
    if (dev->error >= 0)
        dev->error = error;
}

void *ff_cuda_reserve(CUDADevice *dev, CUDABuffer *buffer, size_t size)
{
    CUdeviceptr data = 0;

    if (size <= buffer->size || dev->error < 0)
        return buffer->data;
    if (buffer->size) {
        TRY(cuMemFree((CUdeviceptr)buffer->data));
    } else {
        buffer->next = dev->buffers;
        dev->buffers = buffer;
    }
    if (TRY(cuMemAlloc(&data, size)) < 0)
        av_log(dev->log, AV_LOG_ERROR, "Cannot get %zu more bytes of GPU memory; run fewer jobs on this GPU.\n", size);
    buffer->size        = size;
    return buffer->data = (void *)(uintptr_t)data;
}

void *ff_cuda_upload(CUDADevice *dev, CUDABuffer *buffer, const void *src, size_t size)
{
    void *dst = ff_cuda_reserve(dev, buffer, size);

    // The driver stages pageable memory before this returns.
    TRY(cuMemcpyHtoDAsync((CUdeviceptr)dst, src, size, dev->stream));
    return dst;
}

void *ff_cuda_table(CUDADevice *dev, CUDABuffer *buffer, size_t size, void (*fill)(void *table))
{
    if (!buffer->data) {
        void *table = av_mallocz(size);

        if (table)
            fill(table);
        else
            ff_cuda_fail(dev, AVERROR(ENOMEM));
        ff_cuda_upload(dev, buffer, table, size);
        av_free(table);
    }
    return buffer->data;
}

int ff_cuda_download(CUDADevice *dev, void *dst, const void *src, size_t size)
{
    if (dev->is_branched)
        ff_cuda_wait(dev); // the copy would hold the driver's lock while it waits
    TRY(cuMemcpyDtoHAsync(dst, (CUdeviceptr)src, size, dev->stream));
    return ff_cuda_wait(dev);
}

static CUDA_MEMCPY2D copy_from(const CUDAPlane *src, int dst_pitch)
{
    return (CUDA_MEMCPY2D){
        .srcMemoryType = CU_MEMORYTYPE_DEVICE,
        .srcDevice     = (CUdeviceptr)src->data,
        .srcPitch      = src->pitch,
        .dstPitch      = dst_pitch,
        .WidthInBytes  = (size_t)src->width * src->step,
        .Height        = src->height,
    };
}

int ff_cuda_download_plane(CUDADevice *dev, uint8_t *dst, int dst_pitch, const CUDAPlane *src)
{
    CUDA_MEMCPY2D copy = copy_from(src, dst_pitch);

    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost       = dst;
    TRY(cuMemcpy2DAsync(&copy, dev->stream));
    return ff_cuda_wait(dev);
}

void ff_cuda_copy_plane(CUDADevice *dev, const CUDAPlane *dst, const CUDAPlane *src)
{
    CUDA_MEMCPY2D copy = copy_from(src, dst->pitch);

    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.dstDevice     = (CUdeviceptr)dst->data;
    TRY(cuMemcpy2DAsync(&copy, dev->stream));
}

void ff_cuda_upload_plane(CUDADevice *dev, const CUDAPlane *dst, const CUDAPlane *src)
{
    const int rows     = src->pitch < 0 ? 1 : src->height; // the driver takes no negative pitch
    CUDA_MEMCPY2D copy = copy_from(src, dst->pitch);

    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcPitch      = FFABS(src->pitch);
    copy.Height        = rows;
    for (int y = 0; y < src->height; y += rows) {
        copy.srcHost   = src->data + (ptrdiff_t)y * src->pitch;
        copy.dstDevice = (CUdeviceptr)dst->data + (size_t)y * dst->pitch;
        TRY(cuMemcpy2DAsync(&copy, dev->stream));
    }
}

void ff_cuda_clear(CUDADevice *dev, void *dst, size_t size)
{
    TRY(cuMemsetD8Async((CUdeviceptr)dst, 0, size, dev->stream));
}

static CUfunction find_function(CUDADevice *dev, const CUDAKernel *kernel)
{
    CUDAModule *m;

    for (int i = 0; i < dev->nb_loaded; i++)
        if (dev->loaded[i].ptx == kernel->ptx)
            return dev->loaded[i].function;
    if (!(m = av_realloc_array(dev->loaded, dev->nb_loaded + 1, sizeof(*m)))) {
        ff_cuda_fail(dev, AVERROR(ENOMEM));
        return NULL;
    }
    dev->loaded = m;
    m += dev->nb_loaded;
    *m = (CUDAModule){kernel->ptx};
    if (TRY(cuModuleLoadData(&m->module, kernel->ptx)) < 0) {
        av_log(dev->log, AV_LOG_ERROR,
               "Cannot load the kernels. They need a GPU of compute capability 6.1 or more and, "
               "if built with nvcc, a driver as new as that nvcc.\n");
        return NULL;
    }
    dev->nb_loaded++;
    TRY(cuModuleGetFunction(&m->function, m->module, kernel->name));
    return m->function;
}

void ff_cuda_launch(CUDADevice *dev, const CUDAKernel *kernel, CUDAGrid grid, const void *args)
{
    CUfunction function = dev->error < 0 ? NULL : find_function(dev, kernel);
    void *params[]      = {(void *)args};

    TRY(cuLaunchKernel(function, FFMAX(grid.x, 1), FFMAX(grid.y, 1), FFMAX(grid.z, 1),
                       grid.threads ? grid.threads : CUDA_THREADS, 1, 1, grid.shared, dev->stream, params, NULL));
}

CUDAGrid ff_cuda_walk_grid(const CUDADevice *dev, int width, int height, int blocks)
{
    CUDAGrid grid = ff_cuda_run_grid(width, height);

    grid.y = av_clip(dev->nb_multiprocessors * blocks / grid.x, 1, grid.y);
    return grid;
}
