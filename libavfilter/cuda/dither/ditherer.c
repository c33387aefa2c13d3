/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Dithers ARGB planes to a palette.
 */

#include <string.h>

#include "libavutil/common.h"
#include "libavutil/mem.h"

#include "colour/oklab.h"
#include "colour/threshold_map.h"
#include "colour/yuv.h"
#include "dither/ditherer.h"
#include "palette/nearest.h"
#include "palette/palette_tree.h"

CUDA_KERNEL(sum_palette_error);
CUDA_KERNEL(dither_directly);
CUDA_KERNEL(dither_nv12);
CUDA_KERNEL(mix_directly);
CUDA_KERNEL(mix_nv12);
CUDA_KERNEL(pack_indices);
CUDA_KERNEL(plans_evict);
CUDA_KERNEL(plans_claim);
CUDA_KERNEL(plans_apply);

#define NB_COLOURS (1 << 24)

/// Thumbnails are searched pixel by pixel; the table of all colours is filled once this many have been.
#define TABLE_WORTHWHILE (1 << 16)

#define MAX_PLANS   (1 << 21)
#define MAX_PLANNED (1 << 20) ///< pixels at a time

/// Uploads what the mode adds to each pixel, or the entry of its plan that each pixel takes.
static void upload_map(CUDADevice *dev, CUDADitherer *d)
{
    const DitherSettings *s = &d->settings;
    const int planned = ff_cuda_dither_mode(s)->kind == DITHER_PLANNED, strength = ff_cuda_dither_strength(s);
    const int spacing = s->mode == DITHER_BLUE_NOISE ? ff_cuda_palette_spacing(&d->nodes) : 0;
    int16_t map[THRESHOLD_MAP_SIZE];
    const int levels = ff_cuda_dither_map(map, s);
    const int size = d->plan_size = FFMIN(levels, PLAN_SIZE);

    for (int i = 0; i < THRESHOLD_MAP_SIZE; i++) {
        const int entry = map[i] * size / levels;

        if (s->mode == DITHER_KNOLL)
            map[i] = entry;
        else if (planned)
            map[i] = ff_cuda_dither_entry(s, entry, size);
        else if (s->mode == DITHER_BAYER)
            map[i] = ((map[i] >> s->bayer_scale) - (32 >> s->bayer_scale)) * strength / DITHER_UNIT;
        else // just under half the spacing each way, so that evenly spaced colours stay as they are
            map[i] = ROUNDED_DIV((int64_t)(2 * map[i] + 1 - levels) * FFMAX(spacing - 1, 0) * strength,
                                 2 * levels * DITHER_UNIT);
    }
    ff_cuda_upload(dev, &d->map, map, sizeof(map));
}

static void upload_pairs(CUDADevice *dev, CUDADitherer *d)
{
    uint16_t *pairs;
    const int count = ff_cuda_palette_pairs(&pairs, &d->nodes);

    if (count < 0)
        ff_cuda_fail(dev, count);
    else
        ff_cuda_upload(dev, &d->pairs, pairs, count * sizeof(*pairs));
    av_free(pairs);
}

static int last_index(const CUDADitherer *d)
{
    int last = d->lookup.transparent;

    for (int i = 0; i < d->nodes.nb_nodes; i++)
        last = FFMAX(last, d->nodes.node[i].index);
    return last;
}

