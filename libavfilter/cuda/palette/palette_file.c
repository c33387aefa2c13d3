/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Palette files: GIMP and JASC text, lists of colours, and Adobe's colour tables.
 *
 * Whatever looks like a colour is read, refused or named in a warning.
 */

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/file_open.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "palette/palette.h"

#define DIGITS     "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define GAPS       " \t,|:=\"'()[]{}" ///< between words
#define WORD_END   GAPS ";/"

#define ACT_SIZE (3 * AVPALETTE_COUNT)

typedef struct Reader {
    void *log;
    const char *name;
    int line;
    enum { UNKNOWN, LIST, GIMP, GIMP_RGBA, JASC_VERSION, JASC_COUNT, JASC } state;
    long declared; ///< by a JASC header
    int is_paint_net;
    int doubtful_line;    ///< of a colour of eight digits that comes out partly opaque
    int order_is_certain; ///< one of them would, if its alpha were at the other end
    CUDAPalette *palette;
} Reader;

typedef struct Word {
    const char *text;
    int length, prefix; ///< the prefix is # or 0x
    int hex;            ///< hex digits after the prefix
    int is_hex;         ///< there is nothing else
    int has_digit;      ///< among those, one from 0 to 9
} Word;

static int refuse(const Reader *r, const char *why)
{
    av_log(r->log, AV_LOG_ERROR, "%s:%d: %s\n", r->name, r->line, why);
    return AVERROR_INVALIDDATA;
}

static void warn(const Reader *r, const Word *w, const char *what)
{
    av_log(r->log, AV_LOG_WARNING, "%s:%d: '%.*s' %s\n", r->name, r->line, FFMIN(w->length, 20), w->text, what);
}

static int is_partly_opaque(int alpha)
{
    return alpha && alpha != 0xff;
}

static int add_colour(const Reader *r, uint32_t rgb, uint32_t alpha)
{
    if (r->palette->count == AVPALETTE_COUNT)
        return refuse(r, "the palette has more than 256 colours");
    if (is_partly_opaque(alpha))
        av_log(r->log, AV_LOG_WARNING, "%s:%d: %06" PRIx32 " is only partly opaque, so no opaque pixel will take it\n",
               r->name, r->line, rgb);
    r->palette->colour[r->palette->count++] = alpha << 24 | rgb;
    return 0;
}

/// The first word of the text. At the end of the line its length is 0.
static Word next_word(const char *text)
{
    Word w = {text + strspn(text, WORD_END)};

    w.prefix    = *w.text == '#' ? 1 : av_stristart(w.text, "0x", NULL) ? 2 : 0;
    w.length    = w.prefix + strcspn(w.text + w.prefix, WORD_END "#");
    w.hex       = strspn(w.text + w.prefix, HEX_DIGITS);
    w.is_hex    = w.hex && w.prefix + w.hex == w.length;
    w.has_digit = 0;
    for (int i = 0; i < w.hex; i++)
        w.has_digit |= av_isdigit(w.text[w.prefix + i]);
    return w;
}

static Word word_after(const Word *w)
{
    return next_word(w->text + w->length);
}

static int is_number(const Word *w)
{
    return w->length && strspn(w->text, DIGITS) == w->length;
}

/// Four letters before other words, as in "#face colours", start a comment.
static int is_colour(const Word *w)
{
    const Word next = word_after(w);

    return w->is_hex &&
           (w->hex == 6 || w->hex == 8 ||
            (w->prefix == 1 && (w->hex == 3 || (w->hex == 4 && (w->has_digit || !next.length || next.prefix)))));
}

/// Meant as a colour, by the look of it, but none.
static int is_misspelt(const Word *w)
{
    if (w->prefix == 2)
        return 1;
    return w->prefix ? w->hex >= 3 && (w->has_digit || !w->text[1 + w->hex]) : w->is_hex && w->has_digit && w->hex >= 5;
}

static int starts_comment(const char *text)
{
    return *text == '#' || *text == ';' || av_strstart(text, "//", NULL);
}

static void skip_comment(Reader *r, const char *text)
{
    Word w = next_word(text);

    r->is_paint_net |= !!av_stristr(text, "paint.net");
    if (w.length == 1 && w.prefix)
        w = word_after(&w);
    if (is_colour(&w) || (w.is_hex && w.prefix && w.hex == 4))
        warn(r, &w, "is in a comment, and is not read as a colour");
}

