/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * gif_cuda's kernels, and its failures.
 */

#include "api/subjects.h"
#include "check/encoder.h"

KERNEL_TOUR()
{
    AVFrame *first = noise_picture(AV_PIX_FMT_NV12, 70, 9);

    encode_clip("matte=white", CLIP(first, first, noise_picture(AV_PIX_FMT_RGB32, 70, 9), first));
    encode_clip("quality=100", CLIP(noise_picture(AV_PIX_FMT_NV12, 9, 7)));
}
