/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * boxblur_row_cuda and boxblur_cuda: exact box blurs of CUDA frames.
 */

#include "config_components.h"

#include "libavutil/eval.h"
#include "libavutil/mem.h"

#include "blur/boxblur.h"
#include "colour/yuv.h"
#include "graph/filter.h"
#include "video.h"

#define MAX_POWER 32

static const char *const radius_names[] = {"w", "h", "cw", "ch", "hsub", "vsub", NULL};
static const char *const region_names[] = {"x", "y", "w", "h", "cw", "ch", "hsub", "vsub", "iw", "ih", "t", "n", NULL};
enum { VAR_X, VAR_Y, VAR_W, VAR_H, VAR_CW, VAR_CH, VAR_HSUB, VAR_VSUB, VAR_IW, VAR_IH, VAR_T, VAR_N, NB_VARS };

typedef struct BoxBlurCUDAContext {
    CUDAFilter f;
    char *radius_text[BLUR_NB_GROUPS];
    int power[BLUR_NB_GROUPS];
    char *region_text[4];

    AVExpr *region[4];
    int needs[4];         ///< as bits, which of x, y, w and h each depends on, directly or not
    double vars[NB_VARS]; ///< w and h are the frame's, and x and y are NaN
    CUDABlur blur;
    CUDAScratch sharp, blurred; ///< the region, cut out
} BoxBlurCUDAContext;

static int eval_radius(AVFilterContext *ctx, int group, int *radius)
{
    BoxBlurCUDAContext *s = ctx->priv;
    const char *text      = s->radius_text[s->radius_text[group] ? group : BLUR_LUMA];
    double value;
    int ret = av_expr_parse_and_eval(&value, text, radius_names, s->vars + VAR_W, NULL, NULL, NULL, NULL, NULL, 0, ctx);

    if (ret < 0 || !(value >= 0 && value <= INT_MAX)) {
        av_log(ctx, AV_LOG_ERROR,
               "The radius '%s' must be an expression of w, h, cw, ch, hsub and vsub, from 0 to %d.\n", text, INT_MAX);
        return ret < 0 ? ret : AVERROR(EINVAL);
    }
    *radius = value;
    return 0;
}

static void find_needs(BoxBlurCUDAContext *s)
{
    for (int i = 0; i < 4; i++) {
        unsigned uses[NB_VARS] = {0};

        av_expr_count_vars(s->region[i], uses, NB_VARS);
        s->needs[i] = 0;
        for (int j = 0; j < 4; j++)
            s->needs[i] |= !!uses[j] << j;
    }
    for (int via = 0; via < 4; via++)
        for (int i = 0; i < 4; i++)
            s->needs[i] |= s->needs[i] >> via & 1 ? s->needs[via] : 0;
}

static int update(AVFilterContext *ctx)
{
    BoxBlurCUDAContext *s = ctx->priv;
    AVExpr *region[4]     = {NULL};
    int radius[BLUR_NB_GROUPS];
    int ret = 0;

    if (!s->vars[VAR_W]) // the size is not known yet
        return 0;
    for (int i = 0; i < BLUR_NB_GROUPS && ret >= 0; i++)
        ret = eval_radius(ctx, i, &radius[i]);
    for (int i = 0; i < 4 && ret >= 0 && s->blur.columns; i++) {
        ret = av_expr_parse(&region[i], s->region_text[i], region_names, NULL, NULL, NULL, NULL, 0, ctx);
        if (ret < 0)
            av_log(ctx, AV_LOG_ERROR, "%c='%s' must be an expression of x, y, w, h, iw, ih, hsub, vsub, t and n.\n",
                   "xywh"[i], s -> region_text[i]);
    }
    for (int i = 0; i < 4; i++) {
        if (ret >= 0)
            FFSWAP(AVExpr *, s->region[i], region[i]);
        av_expr_free(region[i]);
    }
    for (int i = 0; i < BLUR_NB_GROUPS && ret >= 0; i++) {
        s->blur.radius[i] = radius[i];
        s->blur.power[i]  = s->power[s->power[i] < 0 ? BLUR_LUMA : i];
    }
    if (ret >= 0 && s->blur.columns)
        find_needs(s);
    return ret;
}

