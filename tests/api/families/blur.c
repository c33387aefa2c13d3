/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The blurs, for the tests that apply to all filters.
 */

#include "api/subjects.h"

// clang-format off
SUBJECTS(
    {"boxblur_row_cuda=3:2", 1},
    {"boxblur_cuda=2:2:x=3:y=1:w=9:h=7", 1},
    {"redact_cuda=polygon=0 0 90% 10% 20% 50%:feather=2", 1, .keeps_pool = 1},
)
// clang-format on

KERNEL_TOUR()
{
    FOR_LOADERS(format) {
        launch("boxblur_cuda=40:3", 1, *format, 4301, 5);
        launch("boxblur_cuda=9:1", 1, *format, 33, 301);
        launch("boxblur_cuda=40:2", 1, *format, 171, 171);
        launch("boxblur_cuda=170:1", 1, *format, 343, 245);
        if (*format != AV_PIX_FMT_GBRPF32)
            launch("redact_cuda=mask=1:polygon=0 0 300 0 0 300:cells=1", 2, *format, 261, 35);
        for (int ratio = 2; *format == AV_PIX_FMT_GBRPF32 && ratio <= 32; ratio *= 16)
            run_with_ratio("boxblur_cuda=2", noise_picture(*format, 21, 9), ratio);
    }
}