static int read_hex(Reader *r, const Word *w)
{
    const int is_short = w->hex < 6;
    uint32_t v = strtoul(w->text + w->prefix, NULL, 16), wide = 0;

    for (int i = 0; is_short && i < w->hex; i++)
        wide |= (v >> 4 * i & 15) * 0x11 << 8 * i;
    v = is_short ? wide : v;
    if (is_short && !w->has_digit && v % 0x111111 && word_after(w).length && !word_after(w).prefix)
        warn(r, w, "is read as a colour; if it starts a comment, put a space after the #");
    if (w->hex == 3 || w->hex == 6)
        return add_colour(r, v, 0xff);
    if (w->prefix == 2)
        return refuse(r,
                      "eight digits after 0x can have their alpha at either end; write #RRGGBBAA, or AARRGGBB alone");

    v = w->prefix ? v >> 8 | v << 24 : v;
    if (is_partly_opaque(v >> 24) && !r->doubtful_line)
        r->doubtful_line = r->line;
    r->order_is_certain |= is_short || is_partly_opaque(w->prefix ? v >> 16 & 0xff : v & 0xff);
    return add_colour(r, v & 0xffffff, v >> 24);
}

/// R, G, B and perhaps alpha in decimal; what follows them is the colour's name.
static int read_decimal(const Reader *r, Word w)
{
    long value[4] = {[3] = 255};

    for (int k = 0; k < 3 || (k < 4 && (r->state == GIMP_RGBA || r->state == JASC) && is_number(&w)); k++) {
        if (!is_number(&w))
            return refuse(r, "expected three whole numbers from 0 to 255");
        if ((value[k] = strtol(w.text, NULL, 10)) > 255)
            return refuse(r, "a value is over 255");
        w = word_after(&w);
    }
    if (r->state == LIST && is_number(&w))
        return refuse(r, "expected three whole numbers, and no more, on a line");
    return add_colour(r, value[0] << 16 | value[1] << 8 | value[2], value[3]);
}

/// Any number of colours in hex, among their names. Returns how many there were.
static int read_hex_words(Reader *r, const char *text)
{
    const int before = r->palette->count;
    int in_comment = 0, in_name = 0, ret;

    for (Word w = next_word(text); w.length; text = w.text + w.length, w = next_word(text)) {
        const int gap = w.text - text, found = r->palette->count > before;

        if (in_comment) {
            if (is_colour(&w))
                warn(r, &w, "is in a comment, and is not read as a colour");
        } else if (is_colour(&w) && found && !w.prefix && !w.has_digit && in_name) {
            warn(r, &w, "is read as part of a name");
        } else if (is_colour(&w)) {
            if ((ret = read_hex(r, &w)) < 0)
                return ret;
            in_name = 0;
        } else if (is_misspelt(&w)) {
            return refuse(r, "expected a colour of six hex digits, or #RGB, #RRGGBBAA or AARRGGBB");
        } else {
            if (w.is_hex && !in_name && (w.has_digit || w.hex == 3))
                warn(r, &w, "is not read as a colour, which has six hex digits");
            in_name |= !w.is_hex;
            // A semicolon between two colours parts them, and so does one in a row of a spreadsheet.
            in_comment = w.prefix || (found && (memchr(text, '/', gap) || (gap > 1 && memchr(text, ';', gap))));
        }
    }
    return r->palette->count - before;
}

/// A line of a file that has no header.
static int read_list_line(Reader *r, const char *text)
{
    const Word first = next_word(text), second = word_after(&first), third = word_after(&second);
    const Word numbers = av_stristart(first.text, "rgb(", NULL) ? second : first;
    int ret;

    if (starts_comment(text) && !(first.prefix && (is_colour(&first) || is_misspelt(&first)) && *text == '#')) {
        skip_comment(r, text);
        return 0;
    }
    if (is_number(&numbers) && numbers.length <= 3 && is_number(&second) && is_number(&third)) {
        r->state = LIST;
        return read_decimal(r, numbers);
    }
    if ((ret = read_hex_words(r, text))) {
        r->state = LIST;
        return ret;
    }
    if (r->state == LIST || first.is_hex)
        return refuse(r, "expected a colour of six hex digits, or a first line of 'GIMP Palette' or 'JASC-PAL'");
    warn(r, &first, "is read as a heading");
    return 0;
}

