/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Chooses and launches the kernels that scale, rotate and convert a picture.
 */

#include <assert.h>

#include "libavutil/common.h"
#include "libavutil/pixdesc.h"

#include "colour/threshold_map.h"
#include "colour/yuv.h"
#include "resample/converter.h"

CUDA_KERNEL(scale_columns_8);
CUDA_KERNEL(scale_columns_16);
CUDA_KERNEL(scale_columns_float);
CUDA_KERNEL(scale_columns_weighted);
CUDA_KERNEL(convert_planes);
CUDA_KERNEL(scale_rows_to_planes);
CUDA_KERNEL(convert_pixels);
CUDA_KERNEL(recolour_pixels);
CUDA_KERNEL(tone_map_p010);
CUDA_KERNEL(rotate_pixels);
CUDA_KERNEL(scale_rows_to_pixels);
CUDA_KERNEL(scale_rows_to_packed);

/// One conversion's pictures and tags.
typedef struct Job {
    CUDADevice *dev;
    CUDAConverter *c;
    const CUDAImage *dst, *src;
    const AVFrame *to, *from;
    int keeps_components; ///< else it goes by way of RGB
} Job;

/// A component's samples along one axis. Places are in luma samples, from the picture's edge.
typedef struct Axis {
    int pixels, samples, spacing;
    double first;
} Axis;

static Axis axis_of(const CUDAImage *image, int is_chroma, int vertical)
{
    const int log2   = is_chroma ? (vertical ? image->log2_chroma_h : image->log2_chroma_w) : 0;
    const int pixels = vertical ? image->plane[0].height : image->plane[0].width;
    const int siting = !log2 ? 0 : vertical ? image->chroma_y : image->chroma_x;

    return (Axis){pixels, AV_CEIL_RSHIFT(pixels, log2), 1 << log2, (1 + siting) / 2.0};
}

/// The output's axis that a stored one becomes.
static int output_axis(const Job *j, int vertical)
{
    return vertical ^ !!(j->c->orientation & CUDA_TRANSPOSE);
}

static int resamples(const Job *j, int is_chroma)
{
    for (int vertical = 0; vertical < 2; vertical++) {
        const Axis in  = axis_of(j->src, is_chroma, vertical),
                   out = axis_of(j->dst, is_chroma, output_axis(j, vertical));

        if (in.pixels != out.pixels || in.spacing != out.spacing || j->c->bars[vertical])
            return 1;
    }
    return 0;
}

static Taps taps_for(const Job *j, int is_chroma, int vertical)
{
    const Axis in      = axis_of(j->src, is_chroma, vertical);
    const Axis out     = axis_of(j->dst, is_chroma && j->keeps_components, output_axis(j, vertical));
    const int bar      = j->c->bars[output_axis(j, vertical)],
              flips    = j->c->orientation & (vertical ? CUDA_FLIP_Y : CUDA_FLIP_X);
    const double ratio = (flips ? -1.0 : 1.0) * in.pixels / (out.pixels - 2 * bar);

    return ff_cuda_taps(j->dev, &j->c->taps[is_chroma][vertical],
                        &(TapsPlan){
                            .start     = ((flips ? in.pixels : 0) + (out.first - bar) * ratio - in.first) / in.spacing,
                            .step      = ratio * out.spacing / in.spacing,
                            .inputs    = in.samples,
                            .outputs   = out.samples,
                            .begin     = bar / out.spacing,
                            .end       = out.samples - bar / out.spacing,
                            .scaler    = j->c->scaler,
                            .alignment = vertical ? 1 : TAP_GROUP,
                        });
}

