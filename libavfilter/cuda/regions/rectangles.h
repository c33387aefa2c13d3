/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A list of rectangles, as an option gives it.
 */

#ifndef AVFILTER_CUDA_REGIONS_RECTANGLES_H
#define AVFILTER_CUDA_REGIONS_RECTANGLES_H

#define CUDA_MAX_RECTANGLES 64

typedef struct CUDARectangles {
    struct CUDARectangle {
        int x, y, width, height;
    } at[CUDA_MAX_RECTANGLES];
    int count;
} CUDARectangles;

/// WxH+X+Y, joined by '|'; NULL is an empty list. What is not used of the list is zeroed.
int ff_cuda_rectangles_parse(void *log, CUDARectangles *list, const char *text);

#endif /* AVFILTER_CUDA_REGIONS_RECTANGLES_H */
