/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The device's part of framediff_cuda.
 */

#include "libavutil/avassert.h"
#include "libavutil/common.h"
#include "libavutil/imgutils.h"
#include "libavutil/mem.h"

#include "motion/framediff.h"

CUDA_KERNEL(framediff_8);
CUDA_KERNEL(framediff_16);
CUDA_KERNEL(sum_drift_8);
CUDA_KERNEL(sum_drift_16);
CUDA_KERNEL(measure_mask);
CUDA_KERNEL(paint_mask);
CUDA_KERNEL(follow_background);

/// Up to this halo, small blocks waste little of their tile.
#define SMALL_HALO 6

static int is_watched(const CUDAMask *zones, int x, int y)
{
    return zones->bits[FFMIN(y, zones->height - 1) * zones->words + FFMIN(x, zones->width - 1) / 32] >>
               FFMIN(x, zones->width - 1) % 32 &
           1;
}

/// Whether all the pixels that share a chroma sample with this one are watched.
static int is_all_watched(const CUDAMask *zones, const CUDAImage *image, int x, int y)
{
    const int w = image->log2_chroma_w, h = image->log2_chroma_h;

    return is_watched(zones, x & ~w, y & ~h) && is_watched(zones, x | w, y & ~h) && is_watched(zones, x & ~w, y | h) &&
           is_watched(zones, x | w, y | h);
}

/// Uploads a picture with ones where it is watched, and the same as a mask; and counts those samples.
static void upload_watched(CUDADevice *dev, CUDAFrameDiff *d, const CUDAImage *image, const CUDAZones *zones)
{
    const CUDAImage *device = ff_cuda_scratch(dev, &d->watched, image);
    const size_t size = d->watched.buffer.size, mask_size = sizeof(uint32_t) * d->mask.words * d->mask.height;
    uint8_t *bytes = dev->error < 0 ? NULL : av_mallocz(mask_size + size), *picture;
    CUDAMask mask  = d->mask;

    if (!bytes) {
        ff_cuda_fail(dev, AVERROR(ENOMEM));
        return;
    }
    mask.bits = memset(bytes, zones->watch.count ? 0 : 0xff, mask_size);
    picture   = bytes + mask_size;
    ff_cuda_polygons_draw(&zones->watch, &mask, 1);
    ff_cuda_polygons_draw(&zones->ignore, &mask, 0);
    for (int i = 0; i < image->nb_planes; i++) {
        const CUDAPlane *p = &device->plane[i];
        uint8_t *row       = picture + (p->data - (uint8_t *)d->watched.buffer.data);

        d->samples[i] = 0;
        for (int y = 0; y < p->height; y++, row += p->pitch) {
            for (int x = 0; x < p->width; x++) {
                if (is_all_watched(&mask, image, x << ff_cuda_log2_w(image, i), y << ff_cuda_log2_h(image, i))) {
                    memset(row + (ptrdiff_t)x * p->step, 0xff, p->step);
                    d->samples[i]++;
                } else if (!i) {
                    mask.bits[y * mask.words + x / 32] &= ~(1U << x % 32);
                }
            }
        }
    }
    if (!d->samples[0])
        av_log(dev->log, AV_LOG_WARNING, "The zones leave nothing of the picture to watch.\n");
    ff_cuda_upload(dev, &d->watched.buffer, picture, size);
    ff_cuda_upload(dev, &d->watched_bits, bytes, mask_size);
    av_free(bytes);
}

void ff_cuda_framediff_watch(CUDADevice *dev, CUDAFrameDiff *d, const CUDAImage *image, const CUDAZones *zones)
{
    d->mask =
        (CUDAMask){NULL, ff_cuda_blocks(image->plane[0].width, 32), image->plane[0].width, image->plane[0].height};
    for (int i = 0; i < image->nb_planes; i++)
        d->samples[i] = (int64_t)image->plane[i].width * image->plane[i].height;
    d->ignores = zones->ignore.count || zones->watch.count;
    if (d->ignores)
        upload_watched(dev, d, image, zones);
    d->pixels = d->samples[0];
    for (int i = 0; i < image->nb_planes; i++)
        d->samples[i] *= image->layout == CUDA_PACKED ? 3 + image->has_alpha : image->plane[i].step / image->bytes;
}