int ff_cuda_ditherer_set(CUDADevice *dev, CUDADitherer *d, const CUDAPalette *palette, const DitherSettings *settings)
{
    const int needs                 = ff_cuda_dither_mode(settings)->needs;
    const enum PaletteMetric metric = needs & NEEDS_LUMA_METRIC ? METRIC_LUMA : METRIC_OKLAB;
    const int same_colours          = palette->count == d->palette.count &&
                             !memcmp(palette->colour, d->palette.colour, palette->count * sizeof(uint32_t));
    const int same_table = same_colours && metric == d->nodes.metric;

    if (same_colours && ff_cuda_same_settings(settings, &d->settings))
        return 0;
    if (ff_cuda_ditherer_finish(dev, d) < 0)
        return dev->error;
    ff_cuda_palette_nodes(&d->nodes, palette, metric);
    if (!d->nodes.nb_nodes) {
        av_log(dev->log, AV_LOG_ERROR, "The palette has no opaque colour.\n");
        ff_cuda_fail(dev, AVERROR(EINVAL));
        return dev->error;
    }
    d->palette         = *palette;
    d->settings        = *settings;
    d->pixels_searched = 0;
    d->is_fresh        = 1;
    d->lookup          = (PaletteLookup){
                 .palette = ff_cuda_upload(dev, &d->device_palette, &d->nodes, sizeof(d->nodes)),
                 .oklab   = metric == METRIC_OKLAB ? ff_cuda_oklab_tables(dev, &d->oklab) : NULL,
                 .table   = same_table ? d->lookup.table : NULL,
    };
    for (int i = 0; i < palette->count; i++) {
        if (palette->colour[i] >> 24 < settings->alpha_threshold) {
            d->lookup.transparent     = i;
            d->lookup.alpha_threshold = settings->alpha_threshold;
        }
    }
    if (d->pack && last_index(d) >> d->pack) {
        av_log(dev->log, AV_LOG_ERROR, "pack=%d holds indices up to %d, but the palette uses %d. Give a larger pack.\n",
               d->pack, (1 << d->pack) - 1, last_index(d));
        ff_cuda_fail(dev, AVERROR(EINVAL));
    }
    if (settings->faithful) {
        ff_cuda_faithful_set(dev, &d->faithful, &d->nodes, &d->lookup, settings);
        return dev->error;
    }
    upload_map(dev, d);
    if (needs & NEEDS_PAIRS)
        upload_pairs(dev, d);
    return dev->error;
}

/// Whether the table is filled, or will be for this plane.
static int has_table_for(const CUDADitherer *d, const CUDAPlane *plane)
{
    return d->lookup.table || d->pixels_searched + (int64_t)plane->width * plane->height >= TABLE_WORTHWHILE;
}

/// The lookup to use for a plane.
static PaletteLookup lookup_for(CUDADevice *dev, CUDADitherer *d, const CUDAPlane *argb)
{
    if (!has_table_for(d, argb))
        d->pixels_searched += argb->width * argb->height;
    else if (!d->lookup.table)
        ff_cuda_nearest_table(dev, &d->table, &d->lookup, d->nodes.metric);
    return d->lookup;
}

/// Reading the table ahead pays if the L2 holds it twice, and the picture takes longer than that.
static int table_readers(const CUDADevice *dev, const DiffuseArgs *args)
{
    return args->lookup.table && dev->l2_size > 2 * NEAREST_TABLE_SIZE && args->nb_bands >= 8
               ? DIFFUSE_SLICES * DIFFUSE_READERS
               : 0;
}

/// All the queued pictures at once.
static void diffuse(CUDADevice *dev, CUDADitherer *d)
{
    const DitherMode *mode = ff_cuda_dither_mode(&d->settings);
    const CUDAPlane *first = &d->queued[0]->argb.current;
    const int bands = ff_cuda_blocks(first->height, DIFFUSE_BAND), faithful = d->settings.faithful;
    const size_t words = DIFFUSE_HANDOFF_WORDS(first->width, bands), size = d->nb_queued * words * sizeof(uint32_t);
    uint32_t *handoff = ff_cuda_reserve(dev, &d->handoff, size);
    DiffuseArgs args  = {
         .inks = d->faithful.args.inks, .strength = ff_cuda_dither_strength(&d->settings), .nb_bands = bands};

    for (int i = 0; i < d->nb_queued && dev->error >= 0; i++) {
        DitherJob *job = d->queued[i];

        args.job[i] = (DiffuseJob){job->argb.current, job->indices, .handoff = handoff + i * words};
        if (faithful)
            args.job[i].argb = ff_cuda_faithful_aims(dev, &d->faithful, &job->aims, &job->argb.current);
        else
            args.lookup = lookup_for(dev, d, &job->argb.current);
        if (d->settings.rectangle && !d->is_fresh)
            args.job[i].changes = ff_cuda_argb_changes(dev, &job->argb);
    }
    ff_cuda_clear(dev, handoff, size);
    ff_cuda_launch(dev, faithful ? &mode->faithful : &mode->kernel,
                   (CUDAGrid){bands + table_readers(dev, &args), d->nb_queued, .threads = DIFFUSE_THREADS}, &args);
}

static void fill_gamma(void *data)
{
    PlanGamma *gamma = data;

    for (int i = 0; i < 256; i++)
        gamma->light[i] = lrint(ldexp(pow(i / 255.0, 2.2), 24));
    for (int i = 0; i < PLAN_LEVELS; i++)
        gamma->step[i] = llrint(ldexp(pow((i + 0.5) / PLAN_LEVELS, 2.2), 32));
}

