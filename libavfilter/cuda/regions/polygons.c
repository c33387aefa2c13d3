/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Reads and draws polygons.
 */

#include <stdlib.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/log.h"
#include "libavutil/mathematics.h"
#include "libavutil/mem.h"

#include "regions/polygons.h"

#define SEPARATORS     " \t\r\n,()[]"
#define MAX_COORDINATE 200000
#define UNIT           256 ///< of corners in a pixel, when they are drawn

typedef struct Point {
    int64_t x, y;
} Point;

/// Where an edge meets the middle of a row.
typedef struct Crossing {
    int x;         ///< the first pixel whose centre is beyond the edge
    int direction; ///< 1 if the edge runs down, else -1
} Crossing;

/// @return the number of corners, or 0 if the text does not start with a rectangle
static int read_rectangle(const char **text, CUDACorner *corner, int room)
{
    int x, y, width, height, used = 0;

    if (av_sscanf(*text, "%5dx%5d+%5d+%5d%n", &width, &height, &x, &y, &used) < 4 || width < 1 || height < 1 ||
        room < 4)
        return 0;
    for (int i = 0; i < 4; i++)
        corner[i] = (CUDACorner){{x + (i == 1 || i == 2) * width, y + (i > 1) * height}};
    *text += used;
    *text += strspn(*text, SEPARATORS);
    return 4;
}

/// @return the number of corners, or 0 if the last lacks its y
static int read_corners(const char **text, CUDACorner *corner, int room)
{
    int n;

    for (n = 0; n < 2 * room; n++) {
        const char *end = *text + strspn(*text, "+-.0123456789");
        int used        = 0;
        float value;

        if (av_sscanf(*text, "%f%n", &value, &used) < 1 || *text + used != end || !(fabsf(value) <= MAX_COORDINATE))
            break;
        corner[n / 2].at[n % 2]         = value;
        corner[n / 2].is_percent[n % 2] = *end == '%';
        end += *end == '%';
        *text = end + strspn(end, SEPARATORS);
    }
    return n % 2 ? 0 : n / 2;
}

int ff_cuda_polygons_parse(void *log, CUDAPolygons *list, const char *text)
{
    memset(list, 0, sizeof(*list));
    while (text && *text) {
        const char *shape = text;
        const int first   = list->first[list->count];
        int corners;

        text += strspn(text, SEPARATORS);
        if (!(corners = read_rectangle(&text, list->corner + first, CUDA_MAX_CORNERS - first)))
            corners = read_corners(&text, list->corner + first, CUDA_MAX_CORNERS - first);
        if (corners < 3 || (*text && *text != '|') || list->count == CUDA_MAX_POLYGONS) {
            av_log(
                log, AV_LOG_ERROR,
                "Cannot take '%.100s'. Give up to %d shapes with %d corners in all, joined by '|': polygons such as "
                "'0 0 200 0 50%% 50%%' (X Y for each corner), or rectangles in pixels such as 200x40+16+8 (WxH+X+Y).\n",
                shape, CUDA_MAX_POLYGONS, CUDA_MAX_CORNERS);
            return AVERROR(EINVAL);
        }
        list->first[++list->count] = first + corners;
        text += !!*text;
    }
    return 0;
}

int ff_cuda_polygons_have_pixels(const CUDAPolygons *list)
{
    for (int c = 0; c < list->first[list->count]; c++)
        for (int axis = 0; axis < 2; axis++)
            if (!list->corner[c].is_percent[axis] && list->corner[c].at[axis] != 0)
                return 1;
    return 0;
}

void ff_cuda_polygons_to_percent(CUDAPolygons *list, int width, int height)
{
    for (CUDACorner *c = list->corner; c < list->corner + list->first[list->count]; c++)
        for (int axis = 0; axis < 2; axis++)
            if (!c->is_percent[axis]++)
                c->at[axis] *= 100.0 / (axis ? height : width);
}

static double in_pixels(const CUDACorner *corner, int axis, int size)
{
    const double at = corner->at[axis];

    return corner->is_percent[axis] ? av_clipd(at * size / 100, -MAX_COORDINATE, MAX_COORDINATE) : at;
}

void ff_cuda_polygon_bounds(const CUDAPolygons *list, int i, int width, int height, double bounds[4])
{
    for (int axis = 0; axis < 2; axis++) {
        bounds[axis]     = INFINITY;
        bounds[axis + 2] = -INFINITY;
        for (int c = list->first[i]; c < list->first[i + 1]; c++) {
            const double at = in_pixels(&list->corner[c], axis, axis ? height : width);

            bounds[axis]     = FFMIN(bounds[axis], at);
            bounds[axis + 2] = FFMAX(bounds[axis + 2], at);
        }
    }
}

/// Whether a part of the line lies inside the box: what is between both pairs of its sides.
static int crosses(const double from[2], const double to[2], const double box[4])
{
    double first = 0, last = 1;

    for (int axis = 0; axis < 2; axis++) {
        const double run = to[axis] - from[axis];

        if (!run && (from[axis] <= box[axis] || from[axis] >= box[axis + 2]))
            return 0;
        if (run) {
            first = FFMAX(first, (box[axis + 2 * (run < 0)] - from[axis]) / run);
            last  = FFMIN(last, (box[axis + 2 * (run > 0)] - from[axis]) / run);
        }
    }
    return first < last;
}

