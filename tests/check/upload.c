/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Puts test pictures on the device.
 */

#include <string.h>

#include "libavutil/imgutils.h"

#include "upload.h"

static _Thread_local AVBufferRef *device;

static void free_device(void *pointer)
{
    AVBufferRef **ref          = pointer;
    AVCUDADeviceContext *hwctx = ((AVHWDeviceContext *)(*ref)->data)->hwctx;

    CHECK(!hwctx->internal->cuda_dl->cuStreamDestroy(hwctx->stream));
    CHECKF(av_buffer_get_ref_count(*ref) == 1, "a reference to the device was leaked");
    av_buffer_unref(ref);
    forget_device();
}

static AVBufferRef *open_device(void)
{
    AVBufferRef *ref = NULL;
    AVCUDADeviceContext *hwctx;
    CUcontext popped;

    CHECK(av_hwdevice_ctx_create(&ref, AV_HWDEVICE_TYPE_CUDA, NULL, NULL, 0) >= 0);
    hwctx = ((AVHWDeviceContext *)ref->data)->hwctx;
    CHECK(!hwctx->internal->cuda_dl->cuCtxPushCurrent(hwctx->cuda_ctx));
    CHECK(!hwctx->internal->cuda_dl->cuStreamCreate(&hwctx->stream, CU_STREAM_NON_BLOCKING));
    CHECK(!hwctx->internal->cuda_dl->cuCtxPopCurrent(&popped));
    return ref;
}

AVBufferRef *test_device(void)
{
    // A real context is slow to make, so it is kept; the test driver's is checked for leaks at each release().
    if (!device)
        device = on_gpu() ? open_device() : own(open_device(), free_device);
    return device;
}

void forget_device(void) { device = NULL; }

static AVFrame *pool_frame(const AVFrame *picture, int extra_width, int extra_height)
{
    AVBufferRef *pool = av_hwframe_ctx_alloc(test_device());
    AVFrame *frame    = av_frame_alloc();
    AVHWFramesContext *frames;

    if (depth_of(picture) == 32 && !has_fixes())
        skip("float CUDA frames need the fixes to FFmpeg");
    CHECK(pool && frame);
    frames            = (AVHWFramesContext *)pool->data;
    frames->format    = AV_PIX_FMT_CUDA;
    frames->sw_format = picture->format;
    frames->width     = picture->width + extra_width;
    frames->height    = picture->height + extra_height;
    CHECK(av_hwframe_ctx_init(pool) >= 0 && av_hwframe_get_buffer(pool, frame, 0) >= 0 &&
          av_frame_copy_props(frame, picture) >= 0);
    frame->width  = picture->width;
    frame->height = picture->height;
    av_buffer_unref(&pool);
    return frame;
}

static void free_plane(void *opaque, uint8_t *data)
{
    const AVCUDADeviceContext *hwctx = opaque;
    CUcontext popped;

    // These fail only where a test makes them.
    hwctx->internal->cuda_dl->cuCtxPushCurrent(hwctx->cuda_ctx);
    hwctx->internal->cuda_dl->cuMemFree((CUdeviceptr)data);
    hwctx->internal->cuda_dl->cuCtxPopCurrent(&popped);
}

/// Moves a plane to memory of its own. If the rows are aligned, random bytes fill their last vectors.
static void upload_plane(AVFrame *frame, const AVFrame *picture, int plane, int misaligned)
{
    AVCUDADeviceContext *hwctx = test_hwctx();
    const CudaFunctions *cu    = hwctx->internal->cuda_dl;
    const size_t bytes         = av_image_get_linesize(picture->format, picture->width, plane),
                 rows          = height_of(picture, plane);
    const size_t offset = misaligned ? random_in(0, 15) : 0, width = misaligned ? bytes : FFALIGN(bytes, 16);
    size_t pitch  = bytes + random_in(0, 19);
    uint8_t *host = scratch(rows, width);
    CUdeviceptr memory;
    CUcontext popped;

    for (size_t y = 0; y < rows; y++) {
        memcpy(host + y * width, picture->data[plane] + y * picture->linesize[plane], bytes);
        for (size_t x = bytes; x < width; x++)
            host[y * width + x] = random_in(0, 255);
    }
    CHECK(!cu->cuCtxPushCurrent(hwctx->cuda_ctx));
    CHECK(!(misaligned ? cu->cuMemAlloc(&memory, offset + pitch * rows)
                       : cu->cuMemAllocPitch(&memory, &pitch, bytes, rows, 16)));
    CHECK(!cu->cuMemcpy2DAsync(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                                                .srcHost       = host,
                                                .srcPitch      = width,
                                                .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                                .dstDevice     = memory + offset,
                                                .dstPitch      = pitch,
                                                .WidthInBytes  = width,
                                                .Height        = rows},
                               hwctx->stream));
    CHECK(!cu->cuCtxPopCurrent(&popped));
    frame->data[plane]     = (uint8_t *)(memory + offset);
    frame->linesize[plane] = pitch;
    CHECK(frame->buf[1 + plane] = av_buffer_create((uint8_t *)memory, pitch * rows, free_plane, hwctx, 0));
}

/// Without the fixes, FFmpeg's transfers leave out the last chroma row of an odd height.
static void copy_last_chroma_row(const AVFrame *frame, const AVFrame *picture, int is_upload)
{
    const AVCUDADeviceContext *hwctx = ((AVHWFramesContext *)frame->hw_frames_ctx->data)->device_ctx->hwctx;
    const CudaFunctions *cu          = hwctx->internal->cuda_dl;
    CUcontext popped;

    for (int i = 1; i < 3 && !has_fixes() && picture->height & log2_h(picture, 1) && picture->data[i]; i++) {
        const CUdeviceptr there = (CUdeviceptr)frame->data[i] + (size_t)(picture->height / 2) * frame->linesize[i];
        uint8_t *here           = picture->data[i] + (size_t)(picture->height / 2) * picture->linesize[i];
        const size_t size       = av_image_get_linesize(picture->format, picture->width, i);

        cu->cuCtxPushCurrent(hwctx->cuda_ctx);
        if (is_upload)
            cu->cuMemcpyHtoDAsync(there, here, size, hwctx->stream);
        else
            cu->cuMemcpyDtoHAsync(here, there, size, hwctx->stream);
        cu->cuStreamSynchronize(hwctx->stream);
        cu->cuCtxPopCurrent(&popped);
    }
}

static AVFrame *transfer(AVFrame *frame, const AVFrame *picture)
{
    CHECK(av_hwframe_transfer_data(frame, picture, 0) >= 0);
    copy_last_chroma_row(frame, picture, 1);
    return frame;
}

AVFrame *upload(const AVFrame *picture)
{
    const int layout = random_in(0, 3);
    AVFrame *frame   = pool_frame(picture, layout ? 0 : 33, layout ? 0 : 9);

    if (!layout)
        return transfer(frame, picture);
    for (int plane = 0; plane < av_pix_fmt_count_planes(picture->format); plane++)
        upload_plane(frame, picture, plane, layout == 1);
    return frame;
}

AVFrame *upload_plainly(const AVFrame *picture) { return own_frame(transfer(pool_frame(picture, 0, 0), picture)); }

AVFrame *download(const AVFrame *frame, int *error)
{
    AVFrame *picture =
        new_picture(((AVHWFramesContext *)frame->hw_frames_ctx->data)->sw_format, frame->width, frame->height);

    *error = av_hwframe_transfer_data(picture, frame, 0);
    copy_last_chroma_row(frame, picture, 0);
    CHECK(av_frame_copy_props(picture, frame) >= 0);
    return *error < 0 ? NULL : picture;
}