static int configure(AVFilterContext *ctx)
{
    BoxBlurCUDAContext *s = ctx->priv;
    const CUDAImage *in   = &s->f.in[0];

    s->vars[VAR_X] = s->vars[VAR_Y] = NAN;
    s->vars[VAR_W] = s->vars[VAR_IW] = in->plane[0].width;
    s->vars[VAR_H] = s->vars[VAR_IH] = in->plane[0].height;
    s->vars[VAR_CW]                  = in->plane[0].width >> in->log2_chroma_w;
    s->vars[VAR_CH]                  = in->plane[0].height >> in->log2_chroma_h;
    s->vars[VAR_HSUB]                = 1 << in->log2_chroma_w;
    s->vars[VAR_VSUB]                = 1 << in->log2_chroma_h;
    return update(ctx);
}

/// x, y, w and h mean the region's. One that would depend on the result, as in w=w/2, means the frame's.
static double eval_side(const BoxBlurCUDAContext *s, int i)
{
    double vars[NB_VARS];

    memcpy(vars, s->vars, sizeof(vars));
    for (int j = 0; j < 4; j++)
        if (s->needs[i] >> j & 1 && !(s->needs[j] >> i & 1))
            vars[j] = eval_side(s, j);
    return av_expr_eval(s->region[i], vars, NULL);
}

/// The whole pixels that the region touches in this frame, as x, y, w and h.
static int eval_region(AVFilterContext *ctx, const AVFrame *in, int64_t box[4])
{
    BoxBlurCUDAContext *s = ctx->priv;
    double value[4];

    s->vars[VAR_T] = TS2T(in->pts, ctx->inputs[0]->time_base);
    s->vars[VAR_N] = ff_filter_link(ctx->inputs[0])->frame_count_out - 1;
    for (int i = 0; i < 4; i++) {
        value[i] = eval_side(s, i);
        if (isnan(value[i])) { // guessing could leave sharp what was to be hidden
            av_log(ctx, AV_LOG_ERROR,
                   "%c='%s' is not a number in frame %.0f. x and y must not depend on themselves; "
                   "and if the frames lack timestamps, use n for t.\n",
                   "xywh"[i], s -> region_text[i], s -> vars[VAR_N]);
            return AVERROR(EINVAL);
        }
        value[i] = av_clipd(value[i], -1e15, 1e15);
    }
    for (int i = 0; i < 2; i++) {
        box[i]     = floor(value[i]);
        box[i + 2] = value[i + 2] > 0 ? (int64_t)ceil(value[i] + value[i + 2]) - box[i] : 0;
    }
    return 0;
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second)
{
    BoxBlurCUDAContext *s = ctx->priv;
    CUDAFilter *f         = &s->f;
    int64_t box[4]        = {0, 0, in->width, in->height};
    CUDAImage from, to;
    int ret, visible;

    if ((s->blur.columns && (ret = eval_region(ctx, in, box)) < 0) || (ret = ff_cuda_filter_output(ctx, in)) < 0)
        return ret;
    s->blur.is_lab = !!av_dict_get(in->metadata, CUDA_LAB_KEY, NULL, 0);

    visible = ff_cuda_image_crop(&from, &f->in[0], box[VAR_X], box[VAR_Y], box[VAR_W], box[VAR_H]);
    if (visible && from.plane[0].width == in->width && from.plane[0].height == in->height) {
        ff_cuda_blur(&f->dev, &s->blur, &f->out, &f->in[0]);
        return 0;
    }
    ff_cuda_image_copy(&f->dev, &f->out, &f->in[0]);
    if (!visible)
        return 0;

    // Room for the whole frame, so that a growing region allocates nothing.
    ff_cuda_scratch(&f->dev, &s->sharp, &f->in[0]);
    ff_cuda_scratch(&f->dev, &s->blurred, &f->in[0]);
    ff_cuda_scratch(&f->dev, &s->blur.between, &f->in[0]);
    ff_cuda_blur(&f->dev, &s->blur, ff_cuda_scratch(&f->dev, &s->blurred, &from),
                 ff_cuda_scratch_copy(&f->dev, &s->sharp, &from));
    ff_cuda_image_crop(&to, &f->out, box[VAR_X], box[VAR_Y], box[VAR_W], box[VAR_H]);
    ff_cuda_image_copy(&f->dev, &to, &s->blurred.image);
    return 0;
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {.configure = configure, .filter = filter, .update = update, .takes_float = 1};
    BoxBlurCUDAContext *s          = ctx->priv;

    s->blur.columns = !!s->region_text[VAR_X];
    return ff_cuda_filter_init(ctx, &ops, NULL);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    BoxBlurCUDAContext *s = ctx->priv;

    for (int i = 0; i < 4; i++)
        av_expr_free(s->region[i]);
    ff_cuda_filter_uninit(ctx);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, CUDA_AS_INPUT, CUDA_AS_INPUT);
}

