/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Hides boxes, polygons and masks in a picture.
 */

#include <math.h>

#include "libavutil/common.h"
#include "libavutil/mathematics.h"
#include "libavutil/mem.h"

#include "blur/redactor.h"

CUDA_KERNEL(sum_cells_8);
CUDA_KERNEL(sum_cells_16);
CUDA_KERNEL(sum_large_cells);
CUDA_KERNEL(redact_8);
CUDA_KERNEL(redact_16);
CUDA_KERNEL(mark_hidden);
CUDA_KERNEL(read_mask);

#define FAR (8 * CUDA_MAX_SIDE) ///< coordinates beyond this would overflow in the kernels

/// A mask, or all but the shapes, may hold things of any size. They count as a box with this share of the picture's
/// side.
#define UNKNOWN_SIZE 0.25

static int level_for(const CUDARedactor *r, double width, double height)
{
    int level = REDACT_LEAST_LEVEL;

    while (level < REDACT_MOST_LEVEL && ldexp(r->cells_across, level) < sqrt(width * height))
        level++;
    return level;
}

static int add_shape(void *log, CUDARedactor *r, const double bounds[4], int outline, int level)
{
    const int unit[2] = {1 << r->shape.log2_chroma_w, 1 << r->shape.log2_chroma_h};
    const int size[2] = {r->shape.plane[0].width, r->shape.plane[0].height};
    RedactShape *list;
    int edge[4];

    for (int i = 0; i < 2; i++) {
        if (!(bounds[i] < bounds[i + 2] && bounds[i] < size[i] && bounds[i + 2] > 0))
            return 0;
        if (outline == REDACT_ELLIPSE && (bounds[i] < -FAR || bounds[i + 2] > FAR))
            outline = REDACT_RECTANGLE;
        edge[i]     = (int)floor(FFMAX(bounds[i], -FAR)) & -unit[i];
        edge[i + 2] = FFALIGN((int)ceil(FFMIN(bounds[i + 2], FAR)), unit[i]);
    }
    if (r->nb_shapes - r->nb_fixed == REDACT_MAX_SHAPES) {
        av_log(log, AV_LOG_ERROR, "With those that are held, a frame has more than %d boxes. Lower hold.\n",
               REDACT_MAX_SHAPES);
        return AVERROR(EINVAL);
    }
    if (!(list = av_fast_realloc(r->shapes, &r->allocated, (r->nb_shapes + 1) * sizeof(*list))))
        return AVERROR(ENOMEM);
    r->shapes            = list;
    list[r->nb_shapes++] = (RedactShape){edge[0], edge[1], edge[2], edge[3], outline, level};
    return 0;
}

void ff_cuda_redactor_grow(const CUDARedactor *r, const float box[4], double bounds[4])
{
    // The least ellipse around a rectangle is sqrt(2) times as wide and high.
    const double growth = ((1 + 2 * r->margin) * (r->outline == REDACT_ELLIPSE ? M_SQRT2 : 1) - 1) / 2;

    for (int i = 0; i < 4; i++)
        bounds[i] = box[i] + growth * ((double)box[i] - box[i ^ 2]);
}

int ff_cuda_redactor_add(void *log, CUDARedactor *r, const float box[4])
{
    double bounds[4];

    ff_cuda_redactor_grow(r, box, bounds);
    return add_shape(log, r, bounds, r->outline,
                     r->invert ? 0 : level_for(r, (double)box[2] - box[0], (double)box[3] - box[1]));
}

int ff_cuda_redactor_configure(CUDADevice *dev, CUDARedactor *r, const CUDAImage *image, const CUDAPolygons *polygons,
                               int has_mask)
{
    const int width = image->plane[0].width, height = image->plane[0].height;
    int ret = 0;

    r->shape     = *image;
    r->nb_shapes = r->nb_fixed = 0;
    r->blur.radius[BLUR_LUMA]  = r->feather;
    r->blur.power[BLUR_LUMA] = r->blur.columns = r->blur.warned = 1;
    if (has_mask || r->invert)
        ret = add_shape(dev->log, r, (double[]){0, 0, width, height}, REDACT_LEVEL_ONLY,
                        level_for(r, UNKNOWN_SIZE * width, UNKNOWN_SIZE * height));
    for (int i = 0; i < polygons->count && ret >= 0 && !r->invert; i++) {
        const int before = r->nb_shapes;
        double b[4];

        ff_cuda_polygon_bounds(polygons, i, width, height, b);
        ret = add_shape(dev->log, r, b, REDACT_LEVEL_ONLY, level_for(r, b[2] - b[0], b[3] - b[1]));
        // Fractions of the picture, taken as pixels, would hide the first pixel alone.
        if (ret >= 0 && (r->nb_shapes == before ||
                         (b[2] <= 1 && b[3] <= 1 && (b[2] - b[0]) * (b[3] - b[1]) < 1 && width * height > 4))) {
            av_log(dev->log, AV_LOG_ERROR,
                   "Polygon %d has no area in the picture of %dx%d. Give its corners in pixels, or with %%.\n", i + 1,
                   width, height);
            ret = AVERROR(EINVAL);
        }
    }
    r->nb_fixed = r->nb_shapes;
    if (ret >= 0 && polygons->count)
        ret = ff_cuda_polygons_mask(dev, &r->polygon_bits, &r->polygons, polygons, width, height);
    r->mask = r->polygons;
    return ret;
}