/// Black, with neutral chroma and opaque alpha, in full range.
static uint32_t black_word(const CUDAImage *image, int plane)
{
    const int neutral = image->is_rgb ? 0 : 1 << (image->depth - 1);

    return ff_cuda_image_word(image, plane, (int[]){0, neutral, neutral, (1 << image->depth) - 1});
}

int ff_cuda_framediff_start(CUDADevice *dev, CUDAFrameDiff *d)
{
    const size_t size      = (2 * FRAMEDIFF_BATCH + 1) * sizeof(FrameDiffResults);
    FrameDiffResults *sets = ff_cuda_reserve(dev, &d->result_sets, size);

    if (dev->error < 0)
        return dev->error;
    if (!d->nb_sets)
        ff_cuda_clear(dev, sets, size);
    d->results        = &sets[d->nb_sets++];
    d->nb_comparisons = 0;
    return dev->error;
}

static FrameDiffArgs prepare(CUDAFrameDiff *d, const CUDAImage *frame, const CUDAImage *reference, int components)
{
    FrameDiffArgs args = {.totals = &d->results->totals[d->nb_comparisons++], .clear = d->results[1].totals};

    av_assert0(d->nb_comparisons <= FRAMEDIFF_COMPARISONS);
    for (int i = 0; i < frame->nb_planes; i++) {
        FrameDiffJob *job = &args.job[i];

        job->frame     = frame->plane[i];
        job->reference = reference->plane[i];
        job->valid     = ff_cuda_image_word_mask(frame, i, frame->has_alpha ? 15 : 7);
        job->compared  = ff_cuda_image_word_mask(frame, i, components);
        job->fill      = black_word(frame, i) & ~job->compared;
        job->log2_w    = ff_cuda_log2_w(frame, i);
        job->log2_h    = ff_cuda_log2_h(frame, i);
        if (d->ignores)
            job->watched = d->watched.image.plane[i];
    }
    return args;
}

static CUDAGrid tile_grid(const CUDAImage *frame, const FrameDiffArgs *args)
{
    const int threads = args->erode + args->dilate <= SMALL_HALO ? CUDA_THREADS : TILE_MAX_THREADS;
    CUDAGrid grid     = {.z = frame->nb_planes, .threads = threads, .shared = TILE_SHARED(threads)};

    for (int i = 0; i < frame->nb_planes; i++) {
        const CUDAPlane *plane = &frame->plane[i];
        const int halo         = args->job[i].compared ? args->erode + args->dilate : 0;

        grid.x = FFMAX(grid.x, ff_cuda_blocks(ff_cuda_vectors(plane), TILE_COLUMNS(halo, plane->step)));
        grid.y = FFMAX(grid.y, ff_cuda_blocks(plane->height, TILE_ROWS(halo, threads)));
    }
    return grid;
}

static void launch(CUDADevice *dev, const CUDAImage *frame, const FrameDiffArgs *args)
{
    ff_cuda_launch(dev, frame->bytes == 1 ? &framediff_8 : &framediff_16, tile_grid(frame, args), args);
}

/// If both radii do not fit in one tile, erodes into a scratch picture and leaves the rest to do.
static void erode_first(CUDADevice *dev, CUDAFrameDiff *d, const CUDAImage *frame, FrameDiffArgs *args)
{
    const CUDAImage *eroded = ff_cuda_scratch(dev, &d->eroded, frame);
    FrameDiffArgs first     = *args;

    first.dilate = args->erode = 0;
    for (int i = 0; i < frame->nb_planes; i++) {
        args->job[i].frame = first.job[i].out = eroded->plane[i];
        args->job[i].reference.data           = NULL;
    }
    launch(dev, frame, &first);
}

