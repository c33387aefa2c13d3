/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The benchmark's rows for gif_cuda alone. It has a stream of its own, so these go by the clock.
 */

#include <stdio.h>

#include "libavutil/time.h"

#include "bench.h"
#include "check/encoder.h"

static void run_row(const char *options, int height, int noise, int frames)
{
    const char *row = text("gif_cuda %s %dp %s", options, height, noise ? "noise" : "clip");
    AVFrame *const *clip;
    int64_t began;
    Encoder *e;

    if (!wants(row))
        return;
    clip = bench_frames(NV12, height * 16 / 9, height, noise);
    encode_clip("", CLIP(clip[0])); // compiles the kernels
    timer_take_allocated(0);
    began      = av_gettime_relative();
    e          = open_encoder(options, *clip);
    e->discard = 1;
    for (int n = 0, i = 0; n <= frames; n++, i = clip[i + 1] ? i + 1 : 0)
        encode_frame(e, n < frames ? clip[i] : NULL, n);
    CHECK(e->error >= 0);
    printf("%-48s %6.0f frames/s %8zu bytes a frame %5.0f MB\n", row, frames * 1e6 / (av_gettime_relative() - began),
           e->size / frames, timer_take_allocated(0) / 1e6);
    release();
}

TEST(bench_gif)
{
    const AVCUDADeviceContext *hwctx;

    need_gpu("the benchmark needs a GPU");
    hwctx = test_hwctx();
    CHECK(!hwctx->internal->cuda_dl->cuCtxPushCurrent(hwctx->cuda_ctx));
    timer_open();
    run_row("quality=75", 360, 0, 2000);
    run_row("quality=100", 360, 0, 1000);
    run_row("quality=75", 360, 1, 300);
    run_row("quality=75", 1080, 0, 300);
}
