/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * libFuzzer target for the polygons that users supply.
 *
 * sources: regions/polygons.c core/device.c
 * seed: 0 0 20.5,0 (50%,-50%)|10x20+3+4
 */

#include <stdlib.h>

#include "libavutil/avstring.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "regions/polygons.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static CUDAPolygons polygons;
    char *text          = av_strndup(size ? (const char *)data : "", size);
    uint32_t bits[3][2] = {0};

    av_log_set_level(AV_LOG_QUIET);
    if (ff_cuda_polygons_parse(NULL, &polygons, text) >= 0)
        ff_cuda_polygons_draw(&polygons, &(CUDAMask){(uint32_t *)bits, 2, 40, 3}, 1);
    if ((bits[0][1] | bits[1][1] | bits[2][1]) >> 8) // beyond the width
        abort();
    av_free(text);
    return 0;
}