/// Gives the arguments a table of plans with room for some frames' worth of colours.
static void reserve_plans(CUDADevice *dev, CUDADitherer *d, PlanArgs *args, int64_t pixels)
{
    const uint32_t capacity = FFMIN(4 * pixels, MAX_PLANS);

    args->slot_of   = ff_cuda_reserve(dev, &d->slots, NB_COLOURS * sizeof(uint32_t));
    args->colour_of = ff_cuda_reserve(dev, &d->plan_colours, capacity * sizeof(uint32_t));
    args->plans     = ff_cuda_reserve(dev, &d->plans, (size_t)capacity * PLAN_SIZE);
    args->counters  = ff_cuda_reserve(dev, &d->counters, sizeof(PlanCounters));
    if (d->is_fresh || capacity != d->plan_capacity) {
        ff_cuda_clear(dev, args->slot_of, NB_COLOURS * sizeof(uint32_t));
        ff_cuda_clear(dev, args->counters, sizeof(PlanCounters));
    }
    d->plan_capacity = capacity;
}

static CUDAPlane rows_of(CUDAPlane plane, int top, int count)
{
    plane.data += (ptrdiff_t)top * plane.pitch;
    plane.height = FFMIN(count, plane.height - top);
    return plane;
}

/// The plans that take a multiprocessor some milliseconds.
static int plans_in_a_turn(const CUDADitherer *d)
{
    const int nodes = d->nodes.nb_nodes, mode = d->settings.mode;

    if (mode == DITHER_YLILUOMA1 && d->settings.three_colours)
        return (1 << 21) / (nodes * nodes);
    return (mode == DITHER_KNOLL ? 1 << 22 : mode == DITHER_YLILUOMA3 ? 1 << 16 : 1 << 19) / nodes;
}

static void follow_plans(CUDADevice *dev, CUDADitherer *d, const CUDAPlane *argb, const CUDAPlane *indices)
{
    const DitherSettings *s  = &d->settings;
    const DitherMode *mode   = ff_cuda_dither_mode(s);
    const int rows           = FFMIN(MAX_PLANNED / argb->width, argb->height);
    const CUDAGrid whole_gpu = {.x = dev->nb_multiprocessors * 8};
    PlanArgs args            = {
                   .lookup        = mode->needs & NEEDS_NEAREST ? lookup_for(dev, d, argb) : d->lookup,
                   .is_pair       = !!(mode->needs & NEEDS_PAIRS),
                   .at_once       = ff_cuda_at_once(dev, plans_in_a_turn(d), MAX_PLANNED),
                   .three_colours = s->three_colours,
                   .size          = d->plan_size,
                   .knoll_factor  = lrint(0.09 * s->strength * 65536),
                   .thresholds    = d->map.data,
                   .gamma         = ff_cuda_table(dev, &d->gamma, sizeof(PlanGamma), fill_gamma),
                   .pairs         = d->pairs.data,
    };

    reserve_plans(dev, d, &args, (int64_t)argb->width * argb->height);
    args.evict_above = d->plan_capacity - rows * argb->width;
    for (args.top = 0; args.top < argb->height && dev->error >= 0; args.top += rows) {
        CUDAGrid pixels = {.x = ff_cuda_blocks(argb->width, CUDA_THREADS)};

        args.argb    = rows_of(*argb, args.top, rows);
        args.indices = rows_of(*indices, args.top, rows);
        pixels.y     = args.argb.height;
        ff_cuda_launch(dev, &plans_evict, whole_gpu, &args);
        ff_cuda_launch(dev, &plans_claim, pixels, &args);
        for (args.from = 0; args.from < argb->width * args.argb.height; args.from += args.at_once)
            ff_cuda_launch(dev, &mode->kernel, whole_gpu, &args);
        ff_cuda_launch(dev, &plans_apply, pixels, &args);
    }
}

int ff_cuda_ditherer_can_go_direct(const CUDADitherer *d, const DitherJob *job)
{
    if (job->out->format != AV_PIX_FMT_CUDA)
        return 0;
    if (d->settings.faithful)
        return d->faithful.made == MIXES_ALL;
    return ff_cuda_dither_mode(&d->settings)->kind == DITHER_ORDERED && has_table_for(d, &job->image.plane[0]);
}

