/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Text as a JSON string.
 */

#include <string.h>

#include "libavutil/avstring.h"

#include "core/json.h"

void ff_cuda_json_string(AVBPrint *out, const char *text)
{
    av_bprintf(out, "\"");
    for (const uint8_t *at = text, *end = at + strlen(text); at < end;) {
        const uint8_t *start = at;
        int32_t code;

        if (av_utf8_decode(&code, &at, end, 0) < 0)
            av_bprintf(out, "\\ufffd");
        else if (code < ' ')
            av_bprintf(out, "\\u%04x", code);
        else
            av_bprintf(out, "%s%.*s", code == '"' || code == '\\' ? "\\" : "", (int)(at - start), start);
    }
    av_bprintf(out, "\"");
}
