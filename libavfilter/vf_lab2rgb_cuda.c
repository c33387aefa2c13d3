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

CUDA_KERNEL(lab2rgb_integer);
CUDA_KERNEL(lab2rgb_float);
CUDA_KERNEL(lab2rgb_packed);

typedef struct Lab2RGBCUDAContext {
    CUDAFilter f;
    int white;
    int trc;
    enum AVPixelFormat format;
    int primaries;
    int matrix;
    int range;

    CUDALabSpace space;
} Lab2RGBCUDAContext;

static int configure(AVFilterContext *ctx)
{
    Lab2RGBCUDAContext *s = ctx->priv;

    s->f.out_format = s->format;
    return ff_cuda_lab_check_format(ctx, s->f.in[0].format);
}

static enum AVColorSpace usual_matrix(enum AVColorPrimaries primaries)
{
    switch (primaries) {
    case AVCOL_PRI_BT2020:
        return AVCOL_SPC_BT2020_NCL;
    case AVCOL_PRI_BT470BG:
        return AVCOL_SPC_BT470BG;
    case AVCOL_PRI_SMPTE170M:
        return AVCOL_SPC_SMPTE170M;
    default:
        return AVCOL_SPC_BT709;
    }
}

static void retag(const Lab2RGBCUDAContext *s, AVFrame *out, enum AVColorSpace matrix)
{
    const enum AVColorTransferCharacteristic trc = s->trc == AVCOL_TRC_UNSPECIFIED ? out->color_trc : s->trc;
    const enum AVColorPrimaries primaries = s->primaries == AVCOL_PRI_UNSPECIFIED ? out->color_primaries : s->primaries;

    if (trc != out->color_trc || primaries != out->color_primaries) {
        av_frame_remove_side_data(out, AV_FRAME_DATA_ICC_PROFILE);
        av_frame_remove_side_data(out, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
        av_frame_remove_side_data(out, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    }
    out->color_trc       = trc;
    out->color_primaries = primaries;
    ff_cuda_tag_stored(out, &s->f.out, matrix == AVCOL_SPC_UNSPECIFIED ? usual_matrix(primaries) : matrix, s->range);
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second)
{
    Lab2RGBCUDAContext *s = ctx->priv;
    CUDAFilter *f         = &s->f;
    Lab2RGBArgs args      = {.src = f->in[0]};
    int white             = s->white, ret;
    const CUDAKernel *kernel;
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
    retag(s, out, ctx->outputs[0]->colorspace);
    if ((ret = ff_cuda_rgb_to_yuv(ctx, &args.to_yuv, &f->out, out)) < 0 ||
        (ret = ff_cuda_lab_space(&f->dev, &s->space, out->color_trc, out->color_primaries, white, 0)) < 0)
        return ret;

    args.dst       = f->out;
    args.transform = s->space.transform;
    kernel         = f->out.bytes == 4 ? &lab2rgb_float : &lab2rgb_integer;
    if (args.src.bytes == 2 && f->out.layout == CUDA_PACKED && !args.transform.is_hlg)
        kernel = &lab2rgb_packed;
    ff_cuda_launch(&f->dev, kernel,
                   ff_cuda_walk_grid(&f->dev, in->width, AV_CEIL_RSHIFT(in->height, kernel == &lab2rgb_integer), 4),
                   &args);
    return av_dict_set(&out->metadata, CUDA_LAB_KEY, NULL, 0);
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {.configure = configure, .filter = filter, .takes_float = 1};

    return ff_cuda_filter_init(ctx, &ops, NULL);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    const Lab2RGBCUDAContext *s = ctx->priv;
    const int is_rgb            = av_pix_fmt_desc_get(s->format)->flags & AV_PIX_FMT_FLAG_RGB;
    const int matrix            = s->matrix == AVCOL_SPC_UNSPECIFIED ? CUDA_ANY_YUV : s->matrix;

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
        CUDA_CHOICE("primaries", "bt709",     "BT.709 and sRGB",   AVCOL_PRI_BT709),
        CUDA_CHOICE("primaries", "bt470bg",   "BT.601, 625 lines", AVCOL_PRI_BT470BG),
        CUDA_CHOICE("primaries", "smpte170m", "BT.601, 525 lines", AVCOL_PRI_SMPTE170M),
        CUDA_CHOICE("primaries", "bt2020",    "BT.2020",           AVCOL_PRI_BT2020),
        CUDA_CHOICE("primaries", "smpte431",  "DCI-P3",            AVCOL_PRI_SMPTE431),
        CUDA_CHOICE("primaries", "smpte432",  "Display P3",        AVCOL_PRI_SMPTE432),
    { "matrix", "matrix of YUV output", OFFSET(matrix), AV_OPT_TYPE_INT, { .i64 = AVCOL_SPC_UNSPECIFIED }, 1, AVCOL_SPC_NB - 1, CUDA_OPTION, .unit = "matrix" },
        CUDA_CHOICE("matrix", "auto",      "what the encoder asks for, or goes with the primaries", AVCOL_SPC_UNSPECIFIED),
        CUDA_CHOICE("matrix", "bt709",     "BT.709",  AVCOL_SPC_BT709),
        CUDA_CHOICE("matrix", "bt470bg",   "BT.601",  AVCOL_SPC_BT470BG),
        CUDA_CHOICE("matrix", "smpte170m", "BT.601",  AVCOL_SPC_SMPTE170M),
        CUDA_CHOICE("matrix", "bt2020nc",  "BT.2020", AVCOL_SPC_BT2020_NCL),
    { "range", "range of YUV output", OFFSET(range), AV_OPT_TYPE_INT, { .i64 = AVCOL_RANGE_MPEG }, AVCOL_RANGE_MPEG, AVCOL_RANGE_JPEG, CUDA_OPTION, .unit = "range" },
        CUDA_CHOICE("range", "tv", "limited", AVCOL_RANGE_MPEG),
        CUDA_CHOICE("range", "pc", "full",    AVCOL_RANGE_JPEG),
    { NULL }
};

AVFILTER_DEFINE_CLASS(lab2rgb_cuda);

const FFFilter ff_vf_lab2rgb_cuda = {
    CUDA_FILTER(lab2rgb_cuda, Lab2RGBCUDAContext, "Convert CIE L*a*b* CUDA frames to RGB or YUV.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL),
    .uninit = ff_cuda_filter_uninit,
};
// clang-format on
