/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A filter that has warmed up allocates nothing, waits only for results that it needs, and stays the same size.
 */

#include <malloc.h>

#include "subjects.h"

static tcuMemAlloc_v2 *real_alloc;
static tcuStreamSynchronize *real_sync;
static int allocations, waits;

static CUresult count_alloc(CUdeviceptr *address, size_t size)
{
    allocations++;
    return real_alloc(address, size);
}

static CUresult count_sync(CUstream stream)
{
    waits++;
    return real_sync(stream);
}

/// The sanitizer's own count, which is exact. Its allocator leaves the C library's at 0.
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void); // NOLINT(bugprone-reserved-identifier)

/// On the test driver, queued work takes host memory too, so it is finished first.
static size_t host_memory(void)
{
    const AVCUDADeviceContext *hwctx = test_hwctx();
    CudaFunctions *cu                = hwctx->internal->cuda_dl;
    CUcontext popped;

    CHECK(!cu->cuCtxPushCurrent(hwctx->cuda_ctx) && !cu->cuStreamSynchronize(hwctx->stream) &&
          !cu->cuCtxPopCurrent(&popped));
    return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes() : mallinfo2().uordblks;
}

static void feed(Graph *g, const Subject *s, AVFrame *const in[2], int frames)
{
    for (int n = 0; n < frames; n++) {
        for (int i = 0; i < s->inputs; i++)
            send_frame(g, i, in[(n + i) & 1]);
        CHECK(g->error >= 0);
    }
}

static void check_steady(const Subject *s, int warm_up, int frames)
{
    AVFrame *const in[2] = {upload_plainly(noise_picture(AV_PIX_FMT_NV12, 24, 14)),
                            upload_plainly(noise_picture(AV_PIX_FMT_NV12, 24, 14))};
    CudaFunctions *cu    = test_hwctx()->internal->cuda_dl;
    Graph *g             = open_graph(s->filter, in[0], s->inputs > 1 ? in[1] : NULL);
    size_t before, after;

    g->discard = 1;
    feed(g, s, in, warm_up);
    before                  = host_memory();
    real_alloc              = cu->cuMemAlloc;
    real_sync               = cu->cuStreamSynchronize;
    cu->cuMemAlloc          = count_alloc;
    cu->cuStreamSynchronize = count_sync;
    allocations = waits = 0;
    feed(g, s, in, frames);
    cu->cuMemAlloc          = real_alloc;
    cu->cuStreamSynchronize = real_sync;
    CHECKF(!allocations && waits <= s->waits * frames, "%d allocations and %d waits", allocations, waits);
    after = host_memory();
    // A real driver has caches of its own.
    CHECKF(before && after <= before + (on_gpu() ? 1 << 20 : 0), "host memory grew from %zu to %zu bytes", before,
           after);
    release();
}

TEST(steady_state)
{
    FOR_SUBJECTS(s)
        check_steady(s, s->delay + 4, 6);
}

TEST(long_job)
{
    need_gpu("100,000 frames are too slow on the test driver");
    check_steady(
        &(Subject){"boxblur_row_cuda,boxblur_cuda=1,framediff_cuda=output=source:max_regions=0,split[a][b];"
                   "[a]rgb2lab_cuda,lab2rgb_cuda,dither_cuda=cga:dither=bayer[c];[c][b]deltae_cuda,palettegen_cuda",
                   1, .waits = 2},
        3000, 100000);
}
