/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Palettes from names and lists.
 */

#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/log.h"
#include "libavutil/parseutils.h"

#include "palette/palette.h"

#define OPAQUE 0xff000000U
#define BLANKS " \t\r"

/**
 * The measured sets have the order of the ideal ones. eink_bwyr_measured is BWRY_3_97 of
 * OpenDisplay's epaper-dithering, and the two sets of three are its inks. The other two are
 * spectra6 and acep of paperlesspaper's epdoptimize.
 */
static const struct {
    const char *name, *colours;
} built_in[] = {
    {"mono", "000000|ffffff"},
    {"gray4", "000000|555555|aaaaaa|ffffff"},
    {"gray16",
     "000000|111111|222222|333333|444444|555555|666666|777777|888888|999999|aaaaaa|bbbbbb|cccccc|dddddd|eeeeee|ffffff"},
    {"cga",
     "000000|0000aa|00aa00|00aaaa|aa0000|aa00aa|aa5500|aaaaaa|555555|5555ff|55ff55|55ffff|ff5555|ff55ff|ffff55|ffffff"},
    {"gameboy", "0f380f|306230|8bac0f|9bbc0f"},
    {"pico8",
     "000000|1d2b53|7e2553|008751|ab5236|5f574f|c2c3c7|fff1e8|ff004d|ffa300|ffec27|00e436|29adff|83769c|ff77a8|ffccaa"},
    {"eink_bwr", "000000|ffffff|ff0000"},
    {"eink_bwy", "000000|ffffff|ffff00"},
    {"eink_bwyr", "000000|ffffff|ffff00|ff0000"},
    {"eink_spectra6", "000000|ffffff|ffff00|ff0000|000000|0000ff|00ff00"}, // these panels have no index 4
    {"eink_acep7", "000000|ffffff|00ff00|0000ff|ff0000|ffff00|ff8000"},
    {"eink_bwr_measured", "0a070e|adb2ae|55180e"},
    {"eink_bwy_measured", "0a070e|adb2ae|ac8000"},
    {"eink_bwyr_measured", "0a070e|adb2ae|ac8000|55180e"},
    {"eink_spectra6_measured", "1f2226|b9c7c9|c1bb1e|62201e|1f2226|233f8e|35563a"},
    {"eink_acep7_measured", "191e21|f1f1f1|53a428|31318f|d20e13|f3cf11|b85e1c"},
};

/// The palettes that follow a rule.
static int generate(CUDAPalette *palette, const char *name)
{
    const int is_web = !av_strcasecmp(name, "web");

    if (!is_web && av_strcasecmp(name, "ega"))
        return 0;
    palette->count = is_web ? 216 : 64;
    for (int i = 0; i < palette->count; i++) {
        palette->colour[i] = OPAQUE;
        // From the top, an EGA index has the weak R, G and B bits, then the strong ones.
        for (int k = 0, place = 1; k < 3; k++, place *= 6)
            palette->colour[i] |= (is_web ? i / place % 6 * 0x33 : (i >> k & 1) * 0xaa + (i >> (k + 3) & 1) * 0x55)
                                  << 8 * k;
    }
    return 1;
}

int ff_cuda_palette_parse(void *log, CUDAPalette *palette, const char *text)
{
    if (generate(palette, text))
        return 0;
    for (int i = 0; i < FF_ARRAY_ELEMS(built_in); i++)
        if (!av_strcasecmp(text, built_in[i].name))
            text = built_in[i].colours;

    palette->count = 0;
    do {
        int length;
        uint8_t rgba[4];

        text += strspn(text, BLANKS);
        length = strcspn(text, "|" BLANKS);
        if (palette->count == AVPALETTE_COUNT) {
            av_log(log, AV_LOG_ERROR, "The palette has more than 256 colours.\n");
            return AVERROR(EINVAL);
        }
        if (!length || av_parse_color(rgba, text, length, log) < 0 ||
            !strchr("|", text[length + strspn(text + length, BLANKS)])) {
            av_log(log, AV_LOG_ERROR,
                   "Cannot read '%.*s' in the palette. Give auto, input, a built-in name such as mono "
                   "or web, or colours such as black|white|0xff8000.\n",
                   (int)strcspn(text, "|"), text);
            return AVERROR(EINVAL);
        }
        palette->colour[palette->count++] = (uint32_t)rgba[3] << 24 | AV_RB24(rgba);
        text += strcspn(text, "|");
    } while (*text++);
    return 0;
}
