/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * libFuzzer target for the rectangle lists that users supply.
 *
 * sources: regions/rectangles.c
 * seed: 10x20+3+4|5x6+-7+8
 */

#include <stdlib.h>

#include "libavutil/avstring.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "regions/rectangles.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = av_strndup(size ? (const char *)data : "", size);
    CUDARectangles rectangles;

    av_log_set_level(AV_LOG_QUIET);
    if (ff_cuda_rectangles_parse(NULL, &rectangles, text) >= 0 && rectangles.count > CUDA_MAX_RECTANGLES)
        abort();
    av_free(text);
    return 0;
}
