/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The Lab filters, for the tests that apply to all filters.
 */

#include "api/subjects.h"

// clang-format off
SUBJECTS(
    {"rgb2lab_cuda=white=d65", 1, .changes_format = 1},
    {"rgb2lab_cuda,lab2rgb_cuda=format=nv12", 1, .changes_format = 1},
)
// clang-format on

KERNEL_TOUR()
{
    FOR_LOADERS(format)
        launch("rgb2lab_cuda=format=gbrapf32", 1, *format, 261, 9);
    launch("rgb2lab_cuda,lab2rgb_cuda", 1, AV_PIX_FMT_NV12, 261, 9);
    launch("lab2rgb_cuda=format=gbrpf32", 1, AV_PIX_FMT_YUV444P, 37, 9);
}
