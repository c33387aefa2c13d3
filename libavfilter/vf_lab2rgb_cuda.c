/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * lab2rgb_cuda: CIE L*a*b* CUDA frames to RGB or YUV.
 */

#include "libavutil/pixdesc.h"

#include "colour/lab.h"
#include "graph/filter.h"
#include "metrics/lab_frames_args.h"
#include "video.h"

CUDA_KERNEL(lab2rgb);
CUDA_KERNEL(lab2rgb_packed);

typedef struct Lab2RGBCUDAContext {
    CUDAFilter f;
    int white;
    int trc;
    enum AVPixelFormat format;
    int primaries;
    int matrix;
    int range;

    int follows_source; ///< the link has its matrix from upstream, and each frame may know better
    CUDALabSpace space;
} Lab2RGBCUDAContext;

static int configure(AVFilterContext *ctx)
{
    Lab2RGBCUDAContext *s = ctx->priv;

    // An encoder takes these from the link. They can hold only while the curve may be the source's.
    if (s->trc != AVCOL_TRC_UNSPECIFIED && s->trc != AVCOL_TRC_SMPTE2084)
        ff_cuda_forget_colour(LINK_SIDE_DATA(ctx->outputs[0]));
    s->f.out_format = s->format;
    return ff_cuda_lab_check_format(ctx, s->f.in[0].format);
}

/// The matrix of the YUV that the Lab was made from, if that is known and its primaries stay.
static enum AVColorSpace source_matrix(const AVFrame *lab, enum AVColorPrimaries primaries)
{
    const AVDictionaryEntry *entry = av_dict_get(lab->metadata, CUDA_LAB_MATRIX_KEY, NULL, 0);
    const int matrix = entry && primaries == lab->color_primaries ? av_color_space_from_name(entry->value) : -1;

    return matrix < 0 ? ff_cuda_usual_matrix(primaries) : matrix;
}

static void retag(const Lab2RGBCUDAContext *s, AVFrame *out, const AVFrame *in, enum AVColorSpace matrix)
{
    if (s->trc != AVCOL_TRC_UNSPECIFIED)
        out->color_trc = s->trc;
    if (s->primaries != AVCOL_PRI_UNSPECIFIED)
        out->color_primaries = s->primaries;
    if (out->color_trc != in->color_trc || out->color_primaries != in->color_primaries)
        ff_cuda_forget_colour(&out->side_data, &out->nb_side_data);
    ff_cuda_tag_stored(out, &s->f.out,
                       matrix == AVCOL_SPC_UNSPECIFIED ? source_matrix(in, out->color_primaries) : matrix, s->range);
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second)
{
    Lab2RGBCUDAContext *s = ctx->priv;
    CUDAFilter *f         = &s->f;
    Lab2RGBArgs args      = {.src = f->in[0]};
    int white             = s->white, ret;
    AVFrame *out;

    if ((ret = ff_cuda_lab_marked(ctx, in, &white)) < 0)
        return ret;
    if (!ret && in->colorspace != AVCOL_SPC_UNSPECIFIED && in->colorspace != AVCOL_SPC_RGB) {
        av_log(ctx, AV_LOG_ERROR,
               "These frames are tagged as YUV, not Lab. If they do hold Lab, "
               "put setparams=colorspace=unknown before this filter.\n");
        return AVERROR(EINVAL);
    }
    if ((ret = ff_cuda_filter_output(ctx, in)) < 0)
        return ret;
    out = f->out_frame;
    retag(s, out, in, s->follows_source ? AVCOL_SPC_UNSPECIFIED : ctx->outputs[0]->colorspace);
    if ((ret = ff_cuda_rgb_to_yuv(ctx, &args.to_yuv, &f->out, out)) < 0 ||
        (ret = ff_cuda_lab_space(&f->dev, &s->space, out->color_trc, out->color_primaries, white, 0)) < 0)
        return ret;

    args.dst       = f->out;
    args.transform = s->space.transform;
    if (args.src.bytes == 2 && f->out.layout == CUDA_PACKED && !args.transform.is_hlg)
        ff_cuda_launch(&f->dev, &lab2rgb_packed, ff_cuda_walk_grid(&f->dev, in->width, in->height, 4), &args);
    else
        ff_cuda_launch(&f->dev, &lab2rgb, ff_cuda_store_grid(&f->dev, &f->out, CUDA_RUN, 4), &args);
    ret = av_dict_set(&out->metadata, CUDA_LAB_MATRIX_KEY, NULL, 0);
    return ret < 0 ? ret : av_dict_set(&out->metadata, CUDA_LAB_KEY, NULL, 0);
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {.configure = configure, .filter = filter, .takes_float = 1};

    return ff_cuda_filter_init(ctx, &ops, NULL);
}

