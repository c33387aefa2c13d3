/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * rgb2lab_cuda: RGB or YUV CUDA frames to CIE L*a*b*.
 */

#include "libavutil/pixdesc.h"

#include "colour/lab.h"
#include "graph/filter.h"
#include "metrics/lab_frames_args.h"
#include "video.h"

CUDA_KERNEL(rgb2lab);
CUDA_KERNEL(rgb2lab_nv12);

typedef struct RGB2LabCUDAContext {
    CUDAFilter f;
    int white;
    int trc;
    enum AVPixelFormat format;

    CUDALabSpace space;
} RGB2LabCUDAContext;

static int configure(AVFilterContext *ctx)
{
    RGB2LabCUDAContext *s = ctx->priv;

    av_log(ctx, AV_LOG_INFO,
           "The %s output holds L, a and b. Only lab2rgb_cuda can turn it into a picture; "
           "store it losslessly and unconverted.\n",
           av_get_pix_fmt_name(s->format));
    s->f.out_format = s->format;
    return 0;
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second)
{
    RGB2LabCUDAContext *s = ctx->priv;
    CUDAFilter *f         = &s->f;
    RGB2LabArgs args      = {0};
    int is_usual, ret;

    if ((ret = ff_cuda_lab_source(&f->dev, &s->space, &args.src, &f->in[0], in, s->trc, s->white)) < 0 ||
        (ret = ff_cuda_filter_output(ctx, in)) < 0)
        return ret;
    args.dst = f->out;
    is_usual = f->in[0].format == AV_PIX_FMT_NV12 && s->format == AV_PIX_FMT_YUV444P16 && !args.src.transform.is_hlg;
    ff_cuda_launch(&f->dev, is_usual ? &rgb2lab_nv12 : &rgb2lab, ff_cuda_walk_grid(&f->dev, in->width, in->height, 4),
                   &args);

    // The curve and primaries stay, so that lab2rgb_cuda can find the way back.
    if (s->trc != AVCOL_TRC_UNSPECIFIED)
        f->out_frame->color_trc = s->trc;
    if (!f->in[0].is_rgb &&
        (ret = av_dict_set(&f->out_frame->metadata, CUDA_LAB_MATRIX_KEY, av_color_space_name(in->colorspace), 0)) < 0)
        return ret;
    // Tagged as full range, the codes would be rescaled on the way to encoders that want limited.
    ff_cuda_tag_stored(f->out_frame, &f->out, AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_UNSPECIFIED);
    return ff_cuda_lab_mark(f->out_frame, s->white);
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {.configure = configure, .filter = filter, .takes_float = 1};
    const RGB2LabCUDAContext *s    = ctx->priv;
    const int ret                  = ff_cuda_lab_check_format(ctx, s->format);

    return ret < 0 ? ret : ff_cuda_filter_init(ctx, &ops, NULL);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_MPEG);
}

// clang-format off
static const AVOption rgb2lab_cuda_options[] = {
    LAB_OPTIONS(RGB2LabCUDAContext, "reference white", "transfer curve of the input"),
    { "format", "how Lab is stored: yuv444p16, yuv444p, gbrpf32 or gbrapf32", offsetof(RGB2LabCUDAContext, format), AV_OPT_TYPE_PIXEL_FMT, { .i64 = AV_PIX_FMT_YUV444P16 }, 0, INT_MAX, CUDA_OPTION },
    { NULL }
};

AVFILTER_DEFINE_CLASS(rgb2lab_cuda);

const FFFilter ff_vf_rgb2lab_cuda = {
    CUDA_FILTER(rgb2lab_cuda, RGB2LabCUDAContext, "Convert CUDA frames to CIE L*a*b*.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL),
    .uninit = ff_cuda_filter_uninit,
};
// clang-format on