// clang-format off
#define OFFSET(x) offsetof(BoxBlurCUDAContext, x)
#define RADIUS(name, help, group, value) \
    { name, help, OFFSET(radius_text[group]), AV_OPT_TYPE_STRING, { .str = (value) }, .flags = CUDA_COMMAND }
#define POWER(name, help, group, value) \
    { name, help, OFFSET(power[group]), AV_OPT_TYPE_INT, { .i64 = (value) }, FFMIN(value, 0), MAX_POWER, CUDA_COMMAND }
#define BLUR_OPTIONS \
    RADIUS("luma_radius",   "radius for luma, or for R, G and B; an expression of w, h, cw, ch, hsub and vsub", BLUR_LUMA, "2"), \
    RADIUS("lr",            "same as luma_radius",                    BLUR_LUMA,   "2"),  \
    POWER ("luma_power",    "passes over luma, or over R, G and B",   BLUR_LUMA,   2),    \
    POWER ("lp",            "same as luma_power",                     BLUR_LUMA,   2),    \
    RADIUS("chroma_radius", "radius for chroma, in its own samples; luma's if not set", BLUR_CHROMA, NULL), \
    RADIUS("cr",            "same as chroma_radius",                  BLUR_CHROMA, NULL), \
    POWER ("chroma_power",  "passes over chroma; -1 for luma's",      BLUR_CHROMA, -1),   \
    POWER ("cp",            "same as chroma_power",                   BLUR_CHROMA, -1),   \
    RADIUS("alpha_radius",  "radius for alpha; luma's if not set",    BLUR_ALPHA,  NULL), \
    RADIUS("ar",            "same as alpha_radius",                   BLUR_ALPHA,  NULL), \
    POWER ("alpha_power",   "passes over alpha; -1 for luma's",       BLUR_ALPHA,  -1),   \
    POWER ("ap",            "same as alpha_power",                    BLUR_ALPHA,  -1)

#if CONFIG_BOXBLUR_ROW_CUDA_FILTER
static const AVOption boxblur_row_cuda_options[] = {
    BLUR_OPTIONS,
    { NULL }
};

AVFILTER_DEFINE_CLASS(boxblur_row_cuda);

const FFFilter ff_vf_boxblur_row_cuda = {
    CUDA_FILTER(boxblur_row_cuda, BoxBlurCUDAContext, "Blur CUDA frames horizontally.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL),
    .uninit = uninit,
};
#endif

#if CONFIG_BOXBLUR_CUDA_FILTER
static const AVOption boxblur_cuda_options[] = {
    BLUR_OPTIONS,
    { "x", "left edge of the region to blur; an expression of x, y, w, h, iw, ih, hsub, vsub, t and n", OFFSET(region_text[VAR_X]), AV_OPT_TYPE_STRING, { .str = "0" }, .flags = CUDA_COMMAND },
    { "y", "top edge of the region, likewise", OFFSET(region_text[VAR_Y]), AV_OPT_TYPE_STRING, { .str = "0" },  .flags = CUDA_COMMAND },
    { "w", "width of the region, likewise",    OFFSET(region_text[VAR_W]), AV_OPT_TYPE_STRING, { .str = "iw" }, .flags = CUDA_COMMAND },
    { "h", "height of the region, likewise",   OFFSET(region_text[VAR_H]), AV_OPT_TYPE_STRING, { .str = "ih" }, .flags = CUDA_COMMAND },
    { NULL }
};

AVFILTER_DEFINE_CLASS(boxblur_cuda);

const FFFilter ff_vf_boxblur_cuda = {
    CUDA_FILTER(boxblur_cuda, BoxBlurCUDAContext, "Blur CUDA frames, or a region of them.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL),
    .uninit = uninit,
};
#endif
// clang-format on
