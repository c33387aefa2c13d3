/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * libFuzzer target for the palette files and colour lists that users supply.
 *
 * sources: palette/palette_text.c palette/palette_file.c
 * seed: GIMP Palette\r\nName: x\r\n#\r\n1 2 3 a\r\n
 * seed: JASC-PAL\n0100\n2\n1 2 3\n4 5 6\n
 * seed: \0357\0273\0277#102030\n; x\n0xffffff\n
 * seed: ; paint.net\nFF102030;#fff white,"0x405060" // c\n1, 2, 3\n
 * seed: red|#102030@0.5|0x405060
 */

#include <stdlib.h>

#include "libavutil/avstring.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "palette/palette.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_palette(int ret, const CUDAPalette *palette)
{
    if (ret >= 0 && (palette->count < 1 || palette->count > AVPALETTE_COUNT))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = av_strndup(size ? (const char *)data : "", size);
    CUDAPalette palette;

    av_log_set_level(AV_LOG_QUIET);
    check_palette(ff_cuda_palette_parse_file(NULL, &palette, "fuzz", data, size), &palette);
    check_palette(ff_cuda_palette_parse(NULL, &palette, text), &palette);
    av_free(text);
    return 0;
}
