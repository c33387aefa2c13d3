/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A list of rectangles, as an option gives it.
 */

#include "libavutil/avstring.h"
#include "libavutil/error.h"
#include "libavutil/log.h"

#include "regions/rectangles.h"

int ff_cuda_rectangles_parse(void *log, CUDARectangles *list, const char *text)
{
    *list = (CUDARectangles){0};
    while (text && *text) {
        struct CUDARectangle r;
        int used = 0;

        if (list->count == CUDA_MAX_RECTANGLES ||
            av_sscanf(text, "%5dx%5d+%5d+%5d%n", &r.width, &r.height, &r.x, &r.y, &used) < 4 || r.width < 1 ||
            r.height < 1 || (text[used] && text[used] != '|')) {
            av_log(log, AV_LOG_ERROR,
                   "Cannot take '%s'. Give up to %d rectangles such as 200x40+16+8 (WxH+X+Y), joined by '|'.\n", text,
                   CUDA_MAX_RECTANGLES);
            return AVERROR(EINVAL);
        }
        list->at[list->count++] = r;
        text += used + !!text[used];
    }
    return 0;
}