static void reserve_mask(CUDADevice *dev, CUDAFrameDiff *d)
{
    d->mask.bits = ff_cuda_reserve(dev, &d->mask_bits, sizeof(uint32_t) * d->mask.words * d->mask.height);
}

/// Puts the mask's area and box in totals[0].
static void measure(CUDADevice *dev, const CUDAFrameDiff *d)
{
    ff_cuda_launch(dev, &measure_mask,
                   (CUDAGrid){.x = ff_cuda_blocks((int64_t)d->mask.words * d->mask.height, CUDA_THREADS)},
                   &(MeasureArgs){d->mask, &d->results->totals[0].changed});
}

void ff_cuda_framediff_by_model(CUDADevice *dev, CUDAFrameDiff *d, CUDAModel *model, int max_regions, int min_area)
{
    // A mask that is only the cells enlarged has their regions, which are far quicker to find.
    const int n        = model->log2_cell,
              is_plain = !d->ignores && !d->erode && !d->dilate && !((d->mask.width | d->mask.height) % (1 << n));

    reserve_mask(dev, d);
    if (is_plain) {
        Regions cells = {model->result};

        ff_cuda_join_regions(dev, &d->labels, &cells, NULL);
        ff_cuda_list_regions(dev, &d->results->regions, &cells, max_regions, min_area, 1, n);
    }
    ff_cuda_model_mask(dev, model, &d->mask, d->ignores ? d->watched_bits.data : NULL, d->erode, d->dilate,
                       is_plain ? &d->results->totals[0].changed : NULL);
    if (!is_plain) {
        ff_cuda_label(dev, &d->labels, &d->results->regions, &d->mask, max_regions, min_area, 1);
        measure(dev, d);
    }
}

int ff_cuda_framediff_compare(CUDADevice *dev, CUDAFrameDiff *d, const CUDAImage *frame, const CUDAImage *reference,
                              const CUDAImage *out, int keep_mask)
{
    const int level    = d->threshold * ((1 << frame->depth) - 1) / 255 << frame->shift;
    const int words    = d->mask.words * d->mask.height;
    FrameDiffArgs args = prepare(d, frame, reference, d->components);

    args.erode     = d->erode;
    args.dilate    = d->dilate;
    args.threshold = level * (frame->bytes == 1 ? 0x01010101U : 0x00010001U);
    if (d->erode + d->dilate > TILE_MAX_HALO)
        erode_first(dev, d, frame, &args);

    // Changes in several planes can be counted only once they have met in the mask.
    args.count = frame->layout == CUDA_PACKED || d->components == 1;
    if (keep_mask || !args.count) {
        reserve_mask(dev, d);
        args.mask = d->mask;
        ff_cuda_clear(dev, d->mask.bits, words * sizeof(uint32_t));
    }
    for (int i = 0; out && i < frame->nb_planes; i++)
        args.job[i].out = out->plane[i];
    launch(dev, frame, &args);
    if (!args.count)
        measure(dev, d);
    return dev->error;
}

int ff_cuda_framediff_sum(CUDADevice *dev, CUDAFrameDiff *d, const CUDAImage *frame, const CUDAImage *reference)
{
    const FrameDiffArgs args = prepare(d, frame, reference, 0);

    launch(dev, frame, &args);
    return d->nb_comparisons - 1;
}

static double mean_of(const CUDAFrameDiff *d, uint64_t sad, const CUDAImage *image, int nb_planes)
{
    uint64_t samples = 0;

    for (int i = 0; i < nb_planes; i++)
        samples += d->samples[i];
    return samples ? (double)sad / samples / (1 << image->depth) : 0;
}