static int describe_source(const Job *j, ConvertSource *s)
{
    const AVComponentDescriptor *comp = av_pix_fmt_desc_get(j->src->format)->comp;
    const float *real                 = s->to_rgb.real;
    int ret;

    s->image       = *j->src;
    s->orientation = j->c->orientation;
    if (!j->keeps_components && (ret = ff_cuda_yuv_to_rgb(j->dev->log, &s->to_rgb, j->src, j->from)) < 0)
        return ret;
    s->image.has_alpha &= j->dst->has_alpha;
    for (int k = 0; k < 3 + s->image.has_alpha; k++) {
        const CUDACodeRange range = ff_cuda_code_range(j->src, j->from, k);

        s->component[k] = (Component){j->src->plane[comp[k].plane], 1.0 / range.span, -1.0 * range.zero / range.span};
        s->component[k].stored.data += comp[k].offset;
    }
    for (int k = 0; k < 3; k++) {
        const float span = CUDA_CHROMA_SCALE / s->component[1].scale;
        const float u[3] = {0, real[CUDA_GU], real[CUDA_BU]}, v[3] = {real[CUDA_RV], real[CUDA_GV], 0};

        s->value_to_rgb[k][0] = j->src->is_rgb || s->is_weighted ? k == 0 : 1;
        s->value_to_rgb[k][1] = j->src->is_rgb || s->is_weighted ? k == 1 : u[k] * span;
        s->value_to_rgb[k][2] = j->src->is_rgb || s->is_weighted ? k == 2 : v[k] * span;
    }
    return 0;
}

/// A warp for every 128 samples in a row, in a layer for each plane.
static CUDAGrid sample_grid(const CUDAImage *image, int nb_planes, int rows)
{
    CUDAGrid grid = {.y = ff_cuda_blocks(rows, CUDA_RUN_ROWS), .z = nb_planes};

    for (int i = 0; i < nb_planes; i++)
        grid.x = FFMAX(grid.x, ff_cuda_blocks(image->plane[i].width * image->plane[i].step / image->bytes, 128));
    return grid;
}

static void scale_columns(const Job *j, ConvertSource *s)
{
    static const CUDAKernel *const by_bytes[] = {&scale_columns_8, &scale_columns_16, &scale_columns_float};
    int rows                                  = 0;

    for (int k = 0; k < 3 + s->image.has_alpha; k++) {
        const int is_chroma = ff_cuda_is_chroma(j->src, k) && !s->is_weighted;
        Component *c        = &s->component[k];

        c->horizontal = taps_for(j, is_chroma, 0);
        c->vertical   = taps_for(j, is_chroma, 1);
        // Rows have room for the taps past their end, whose weights are 0.
        c->columns = ff_cuda_scratch_plane(
            j->dev, &j->c->columns[k],
            axis_of(j->src, is_chroma, 0).samples + c->horizontal.groups * TAP_GROUP + CUDA_RUN, c->vertical.count, 4);
        rows = FFMAX(rows, c->vertical.count);
    }
    if (s->is_weighted)
        ff_cuda_launch(j->dev, &scale_columns_weighted, ff_cuda_run_grid(j->src->plane[0].width, rows), s);
    else
        ff_cuda_launch(j->dev, by_bytes[j->src->bytes / 2],
                       sample_grid(j->src, FFMIN(j->src->nb_planes, 3 + s->image.has_alpha), rows), s);
}

static void fill_noise(void *table)
{
    int16_t ranks[THRESHOLD_MAP_SIZE];
    const int levels = ff_cuda_threshold_map(ranks, MAP_BLUE_NOISE);

    static_assert(CUDA_NOISE_SIDE == THRESHOLD_MAP_SIDE, "the storer takes one map");
    // A little under half a code each way, so that a value that is a code stays that code.
    for (int i = 0; i < THRESHOLD_MAP_SIZE; i++)
        ((float *)table)[i] = 0.98 * ((ranks[i] + 0.5) / levels - 0.5);
}

static const float *noise_for(const Job *j)
{
    if (j->dst->depth >= j->src->depth)
        return NULL;
    return ff_cuda_table(j->dev, &j->c->noise, THRESHOLD_MAP_SIZE * sizeof(float), fill_noise);
}

static void write_planes(const Job *j, PlaneArgs *args, int scales)
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(j->dst->format);
    const double top               = ldexp(1, j->dst->depth) - 1;

    for (int k = 0; k < (j->dst->layout == CUDA_PACKED ? 4 : desc->nb_components); k++) {
        const AVComponentDescriptor comp = k < desc->nb_components ? desc->comp[k] : (AVComponentDescriptor){0, 4, 3};
        const CUDACodeRange range        = ff_cuda_code_range(j->dst, j->to, k);
        PlaneJob *job                    = &args->job[comp.plane];

        for (int i = comp.offset / j->dst->bytes; i < 4; i += comp.step / j->dst->bytes) {
            job->component[i] = k;
            job->scale[i]     = range.span / top;
            job->offset[i]    = range.zero / top;
        }
    }
    args->dst   = *j->dst;
    args->noise = noise_for(j);
    ff_cuda_launch(j->dev, scales ? &scale_rows_to_planes : &convert_planes,
                   sample_grid(j->dst, j->dst->nb_planes, j->dst->plane[0].height), args);
}

