/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * dither_cuda and palettegen_cuda, for the tests that apply to all filters.
 */

#include "dither/modes.h"

#include "api/subjects.h"

// clang-format off
SUBJECTS(
    {"dither_cuda=pico8", 1},
    {"dither_cuda=pico8:dither=burkes:batch=2", 1},
    {"dither_cuda=gameboy:dither=yliluoma1", 1},
    {"dither_cuda=eink_bwr:faithful=1:dither=sierra3:batch=2", 1},
    {"dither_cuda=depth=4", 1},
    {"dither_cuda=max_colors=3:format=pal8:diff_mode=rectangle", 1, .has_memory = 1, .changes_format = 1, .waits = 4},
    {"palettegen_cuda=max_colors=3:stats_mode=single", 1, .changes_format = 1, .waits = 4},
)
// clang-format on

KERNEL_TOUR()
{
    launch("dither_cuda=depth=8", 1, AV_PIX_FMT_P010, 261, 35);
    launch("dither_cuda=depth=9", 1, AV_PIX_FMT_P010, 261, 35);
    for (const DitherMode *mode = ff_cuda_dither_modes; mode < ff_cuda_dither_modes + DITHER_NB_MODES; mode++) {
        const int width = mode->kind == DITHER_PLANNED ? 7 : 37, height = mode->kind == DITHER_PLANNED ? 5 : 70;

        launch(text("dither_cuda=eink_bwyr:three_colors=1:dither=%s", mode->name), 1, AV_PIX_FMT_RGB32, width, height);
        launch(text("dither_cuda=mono:faithful=1:pack=1:dither=%s", mode->name), 1, AV_PIX_FMT_RGB32, width, height);
    }
    for (int i = 0; i < 2; i++) {
        AVFrame *in = noise_picture(i ? AV_PIX_FMT_NV12 : AV_PIX_FMT_RGB32, 37, 9);

        run_clips("dither_cuda=mono:dither=none:faithful=1", CLIP(in, in, in), NULL);
    }
    launch("dither_cuda=cga", 1, AV_PIX_FMT_NV12, 256, 256);
    launch("dither_cuda=cga:dither=bayer", 1, AV_PIX_FMT_NV12, 256, 256);
    launch("dither_cuda=cga:dither=blue_noise", 1, AV_PIX_FMT_P010, 256, 256);
}