int ff_cuda_framediff_drift(CUDADevice *dev, CUDAFrameDiff *d, const CUDAImage *frame, const CUDAImage *moved,
                            const CUDAImage *previous, int before, double noise)
{
    const double step = mean_of(d, 1, frame, frame->nb_planes);
    DriftArgs args    = {prepare(d, frame, moved, 0), .before = &d->results[-1].totals[before],
                         .most_still = step ? llrint(noise / step) : 0, .shift = frame->shift};

    args.most_still -= mean_of(d, args.most_still, frame, frame->nb_planes) > noise; // to the bit as the host judges
    memcpy(args.previous, previous->plane, sizeof(args.previous));
    ff_cuda_launch(dev, frame->bytes == 1 ? &sum_drift_8 : &sum_drift_16, tile_grid(frame, &args.sums), &args);
    return d->nb_comparisons - 1;
}

int ff_cuda_framediff_fetch(CUDADevice *dev, CUDAFrameDiff *d, FrameDiffResults *results, int count)
{
    if (d->nb_sets > FRAMEDIFF_BATCH)
        d->nb_sets = 0;
    return ff_cuda_download(dev, results, d->results + 1 - count, count * sizeof(*results));
}

double ff_cuda_framediff_mean(const CUDAFrameDiff *d, const FrameDiffTotals *totals, const CUDAImage *image,
                              int nb_planes)
{
    uint64_t sad = 0;

    for (int i = 0; i < nb_planes; i++)
        sad += totals->sad[i] >> image->shift;
    return mean_of(d, sad, image, nb_planes);
}

/// @param on, off the components under the mask, and elsewhere if there is no source
static void paint(CUDADevice *dev, const CUDAFrameDiff *d, const CUDAImage *out, const CUDAImage *source,
                  const int on[4], const int off[4])
{
    PaintArgs args = {.mask = d->mask, .bytes = out->bytes};

    for (int i = 0; i < out->nb_planes; i++) {
        args.job[i] = (PaintJob){
            .source  = source ? source->plane[i] : (CUDAPlane){0},
            .out     = out->plane[i],
            .on      = ff_cuda_image_word(out, i, on),
            .off     = ff_cuda_image_word(out, i, off),
            .painted = ff_cuda_image_word_mask(out, i, source || out->is_rgb ? 7 : 1),
            .log2_w  = ff_cuda_log2_w(out, i),
            .log2_h  = ff_cuda_log2_h(out, i),
        };
    }
    ff_cuda_launch(dev, &paint_mask, ff_cuda_vector_grid(out, 32, CUDA_THREADS / 32), &args);
}

void ff_cuda_framediff_draw(CUDADevice *dev, const CUDAFrameDiff *d, const CUDAImage *out, int full_range)
{
    const int unit = 1 << (out->depth - 8), top = 256 * unit - 1, neutral = out->is_rgb ? 0 : 128 * unit;

    paint(dev, d, out, NULL, (int[]){full_range ? top : 235 * unit, top, top, 0},
          (int[]){full_range ? 0 : 16 * unit, neutral, neutral, top});
}

void ff_cuda_framediff_tint(CUDADevice *dev, const CUDAFrameDiff *d, const CUDAImage *out, const CUDAImage *source,
                            const int tint[3])
{
    paint(dev, d, out, source, (int[]){tint[0], tint[1], tint[2], 0}, (int[4]){0});
}

void ff_cuda_framediff_follow(CUDADevice *dev, CUDAFrameDiff *d, const CUDAImage *frame, double rate)
{
    BackgroundArgs args = {
        .frame = *frame, .rounded = *ff_cuda_scratch(dev, &d->background, frame), .rate = lrint(ldexp(rate, 30))};
    size_t start[5] = {0};

    for (int i = 0; i < frame->nb_planes; i++)
        start[i + 1] =
            start[i] + (size_t)ff_cuda_vectors(&frame->plane[i]) * CUDA_VECTOR / frame->bytes * frame->plane[i].height;
    if (!ff_cuda_reserve(dev, &d->average, start[frame->nb_planes] * sizeof(uint32_t)))
        return;
    for (int i = 0; i < frame->nb_planes; i++)
        args.average[i] = (uint32_t *)d->average.data + start[i];
    ff_cuda_launch(dev, &follow_background, ff_cuda_vector_grid(frame, CUDA_THREADS / 4, 1), &args);
}
