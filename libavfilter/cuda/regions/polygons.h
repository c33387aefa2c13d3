/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Fixed areas of a picture, as an option gives them, and the pixels that they touch.
 */

#ifndef AVFILTER_CUDA_REGIONS_POLYGONS_H
#define AVFILTER_CUDA_REGIONS_POLYGONS_H

#include "core/device.h"
#include "regions/box_args.h"

#define CUDA_MAX_POLYGONS 64
#define CUDA_MAX_CORNERS  1024 ///< of all the polygons together

/// Pixel (0, 0) is the square from (0, 0) to (1, 1).
typedef struct CUDACorner {
    float at[2];       ///< x and y
    int is_percent[2]; ///< of the picture's width and height; else in pixels
} CUDACorner;

typedef struct CUDAPolygons {
    CUDACorner corner[CUDA_MAX_CORNERS];
    int first[CUDA_MAX_POLYGONS + 1]; ///< each polygon's first corner, and then the number of corners
    int count;
} CUDAPolygons;

/**
 * Shapes joined by '|'; NULL is an empty list. A shape is three or more corners, "X Y X Y X Y" with
 * spaces or commas, in pixels or with % in percent; or a rectangle, WxH+X+Y. What is not used of the list is zeroed.
 */
int ff_cuda_polygons_parse(void *log, CUDAPolygons *list, const char *text);

/// Whether any corner is given in pixels, and so is right for only one size. 0 is the same in percent.
int ff_cuda_polygons_have_pixels(const CUDAPolygons *list);

/// Turns corners in pixels of a picture of this size into percent.
void ff_cuda_polygons_to_percent(CUDAPolygons *list, int width, int height);

/// The left, top, right and bottom of polygon i in a picture of this size, in pixels. They may lie outside it.
void ff_cuda_polygon_bounds(const CUDAPolygons *list, int i, int width, int height, double bounds[4]);

/// A bit for each polygon that a box meets, in a picture of this size. The box is left, top, right and bottom.
uint64_t ff_cuda_polygons_touched(const CUDAPolygons *list, const double box[4], int width, int height);

/**
 * In a mask in host memory, sets to value each pixel of which any part lies in a polygon.
 * Where an outline crosses itself, all that it winds around is inside.
 */
void ff_cuda_polygons_draw(const CUDAPolygons *list, const CUDAMask *mask, int value);

/// Makes a mask of those pixels on the device, in the buffer.
int ff_cuda_polygons_mask(CUDADevice *dev, CUDABuffer *buffer, CUDAMask *mask, const CUDAPolygons *list, int width,
                          int height);

#endif /* AVFILTER_CUDA_REGIONS_POLYGONS_H */
