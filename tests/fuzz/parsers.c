/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * libFuzzer target for the palette files, colour lists and rectangle lists that users supply.
 */

#include <stdlib.h>

#include "libavfilter/cuda/palette.h"
#include "libavfilter/cuda/rectangles.h"
#include "libavutil/avstring.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_palette(int ret, const CUDAPalette *palette)
{
    if (ret >= 0 && (palette->count < 1 || palette->count > AVPALETTE_COUNT))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = av_strndup(size ? (const char *)data : "", size);
    CUDARectangles rectangles;
    CUDAPalette palette;

    av_log_set_level(AV_LOG_QUIET);
    check_palette(ff_cuda_palette_parse_file(NULL, &palette, "fuzz", data, size), &palette);
    check_palette(ff_cuda_palette_parse(NULL, &palette, text), &palette);
    if (ff_cuda_rectangles_parse(NULL, &rectangles, text) >= 0 && rectangles.count > CUDA_MAX_RECTANGLES)
        abort();
    av_free(text);
    return 0;
}