uint64_t ff_cuda_polygons_touched(const CUDAPolygons *list, const double box[4], int width, int height)
{
    const double x = (box[0] + box[2]) / 2, y = (box[1] + box[3]) / 2;
    uint64_t touched = 0;

    for (int i = 0; i < list->count; i++) {
        int is_crossed = 0, winding = 0; // if no edge crosses the box, all of it is where its middle is

        for (int c = list->first[i], last = list->first[i + 1] - 1; c < list->first[i + 1]; last = c++) {
            const double from[2] = {in_pixels(&list->corner[last], 0, width),
                                    in_pixels(&list->corner[last], 1, height)};
            const double to[2]   = {in_pixels(&list->corner[c], 0, width), in_pixels(&list->corner[c], 1, height)};

            is_crossed |= crosses(from, to, box);
            if ((from[1] <= y) != (to[1] <= y) && x < from[0] + (y - from[1]) * (to[0] - from[0]) / (to[1] - from[1]))
                winding += to[1] > from[1] ? 1 : -1;
        }
        touched |= (uint64_t)(is_crossed || winding) << i;
    }
    return touched;
}

/// Sets the pixels of row y from left up to right.
static void draw_span(const CUDAMask *mask, int y, int left, int right, int value)
{
    right = FFMIN(right, mask->width);
    for (int x = FFMAX(left, 0); x < right; x = (x | 31) + 1) {
        const uint32_t bits = ~0U >> (32 - FFMIN(right - x, 32)) << x % 32;
        uint32_t *word      = &mask->bits[y * mask->words + x / 32];

        *word = value ? *word | bits : *word & ~bits;
    }
}

/// The x of a sloping edge at a height, less an offset, rounded down or up to whole pixels.
static int edge_x(Point upper, Point lower, int64_t y, int offset, enum AVRounding rounding)
{
    const int64_t rise = lower.y - upper.y;

    return av_rescale_rnd((upper.x - offset) * rise + (lower.x - upper.x) * (y - upper.y), 1, rise * UNIT, rounding);
}

static int compare_crossings(const void *a, const void *b)
{
    return FFDIFFSIGN(((const Crossing *)a)->x, ((const Crossing *)b)->x);
}

/// A pixel is touched if an edge runs through it. Otherwise all of it is on the same side as its centre.
static void draw_row(const CUDAMask *mask, int y, const Point *points, int count, int value)
{
    const int64_t top = (int64_t)y * UNIT, middle = top + UNIT / 2, bottom = top + UNIT;
    Crossing crossings[CUDA_MAX_CORNERS];
    int nb_crossings = 0;

    for (int i = 0; i < count; i++) {
        const Point from = points[i], to = points[(i + 1) % count];
        const Point upper = from.y < to.y ? from : to, lower = from.y < to.y ? to : from;
        const int64_t ends[2] = {FFMAX(upper.y, top), FFMIN(lower.y, bottom)};
        const int leftward    = lower.x < upper.x;

        if (lower.y <= top || upper.y >= bottom)
            continue;
        if (upper.y == lower.y) {
            draw_span(mask, y, FFMIN(from.x, to.x) / UNIT, (FFMAX(from.x, to.x) + UNIT - 1) / UNIT, value);
            continue;
        }
        draw_span(mask, y, edge_x(upper, lower, ends[leftward], 0, AV_ROUND_DOWN),
                  edge_x(upper, lower, ends[!leftward], 0, AV_ROUND_UP), value);
        if (upper.y <= middle && middle < lower.y)
            crossings[nb_crossings++] =
                (Crossing){edge_x(upper, lower, middle, UNIT / 2, AV_ROUND_UP), from.y < to.y ? 1 : -1};
    }
    qsort(crossings, nb_crossings, sizeof(*crossings), compare_crossings);
    for (int i = 0, winding = 0; i + 1 < nb_crossings; i++) {
        winding += crossings[i].direction;
        if (winding)
            draw_span(mask, y, crossings[i].x, crossings[i + 1].x, value);
    }
}

void ff_cuda_polygons_draw(const CUDAPolygons *list, const CUDAMask *mask, int value)
{
    for (int i = 0; i < list->count; i++) {
        const CUDACorner *corner = &list->corner[list->first[i]];
        const int count          = list->first[i + 1] - list->first[i];
        Point points[CUDA_MAX_CORNERS];

        for (int c = 0; c < count; c++)
            points[c] = (Point){llrint(UNIT * in_pixels(&corner[c], 0, mask->width)),
                                llrint(UNIT * in_pixels(&corner[c], 1, mask->height))};
        for (int y = 0; y < mask->height; y++)
            draw_row(mask, y, points, count, value);
    }
}

int ff_cuda_polygons_mask(CUDADevice *dev, CUDABuffer *buffer, CUDAMask *mask, const CUDAPolygons *list, int width,
                          int height)
{
    CUDAMask drawn    = {.words = ff_cuda_blocks(width, 32), .width = width, .height = height};
    const size_t size = sizeof(*drawn.bits) * drawn.words * height;

    if (!(drawn.bits = av_mallocz(size)))
        return AVERROR(ENOMEM);
    ff_cuda_polygons_draw(list, &drawn, 1);
    *mask      = drawn;
    mask->bits = ff_cuda_upload(dev, buffer, drawn.bits, size);
    av_free(drawn.bits);
    return dev->error;
}