int ff_cuda_ditherer_direct(CUDADevice *dev, CUDADitherer *d, const DitherJob *job, const CUDAImage *src,
                            const AVFrame *from)
{
    const int is_nv12 = src->format == AV_PIX_FMT_NV12 && job->image.format == AV_PIX_FMT_NV12;
    FramePair frames  = {*src, job->image};
    CUDAGrid grid;
    int ret;

    if ((ret = ff_cuda_yuv_to_rgb(dev->log, &frames.to_rgb, src, from)) < 0 ||
        (ret = ff_cuda_rgb_to_yuv(dev->log, &frames.to_yuv, &job->image, job->out)) < 0)
        return ret;
    grid = ff_cuda_store_grid(dev, &job->image, CUDA_RUN, 8);
    if (d->settings.faithful)
        ff_cuda_launch(dev, is_nv12 ? &mix_nv12 : &mix_directly, grid, &(MixFrameArgs){d->faithful.args, frames});
    else
        ff_cuda_launch(dev, is_nv12 ? &dither_nv12 : &dither_directly, grid,
                       &(DirectArgs){{lookup_for(dev, d, &src->plane[0]), .offsets = d->map.data}, frames});
    return 0;
}

void ff_cuda_ditherer_queue(CUDADevice *dev, CUDADitherer *d, DitherJob *job)
{
    job->indices = ff_cuda_scratch_plane(dev, &job->index_plane, job->argb.current.width, job->argb.current.height, 1);
    d->queued[d->nb_queued++] = job;
}

static int write_frame(CUDADevice *dev, CUDADitherer *d, const DitherJob *job)
{
    if (job->out->format == AV_PIX_FMT_GRAY8) {
        const PackArgs args = {job->indices,
                               ff_cuda_scratch_plane(dev, &d->packed, job->out->width, job->out->height, 1), d->pack};

        ff_cuda_launch(dev, &pack_indices, (CUDAGrid){ff_cuda_blocks(job->out->width, CUDA_THREADS), job->out->height},
                       &args);
        return ff_cuda_download_plane(dev, job->out->data[0], job->out->linesize[0], &args.bytes);
    }
    if (job->out->format != AV_PIX_FMT_PAL8)
        return ff_cuda_expand_indices(dev, &job->image, job->out, &job->indices, d->lookup.palette->colour);
    ff_cuda_palette_pad((uint32_t *)job->out->data[1], &d->palette);
    return ff_cuda_download_plane(dev, job->out->data[0], job->out->linesize[0], &job->indices);
}

int ff_cuda_ditherer_finish(CUDADevice *dev, CUDADitherer *d)
{
    const DitherMode *mode = ff_cuda_dither_mode(&d->settings);

    if (d->nb_queued && mode->kind == DITHER_DIFFUSION)
        diffuse(dev, d);
    for (int i = 0; i < d->nb_queued; i++) {
        const DitherJob *job = d->queued[i];
        const CUDAPlane *in  = &job->argb.current;

        if (mode->kind != DITHER_DIFFUSION && d->settings.faithful)
            ff_cuda_faithful_mix(dev, &d->faithful, &d->settings, in, &job->indices);
        else if (mode->kind == DITHER_PLANNED)
            follow_plans(dev, d, in, &job->indices);
        else if (mode->kind == DITHER_ORDERED)
            ff_cuda_launch(dev, &mode->kernel, ff_cuda_run_grid(in->width, in->height),
                           &(OrderedArgs){lookup_for(dev, d, in), *in, job->indices, d->map.data});
        d->is_fresh = 0;
        ff_cuda_fail(dev, write_frame(dev, d, job));
    }
    d->nb_queued = 0;
    return dev->error;
}

int ff_cuda_ditherer_mse(CUDADevice *dev, CUDADitherer *d, const DitherJob *jobs, int count, double *mse)
{
    const int width = jobs->argb.current.width, height = jobs->argb.current.height;
    uint64_t sums[DIFFUSE_FRAMES] = {0}, *on_device = ff_cuda_reserve(dev, &d->mse, sizeof(sums));

    ff_cuda_clear(dev, on_device, sizeof(sums));
    for (int i = 0; i < count && dev->error >= 0; i++)
        ff_cuda_launch(
            dev, &sum_palette_error, ff_cuda_run_grid(width, height),
            &(PaletteErrorArgs){lookup_for(dev, d, &jobs[i].argb.current), jobs[i].argb.current, on_device + i});
    ff_cuda_download(dev, sums, on_device, sizeof(sums));
    for (int i = 0; i < count; i++)
        mse[i] = (double)sums[i] / width / height;
    return dev->error;
}
