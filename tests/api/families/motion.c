/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda, for the tests that apply to all filters.
 */

#include "api/subjects.h"

// clang-format off
SUBJECTS(
    {"framediff_cuda=dilate=1", 1, .has_memory = 1, .waits = 1},
    {"framediff_cuda=ref=background:output=overlay:planes=7:ignore=4x4+2+2", 1, .has_memory = 1, .waits = 1},
    {"framediff_cuda=transitions=1:output=source", 1, .has_memory = 1, .waits = 2, .delay = 90},
    {"framediff_cuda=ref=input:output=mask:erode=1", 2, .has_memory = 1, .waits = 1},
    {"framediff_cuda=ref=model:output=overlay:min_area=2:dilate=1", 1, .has_memory = 1, .waits = 1},
    {"framediff_cuda=ref=model:batch=2", 1, .has_memory = 1, .waits = 3, .delay = 1},
)
// clang-format on

KERNEL_TOUR()
{
    FOR_LOADERS(format) {
        AVFrame *a, *b;

        if (*format == AV_PIX_FMT_GBRPF32)
            continue;
        a = noise_picture(*format, 101, 45);
        b = noise_picture(*format, 101, 45);
        run_clips("framediff_cuda=erode=20:dilate=20:output=mask:threshold=0:batch=2", CLIP(a, b, a), NULL);
    }
}
