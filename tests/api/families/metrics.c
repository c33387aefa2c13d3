/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The two metrics, for the tests that apply to all filters.
 */

#include "api/subjects.h"

// clang-format off
SUBJECTS(
    {"deltae_cuda=output=heatmap", 2, .changes_format = 1, .waits = 1},
    {"deltae_cuda=output=heatmap:format=yuv444p:resize=1", 2, .changes_format = 1, .waits = 1},
    {"ssimulacra2_cuda=output=heatmap", 2, .changes_format = 1, .waits = 1},
)
// clang-format on

KERNEL_TOUR()
{
    FOR_LOADERS(format)
        launch("deltae_cuda", 2, *format, 261, 9);
    launch("ssimulacra2_cuda=min_mean=-1000", 2, AV_PIX_FMT_P010, 261, 133);
    launch("deltae_cuda=formula=cie76", 2, AV_PIX_FMT_NV12, 37, 9);
    launch("deltae_cuda=formula=cie94", 2, AV_PIX_FMT_NV12, 37, 9);
}
