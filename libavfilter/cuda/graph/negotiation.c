/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The formats, matrices and ranges that a filter offers on its links.
 */

#include "libavutil/pixdesc.h"

#include "graph/filter.h"

static int only(int value, AVFilterFormats **list)
{
    return ff_formats_ref(ff_make_formats_list_singleton(value), list);
}

/// CUDA frames, and the software frames that kernels can read. libavfilter converts the others to one of these.
static int all_readable(AVFilterFormats **ref)
{
    AVFilterFormats *list = NULL;
    int ret               = ff_add_format(&list, AV_PIX_FMT_CUDA);

    for (const AVPixFmtDescriptor *desc = NULL; ret >= 0 && (desc = av_pix_fmt_desc_next(desc));)
        if (ff_cuda_image_describe(&(CUDAImage){0}, av_pix_fmt_desc_get_id(desc), 1, 1) >= 0)
            ret = ff_add_format(&list, av_pix_fmt_desc_get_id(desc));
    return ret < 0 ? ret : ff_formats_ref(list, ref);
}

/// Gives the output its own list for a colour property, or with tied set, that of the first input.
static int negotiate(AVFilterFormats *all, int tied, const int *own, AVFilterFormats **in, AVFilterFormats **out)
{
    const int ret = ff_formats_ref(all, in);

    return ret < 0 ? ret : ff_formats_ref(tied ? *in : ff_make_format_list(own), out);
}

int ff_cuda_filter_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out,
                           enum AVPixelFormat format, int matrix, int range)
{
    static const int any_yuv[] = {AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_BT709,      AVCOL_SPC_BT470BG,
                                  AVCOL_SPC_SMPTE170M,   AVCOL_SPC_BT2020_NCL, -1};
    const int one_matrix[] = {matrix, -1}, one_range[] = {range, -1};
    const CUDAFilter *f = ctx->priv;
    int ret;

    if ((ret = f->ops->takes_software ? all_readable(&cfg_in[0]->formats)
                                      : only(AV_PIX_FMT_CUDA, &cfg_in[0]->formats)) < 0 ||
        (ret = only(format, &cfg_out[0]->formats)) < 0 ||
        (ret = negotiate(ff_all_color_spaces(), matrix == CUDA_AS_INPUT, matrix == CUDA_ANY_YUV ? any_yuv : one_matrix,
                         &cfg_in[0]->color_spaces, &cfg_out[0]->color_spaces)) < 0 ||
        (ret = negotiate(ff_all_color_ranges(), range == CUDA_AS_INPUT, one_range, &cfg_in[0]->color_ranges,
                         &cfg_out[0]->color_ranges)) < 0)
        return ret;
    if (ctx->nb_inputs < 2)
        return 0;
    return only(f->ops->second_is_palette ? AV_PIX_FMT_RGB32 : AV_PIX_FMT_CUDA, &cfg_in[1]->formats);
}

int ff_cuda_must_wait(const AVFilterContext *ctx)
{
    CUDAFilter *f = ctx->priv;

    return !f->has_waited++;
}

int ff_cuda_agree(const AVFilterFormats *list, int wanted)
{
    for (int i = 0; list && i < list->nb_formats; i++)
        if (list->formats[i] == wanted)
            return wanted;
    return list && list->nb_formats ? list->formats[0] : wanted;
}

int ff_cuda_settled(const AVFilterFormats *list, int fallback)
{
    return list && list->nb_formats == 1 ? list->formats[0] : fallback;
}