static int write_pixels(const Job *j, const ConvertSource *source, int scales)
{
    PixelArgs args           = {*source, j->c->recolour.args, *j->dst, {.noise = noise_for(j)}};
    const CUDAKernel *kernel = args.recolour.from.curve ? &recolour_pixels : &convert_pixels;
    const int ret            = ff_cuda_rgb_to_yuv(j->dev->log, &args.to_yuv, j->dst, j->to);

    if (ret < 0)
        return ret;
    if (scales && j->dst->layout == CUDA_PACKED && !source->image.has_alpha && !args.recolour.from.curve) {
        ff_cuda_launch(j->dev, &scale_rows_to_packed,
                       ff_cuda_run_grid(j->dst->plane[0].width * CUDA_RUN, j->dst->plane[0].height), &args);
        return 0;
    }
    if (scales || source->orientation)
        kernel = scales ? &scale_rows_to_pixels : &rotate_pixels;
    else if (j->src->format == AV_PIX_FMT_P010 && j->dst->format == AV_PIX_FMT_NV12 && args.recolour.tone &&
             args.recolour.to_bt1886)
        kernel = &tone_map_p010;
    ff_cuda_launch(j->dev, kernel, ff_cuda_store_grid(j->dev, j->dst, scales || source->orientation ? 4 : CUDA_RUN, 6),
                   &args);
    return 0;
}

static int same_matrix(const AVFrame *a, const AVFrame *b)
{
    const int bt601 = 1 << AVCOL_SPC_UNSPECIFIED | 1 << AVCOL_SPC_BT470BG | 1 << AVCOL_SPC_SMPTE170M;

    return a->colorspace == b->colorspace || (bt601 >> a->colorspace & bt601 >> b->colorspace & 1);
}

static int is_copy(const Job *j)
{
    return !j->c->orientation && j->src->format == j->dst->format &&
           ff_cuda_code_range(j->src, j->from, 0).span == ff_cuda_code_range(j->dst, j->to, 0).span;
}

int ff_cuda_convert(CUDADevice *dev, CUDAConverter *c, const CUDAImage *dst, AVFrame *to, const CUDAImage *src,
                    const AVFrame *from)
{
    CUDAImage sited = *dst;
    Job j           = {dev, c, &sited, src, to, from};
    PlaneArgs args  = {.src.is_weighted = src->has_alpha && dst->has_alpha && resamples(&j, 0)};
    int scales, ret;

    if ((ret = ff_cuda_refuse_lab(dev->log, from)) < 0 || (ret = ff_cuda_refuse_dolby_vision(dev->log, from)) < 0 ||
        (ret = ff_cuda_recolour(dev, &c->recolour, to, from)) < 0)
        return ret;
    j.keeps_components = !args.src.is_weighted && !c->recolour.args.from.curve && src->is_rgb == dst->is_rgb &&
                         (src->is_rgb || same_matrix(to, from));
    scales = resamples(&j, 0) || (j.keeps_components && resamples(&j, 1));

    // Samples that are only moved keep their siting, as in the transpose and flip filters.
    to->chroma_location = !dst->log2_chroma_w             ? AVCHROMA_LOC_UNSPECIFIED
                          : j.keeps_components && !scales ? from->chroma_location
                                                          : AVCHROMA_LOC_LEFT;
    sited.chroma_x      = 0;
    sited.chroma_y      = 1;
    if (j.keeps_components && !scales && is_copy(&j)) {
        ff_cuda_image_copy(dev, dst, src);
        return 0;
    }
    if ((ret = describe_source(&j, &args.src)) < 0)
        return ret;
    if (scales)
        scale_columns(&j, &args.src);
    if (!j.keeps_components)
        return write_pixels(&j, &args.src, scales);
    write_planes(&j, &args, scales);
    return 0;
}