static int read_line(Reader *r, const char *text)
{
    const Word first = next_word(text);

    if (!first.length)
        return 0;
    if (r->state == UNKNOWN && av_stristart(first.text, "GIMP Palette", NULL) && !starts_comment(text)) {
        r->state = GIMP;
    } else if (r->state == UNKNOWN && av_stristart(first.text, "JASC-PAL", NULL) && !starts_comment(text)) {
        r->state = JASC_VERSION;
    } else if (r->state == UNKNOWN || r->state == LIST) {
        return read_list_line(r, text);
    } else if (starts_comment(text)) {
        skip_comment(r, text);
    } else if (r->state == JASC_VERSION || r->state == JASC_COUNT) {
        const Word second = word_after(&first);

        if (!is_number(&first) || is_number(&second))
            return refuse(r, "a JASC palette starts with its version and its number of colours, on a line each");
        r->declared = strtol(first.text, NULL, 10);
        r->state++;
    } else if (r->state != JASC && av_stristart(first.text, "Channels:", NULL)) {
        r->state = av_stristr(text, "RGBA") ? GIMP_RGBA : GIMP;
    } else if (r->state == JASC ||
               !(av_stristart(first.text, "Name:", NULL) || av_stristart(first.text, "Columns:", NULL))) {
        return read_decimal(r, first);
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
        if ((ret = read_line(r, text + strspn(text, " \t\"'"))) < 0)
            return ret;
        text = next;
    }
    r->line = FFMAX(r->line, 1);
    if (!r->palette->count)
        return refuse(r, "the palette has no colours");
    if (r->state == JASC && r->declared != r->palette->count)
        return refuse(r, "the number of colours differs from that in the header");
    r->line = r->doubtful_line;
    if (r->line && !r->order_is_certain && !r->is_paint_net)
        return refuse(r, "the alpha seems to be at the other end; write #RRGGBBAA, or AARRGGBB without the #");
    return 0;
}

/// 256 colours of three bytes, and optionally the number in use and the transparent one's index.
static int read_act(const Reader *r, const uint8_t *data, size_t size)
{
    const int count       = size > ACT_SIZE ? AV_RB16(data + ACT_SIZE) : AVPALETTE_COUNT;
    const int transparent = size > ACT_SIZE ? AV_RB16(data + ACT_SIZE + 2) : -1;

    if (count < 1 || count > AVPALETTE_COUNT)
        return refuse(r, "an .act table must have from 1 to 256 colours");
    for (int i = 0; i < count; i++)
        add_colour(r, AV_RB24(data + 3 * i), i == transparent ? 0 : 0xff);
    return 0;
}

int ff_cuda_palette_parse_file(void *log, CUDAPalette *palette, const char *name, const uint8_t *data, size_t size)
{
    Reader reader         = {.log = log, .name = name, .line = 1, .palette = palette};
    const char *extension = strrchr(name, '.');
    int is_binary         = 0, ret;
    char *text;

    palette->count = 0;
    if (size > PALETTE_MAX_FILE_SIZE)
        return refuse(&reader, "the file is over 1 MB, too large for a palette");
    for (size_t i = 0; i < size; i++)
        is_binary |= data[i] < '\t';
    if ((size == ACT_SIZE || size == ACT_SIZE + 4) &&
        (extension && !av_strcasecmp(extension, ".act") || is_binary && AV_RB16(data) != 0xfffe))
        return read_act(&reader, data, size);
    if (is_binary)
        return refuse(&reader, "this is not UTF-8 text or an .act table; save the palette as a GIMP, JASC or hex file");
    if (!(text = av_strndup(size ? (const char *)data : "", size)))
        return AVERROR(ENOMEM);
    reader.line = 0;
    ret         = read_lines(&reader, text);
    av_free(text);
    return ret;
}

int ff_cuda_palette_read_file(void *log, CUDAPalette *palette, const char *path)
{
    FILE *file        = avpriv_fopen_utf8(path, "rb"); // av_file_map() cannot read a pipe
    uint8_t *data     = file ? av_malloc(PALETTE_MAX_FILE_SIZE + 1) : NULL;
    const size_t size = data ? fread(data, 1, PALETTE_MAX_FILE_SIZE + 1, file) : 0;
    int ret           = !file || ferror(file) ? AVERROR(errno) : data ? 0 : AVERROR(ENOMEM);

    if (ret < 0)
        av_log(log, AV_LOG_ERROR, "Cannot read the palette file %s: %s\n", path, av_err2str(ret));
    else
        ret = ff_cuda_palette_parse_file(log, palette, path, data, size);
    av_free(data);
    if (file)
        fclose(file);
    return ret;
}
