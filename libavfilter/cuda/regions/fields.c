/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Splits a line into numbers.
 */

#include <math.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"

#include "regions/fields.h"

#define BLANKS " \t"

static int is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/// strtod() goes by the locale, and takes only one of the two decimal marks.
static double number_in(const char *at, const char *end)
{
    const int sign = at < end && *at == '-' ? -1 : 1;
    double digits = 0, scale = 1;
    int nb_digits = 0, has_mark = 0, exponent, used = 0;

    for (at += at < end && (*at == '-' || *at == '+'); at < end; at++) {
        if (av_isdigit(*at)) {
            digits = 10 * digits + (*at - '0');
            scale *= has_mark ? 10 : 1;
            nb_digits++;
        } else if ((*at != '.' && *at != ',') || has_mark++) {
            break;
        }
    }
    if (at < end && av_tolower(*at) == 'e' && av_sscanf(at + 1, "%4d%n", &exponent, &used) == 1) {
        digits *= pow(10, exponent);
        at += 1 + used;
    }
    return nb_digits && at == end ? sign * digits / scale : NAN;
}

static char separator_of(const char *line)
{
    if (strchr(line, ';'))
        return ';';
    if (av_tolower(line[*line == '"']) != av_toupper(line[*line == '"'])) // names may have blanks, and have no decimals
        return strchr(line, ',') ? ',' : strchr(line, '\t') ? '\t' : ' ';
    for (const char *at = line; (at = strpbrk(at, BLANKS));) {
        const char before = at[-1];

        at += strspn(at, BLANKS);
        if (*at && *at != ',' && before != ',')
            return ' ';
    }
    return ',';
}

int ff_cuda_split_fields(const char *line, CUDAField fields[CUDA_MAX_FIELDS])
{
    const char *at       = line + strspn(line, BLANKS);
    const char separator = separator_of(at);
    int count            = 0;

    while (*at && count < CUDA_MAX_FIELDS) {
        const char *start = at, *end;

        for (int quoted = 0; *at && (quoted || (separator == ' ' ? !is_blank(*at) : *at != separator)); at++)
            quoted ^= *at == '"';
        for (end = at; end > start && (is_blank(end[-1]) || end[-1] == '"');)
            end--;
        start += start < end && *start == '"';
        fields[count++] = (CUDAField){start, end - start, number_in(start, end)};
        for (at += !!*at; is_blank(*at);)
            at++;
    }
    return count;
}
