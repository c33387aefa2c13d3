/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Palettes from names, lists and files.
 */

#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/file.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"
#include "libavutil/parseutils.h"

#include "palette/palette.h"

#define OPAQUE 0xff000000U
#define BLANKS " \t\r"
#define DIGITS "0123456789"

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

typedef struct Reader {
    void *log;
    const char *name;
    int line;
    enum { UNKNOWN, GIMP, JASC_VERSION, JASC_COUNT, JASC, HEX } state;
    long declared; ///< by a JASC header
    CUDAPalette *palette;
} Reader;

static int refuse(const Reader *r, const char *why)
{
    av_log(r->log, AV_LOG_ERROR, "%s:%d: %s\n", r->name, r->line, why);
    return AVERROR_INVALIDDATA;
}

static int add_colour(const Reader *r, uint32_t rgb)
{
    if (r->palette->count == AVPALETTE_COUNT)
        return refuse(r, "the palette has more than 256 colours");
    r->palette->colour[r->palette->count++] = OPAQUE | rgb;
    return 0;
}

static int is_comment(const char *text)
{
    return !*text || *text == '#' || *text == ';' || av_strstart(text, "//", NULL);
}

/// R, G and B in decimal; what follows them is the colour's name.
static int read_decimal(const Reader *r, const char *text)
{
    uint32_t rgb = 0;

    for (int k = 0; k < 3; k++) {
        const size_t digits = strspn(text, DIGITS);
        const long value    = strtol(text, NULL, 10);

        if (!digits || !strchr(BLANKS "#;", text[digits]))
            return refuse(r, "expected three whole numbers from 0 to 255");
        if (value > 255)
            return refuse(r, "a value is over 255");
        rgb = rgb << 8 | value;
        text += digits + strspn(text + digits, BLANKS);
    }
    return add_colour(r, rgb);
}

/// After a '#', a word with a digit in it, or a line of hex digits, is meant as a colour; other words are comments.
static int read_hex(const Reader *r, const char *text)
{
    const char *word    = text + (*text == '#' ? 1 : av_stristart(text, "0x", NULL) ? 2 : 0);
    const size_t length = strcspn(word, BLANKS ";"), hex = strspn(word, DIGITS "abcdefABCDEF");

    if (length == 6 && hex == 6)
        return add_colour(r, strtoul(word, NULL, 16));
    if (is_comment(text) && !(*text == '#' && hex >= 3 && (strcspn(word, DIGITS) < hex || !word[hex])))
        return 0;
    return refuse(r, "expected a colour of six hex digits, or a first line of 'GIMP Palette' or 'JASC-PAL'");
}

static int read_line(Reader *r, const char *text)
{
    if (r->state == UNKNOWN && av_stristart(text, "GIMP Palette", NULL)) {
        r->state = GIMP;
    } else if (r->state == UNKNOWN && av_stristart(text, "JASC-PAL", NULL)) {
        r->state = JASC_VERSION;
    } else if (r->state == UNKNOWN || r->state == HEX) {
        const int ret = read_hex(r, text);

        r->state = r->palette->count ? HEX : UNKNOWN;
        return ret;
    } else if (is_comment(text)) {
        return 0;
    } else if (r->state == JASC_VERSION || r->state == JASC_COUNT) {
        if (!av_isdigit(*text) ||
            !is_comment(text + strspn(text, DIGITS) + strspn(text + strspn(text, DIGITS), BLANKS)))
            return refuse(r, "a JASC palette starts with its version and its number of colours, on a line each");
        r->declared = strtol(text, NULL, 10);
        r->state++;
    } else if (r->state == JASC || !(av_stristart(text, "Name:", NULL) || av_stristart(text, "Columns:", NULL) ||
                                     av_stristart(text, "Channels:", NULL))) {
        return read_decimal(r, text);
    }
    return 0;
}

static int read_lines(Reader *r, char *text)
{
    av_strstart(text, "\xef\xbb\xbf", (const char **)&text);
    while (*text) {
        char *end = text + strcspn(text, "\r\n"), *next = end + (av_strstart(end, "\r\n", NULL) ? 2 : !!*end);
        int ret;

        *end = 0;
        r->line++;
        if ((ret = read_line(r, text + strspn(text, BLANKS))) < 0)
            return ret;
        text = next;
    }
    r->line = FFMAX(r->line, 1);
    if (!r->palette->count)
        return refuse(r, "the palette has no colours");
    if (r->state == JASC && r->declared != r->palette->count)
        return refuse(r, "the number of colours differs from that in the header");
    return 0;
}

int ff_cuda_palette_parse_file(void *log, CUDAPalette *palette, const char *name, const uint8_t *data, size_t size)
{
    Reader reader = {.log = log, .name = name, .line = 1, .palette = palette};
    char *text;
    int ret;

    if (size > PALETTE_MAX_FILE_SIZE)
        return refuse(&reader, "the file is over 1 MB, too large for a palette");
    if (size && memchr(data, 0, size))
        return refuse(&reader, "this is not UTF-8 text; save the palette as a GIMP, JASC or hex file");
    if (!(text = av_strndup(size ? (const char *)data : "", size)))
        return AVERROR(ENOMEM);
    reader.line    = 0;
    palette->count = 0;
    ret            = read_lines(&reader, text);
    av_free(text);
    return ret;
}

int ff_cuda_palette_read_file(void *log, CUDAPalette *palette, const char *path)
{
    uint8_t *data;
    size_t size;
    int ret = av_file_map(path, &data, &size, 0, log);

    if (ret < 0) {
        av_log(log, AV_LOG_ERROR, "Cannot read the palette file %s.\n", path);
        return ret;
    }
    ret = ff_cuda_palette_parse_file(log, palette, path, data, size);
    av_file_unmap(data, size);
    return ret;
}