/// The matrix that goes into an rgb2lab_cuda upstream, if negotiation has settled it. Left open, a scaler downstream
/// would change it.
static int upstream_matrix(const AVFilterContext *ctx)
{
    const AVFilterContext *at = ctx;
    int matrix;

    while (at->nb_inputs && strcmp(at->filter->name, "rgb2lab_cuda") != 0)
        at = at->inputs[0]->src;
    matrix = at->nb_inputs ? ff_cuda_settled(at->inputs[0]->outcfg.color_spaces, CUDA_ANY_YUV) : CUDA_ANY_YUV;
    return matrix == AVCOL_SPC_RGB || matrix == AVCOL_SPC_UNSPECIFIED ||
                   matrix != ff_cuda_agree(ctx->outputs[0]->outcfg.color_spaces, matrix)
               ? CUDA_ANY_YUV
               : matrix;
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    Lab2RGBCUDAContext *s = ctx->priv;
    const int is_rgb      = av_pix_fmt_desc_get(s->format)->flags & AV_PIX_FMT_FLAG_RGB;
    int matrix            = s->matrix == AVCOL_SPC_UNSPECIFIED ? CUDA_ANY_YUV : s->matrix;

    if (!is_rgb && matrix == CUDA_ANY_YUV && s->primaries == AVCOL_PRI_UNSPECIFIED) {
        if (ff_cuda_must_wait(ctx))
            return AVERROR(EAGAIN);
        matrix            = upstream_matrix(ctx);
        s->follows_source = matrix != CUDA_ANY_YUV;
    }
    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, is_rgb ? AVCOL_SPC_RGB : matrix,
                                  is_rgb ? AVCOL_RANGE_JPEG : s->range);
}

// clang-format off
#define OFFSET(x) offsetof(Lab2RGBCUDAContext, x)
static const AVOption lab2rgb_cuda_options[] = {
    LAB_OPTIONS(Lab2RGBCUDAContext, "reference white of frames without lavfi.lab.white", "transfer curve of the output"),
    { "format", "any RGB or YUV format of CUDA frames", OFFSET(format), AV_OPT_TYPE_PIXEL_FMT, { .i64 = AV_PIX_FMT_BGR0 }, 0, INT_MAX, CUDA_OPTION },
    { "primaries", "primaries of the output", OFFSET(primaries), AV_OPT_TYPE_INT, { .i64 = AVCOL_PRI_UNSPECIFIED }, 0, AVCOL_PRI_NB - 1, CUDA_OPTION, .unit = "primaries" },
        CUDA_CHOICE("primaries", "auto",      "the frame's tag; BT.709 if it has none", AVCOL_PRI_UNSPECIFIED),
        PRIMARIES_CHOICES,
    { "matrix", "matrix of YUV output", OFFSET(matrix), AV_OPT_TYPE_INT, { .i64 = AVCOL_SPC_UNSPECIFIED }, 1, AVCOL_SPC_NB - 1, CUDA_OPTION, .unit = "matrix" },
        CUDA_CHOICE("matrix", "auto",      "what the encoder asks for; else the source's; else the primaries' own", AVCOL_SPC_UNSPECIFIED),
        MATRIX_CHOICES,
    { "range", "range of YUV output", OFFSET(range), AV_OPT_TYPE_INT, { .i64 = AVCOL_RANGE_MPEG }, AVCOL_RANGE_MPEG, AVCOL_RANGE_JPEG, CUDA_OPTION, .unit = "range" },
        RANGE_CHOICES,
    { NULL }
};

AVFILTER_DEFINE_CLASS(lab2rgb_cuda);

const FFFilter ff_vf_lab2rgb_cuda = {
    CUDA_FILTER(lab2rgb_cuda, Lab2RGBCUDAContext, "Convert CIE L*a*b* CUDA frames to RGB or YUV.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL),
    .uninit = ff_cuda_filter_uninit,
};
// clang-format on
