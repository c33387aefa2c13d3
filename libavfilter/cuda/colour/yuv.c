/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * YUV matrices and ranges for kernels.
 */

#include <math.h>

#include "libavutil/common.h"
#include "libavutil/csp.h"
#include "libavutil/log.h"
#include "libavutil/pixdesc.h"

#include "colour/yuv.h"
#include "core/image.h"

typedef struct YUVSpace {
    double weight[3]; ///< of R, G and B in luma
    CUDACodeRange luma, chroma;
} YUVSpace;

CUDACodeRange ff_cuda_code_range(const CUDAImage *image, const AVFrame *frame, int component)
{
    const int unit = 1 << (FFMIN(image->depth, 16) - 8), is_chroma = ff_cuda_is_chroma(image, component);

    if (image->bytes == 4)
        return (CUDACodeRange){0, 1};
    if (image->is_rgb || component == 3 || frame->color_range == AVCOL_RANGE_JPEG)
        return (CUDACodeRange){is_chroma * 128 * unit, 256 * unit - 1};
    return is_chroma ? (CUDACodeRange){128 * unit, 224 * unit} : (CUDACodeRange){16 * unit, 219 * unit};
}

static int describe_space(void *log, YUVSpace *s, const CUDAImage *image, const AVFrame *frame)
{
    const enum AVColorSpace tag = frame->colorspace;
    const AVLumaCoefficients *luma =
        av_csp_luma_coeffs_from_avcsp(tag == AVCOL_SPC_UNSPECIFIED ? AVCOL_SPC_BT470BG : tag);

    // These three have coefficients in csp.h, but are not a matrix of that form.
    if (!luma || tag == AVCOL_SPC_RGB || tag == AVCOL_SPC_YCGCO || tag == AVCOL_SPC_BT2020_CL) {
        const char *name = av_color_space_name(tag);

        av_log(log, AV_LOG_ERROR,
               "Cannot convert YUV with the matrix %s. If the tag is wrong, "
               "override it with setparams=colorspace=bt709 before this filter.\n",
               name ? name : "?");
        return AVERROR(ENOSYS);
    }
    *s = (YUVSpace){
        .weight = {av_q2d(luma->cr), 1 - av_q2d(luma->cr) - av_q2d(luma->cb), av_q2d(luma->cb)},
        .luma   = ff_cuda_code_range(image, frame, 0),
        .chroma = ff_cuda_code_range(image, frame, 1),
    };
    return 0;
}

int ff_cuda_refuse_lab(void *log, const AVFrame *frame)
{
    if (!av_dict_get(frame->metadata, CUDA_LAB_KEY, NULL, 0))
        return 0;
    av_log(log, AV_LOG_ERROR, "These frames hold Lab, not YUV or RGB. Put lab2rgb_cuda before this filter.\n");
    return AVERROR(EINVAL);
}

int ff_cuda_yuv_to_rgb(void *log, CUDAYUVToRGB *to_rgb, const CUDAImage *image, const AVFrame *frame)
{
    double term[CUDA_NB_TERMS];
    YUVSpace s;
    int ret;

    if ((ret = ff_cuda_refuse_lab(log, frame)) < 0 || image->is_rgb)
        return ret;
    if ((ret = describe_space(log, &s, image, frame)) < 0)
        return ret;

    term[CUDA_Y]  = 1.0 / s.luma.span;
    term[CUDA_RV] = 2 * (1 - s.weight[0]) / (s.chroma.span * CUDA_CHROMA_SCALE);
    term[CUDA_BU] = 2 * (1 - s.weight[2]) / (s.chroma.span * CUDA_CHROMA_SCALE);
    term[CUDA_GU] = -term[CUDA_BU] * s.weight[2] / s.weight[1];
    term[CUDA_GV] = -term[CUDA_RV] * s.weight[0] / s.weight[1];
    for (int i = 0; i < CUDA_NB_TERMS; i++) {
        to_rgb->real[i]  = term[i];
        to_rgb->fixed[i] = lrint(ldexp(255 * term[i], CUDA_TO_RGB_BITS));
    }
    to_rgb->black = s.luma.zero;
    return 0;
}

int ff_cuda_rgb_to_yuv(void *log, CUDARGBToYUV *to_yuv, const CUDAImage *image, const AVFrame *frame)
{
    YUVSpace s;
    int ret;

    if (image->is_rgb)
        return 0;
    if ((ret = describe_space(log, &s, image, frame)) < 0)
        return ret;
    for (int k = 0; k < 3; k++) {
        const double row[3] = {
            s.weight[k] * s.luma.span,
            ((k == 2) - s.weight[k]) / (2 * (1 - s.weight[2])) * s.chroma.span,
            ((k == 0) - s.weight[k]) / (2 * (1 - s.weight[0])) * s.chroma.span,
        };

        for (int i = 0; i < 3; i++)
            to_yuv->real[i][k] = row[i] / ((1 << image->depth) - 1);
        to_yuv->real[k][3] = (double)(k ? s.chroma.zero : s.luma.zero) / ((1 << image->depth) - 1);
    }
    return 0;
}

int ff_cuda_colour_samples(void *log, int samples[3], const uint8_t rgb[3], const CUDAImage *image,
                           const AVFrame *frame)
{
    CUDARGBToYUV e = {0};
    const int ret  = ff_cuda_rgb_to_yuv(log, &e, image, frame);

    for (int k = 0; k < 3; k++) {
        const float *row   = e.real[k];
        const double value = (row[0] * rgb[0] + row[1] * rgb[1] + row[2] * rgb[2]) / 255.0 + row[3];

        samples[k] = image->is_rgb ? rgb[k] : av_clip_uintp2(lrint(value * ((1 << image->depth) - 1)), image->depth);
    }
    return ret;
}

void ff_cuda_tag_stored(AVFrame *frame, const CUDAImage *image, enum AVColorSpace matrix, enum AVColorRange range)
{
    frame->colorspace      = image->is_rgb ? AVCOL_SPC_RGB : matrix;
    frame->color_range     = image->is_rgb ? AVCOL_RANGE_JPEG : range;
    frame->chroma_location = image->log2_chroma_w ? AVCHROMA_LOC_LEFT : AVCHROMA_LOC_UNSPECIFIED;
}

enum AVColorSpace ff_cuda_usual_matrix(enum AVColorPrimaries primaries)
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

void ff_cuda_forget_colour(AVFrameSideData ***list, int *count)
{
    static const enum AVFrameSideDataType types[] = {
        AV_FRAME_DATA_ICC_PROFILE,         AV_FRAME_DATA_MASTERING_DISPLAY_METADATA,
        AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_AMBIENT_VIEWING_ENVIRONMENT,
        AV_FRAME_DATA_DYNAMIC_HDR_PLUS,    AV_FRAME_DATA_DYNAMIC_HDR_VIVID,
        AV_FRAME_DATA_DOVI_RPU_BUFFER,     AV_FRAME_DATA_DOVI_METADATA,
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(types); i++)
        av_frame_side_data_remove(list, count, types[i]);
#if LIBAVUTIL_VERSION_MAJOR >= 60 // from here on, libavutil marks such types itself
    av_frame_side_data_remove_by_props(list, count, AV_SIDE_DATA_PROP_COLOR_DEPENDENT);
#endif
}