void ff_cuda_redactor_uninit(CUDARedactor *r)
{
    av_freep(&r->shapes);
}

void ff_cuda_redactor_mask(CUDADevice *dev, CUDARedactor *r, const CUDAImage *image, int threshold)
{
    const int width = image->plane[0].width, height = image->plane[0].height, words = ff_cuda_blocks(width, 32);

    r->mask = (CUDAMask){ff_cuda_reserve(dev, &r->mask_bits, sizeof(uint32_t) * words * height), words, width, height};
    ff_cuda_launch(dev, &read_mask, (CUDAGrid){ff_cuda_blocks(width, CUDA_THREADS), height},
                   &(ReadMaskArgs){*image, threshold, r->polygons, r->mask});
}

static void sum_cells(CUDADevice *dev, CUDARedactor *r, RedactArgs *a, int nb_planes)
{
    const CUDAGrid tiles = {REDACT_CELLS(a->width, REDACT_TILE_LEVEL), REDACT_CELLS(a->height, REDACT_TILE_LEVEL),
                            nb_planes};
    int count            = 0;

    for (int level = REDACT_LEAST_LEVEL; level <= REDACT_MOST_LEVEL; level++) {
        a->first_cell[level] = count;
        count += REDACT_CELLS(a->width, level) * REDACT_CELLS(a->height, level);
    }
    if (!ff_cuda_reserve(dev, &r->cells, sizeof(uint32_t) * count * nb_planes))
        return;
    for (int i = 0; i < nb_planes; i++)
        a->plane[i].cells = (uint32_t *)r->cells.data + (ptrdiff_t)i * count;
    a->lowest_level = REDACT_MOST_LEVEL;
    for (const RedactShape *s = r->shapes; s < r->shapes + r->nb_shapes; s++) {
        a->lowest_level  = FFMIN(a->lowest_level, s->level ? s->level : REDACT_MOST_LEVEL);
        a->highest_level = FFMAX(a->highest_level, s->level);
    }
    ff_cuda_launch(dev, a->bytes == 1 ? &sum_cells_8 : &sum_cells_16, tiles, a);
    if (a->highest_level > REDACT_TILE_LEVEL)
        ff_cuda_launch(dev, &sum_large_cells,
                       (CUDAGrid){ff_cuda_blocks((int64_t)tiles.x * tiles.y, CUDA_THREADS),
                                  a->highest_level - REDACT_TILE_LEVEL, nb_planes},
                       a);
}

static void soften(CUDADevice *dev, CUDARedactor *r, RedactArgs *a)
{
    const CUDAImage grey = {
        {{.width = a->width, .height = a->height, .step = 1}}, .nb_planes = 1, .bytes = 1, .depth = 8};

    a->soft = ff_cuda_scratch(dev, &r->hard, &grey)->plane[0];
    ff_cuda_launch(dev, &mark_hidden, ff_cuda_vector_grid(&grey, REDACT_VECTORS, REDACT_ROWS), a);
    ff_cuda_blur(dev, &r->blur, ff_cuda_scratch(dev, &r->soft, &grey), &r->hard.image);
    a->soft = r->soft.image.plane[0];
}

void ff_cuda_redact(CUDADevice *dev, CUDARedactor *r, const CUDAImage *dst, const CUDAImage *src, const int fill[4])
{
    RedactArgs a = {
        .width     = src->plane[0].width,
        .height    = src->plane[0].height,
        .bytes     = src->bytes,
        .shift     = src->shift,
        .unit_w    = 1 << src->log2_chroma_w,
        .unit_h    = 1 << src->log2_chroma_h,
        .nb_shapes = r->nb_shapes,
        .mask      = r->mask,
        .mode      = r->mode,
        .invert    = r->invert,
        .feather   = r->feather,
    };

    ff_cuda_reserve(dev, &r->device_shapes, (REDACT_MAX_SHAPES + r->nb_fixed) * sizeof(RedactShape));
    a.shapes = ff_cuda_upload(dev, &r->device_shapes, r->shapes, r->nb_shapes * sizeof(RedactShape));
    for (int i = 0; i < src->nb_planes; i++)
        a.plane[i] = (RedactPlane){src->plane[i], dst->plane[i], ff_cuda_log2_w(src, i), ff_cuda_log2_h(src, i),
                                   ff_cuda_image_word(src, i, fill)};
    if (r->mode != REDACT_FILL)
        sum_cells(dev, r, &a, src->nb_planes);
    if (r->feather)
        soften(dev, r, &a);
    ff_cuda_launch(dev, a.bytes == 1 ? &redact_8 : &redact_16, ff_cuda_vector_grid(src, REDACT_VECTORS, REDACT_ROWS),
                   &a);
}
