/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The colour science that the Lab filters share.
 */

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/csp.h"
#include "libavutil/pixdesc.h"

#include "colour/curve.h"
#include "colour/lab.h"

static const char *const white_names[] = {[LAB_D50] = "d50", [LAB_D65] = "d65"};

/// Linear RGB to XYZ, adapted to the white and divided by it.
static Matrix3 to_relative_xyz(const AVColorPrimariesDesc *desc, int white)
{
    const Vector3 xyz = white == LAB_D65 ? ff_cuda_xyz_of(&av_csp_primaries_desc_from_id(AVCOL_PRI_BT709)->wp)
                                         : (Vector3){{0.9642, 1, 0.8249}};
    Matrix3 matrix    = ff_cuda_rgb_to_xyz(desc, xyz);

    for (int i = 0; i < 9; i++)
        matrix.m[i / 3][i % 3] /= xyz.v[i / 3];
    return matrix;
}

Matrix3 ff_cuda_lab_xyz_to_srgb(int white)
{
    return ff_cuda_matrix_inverse(to_relative_xyz(av_csp_primaries_desc_from_id(AVCOL_PRI_BT709), white));
}

int ff_cuda_lab_space(CUDADevice *dev, CUDALabSpace *space, enum AVColorTransferCharacteristic trc,
                      enum AVColorPrimaries primaries, int white, int to_lab)
{
    const AVColorPrimariesDesc *desc;
    Matrix3 matrix;
    int ret;

    if (space->transform.curve && space->trc == trc && space->primaries == primaries && space->white == white)
        return 0;
    if (!(desc = ff_cuda_primaries(dev->log, primaries)))
        return AVERROR(ENOSYS);
    if ((ret = ff_cuda_light_curve(dev, &space->curve, &space->transform, trc, to_lab)) < 0)
        return ret;
    matrix = to_relative_xyz(desc, white);
    ff_cuda_light_matrix(&space->transform, to_lab ? matrix : ff_cuda_matrix_inverse(matrix));
    space->trc       = trc;
    space->primaries = primaries;
    space->white     = white;
    return 0;
}

int ff_cuda_lab_source(CUDADevice *dev, CUDALabSpace *space, LabSource *src, const CUDAImage *image,
                       const AVFrame *frame, enum AVColorTransferCharacteristic trc, int white)
{
    int ret;

    if ((ret = ff_cuda_yuv_to_rgb(dev->log, &src->to_rgb, image, frame)) < 0 ||
        (ret = ff_cuda_lab_space(dev, space, trc == AVCOL_TRC_UNSPECIFIED ? frame->color_trc : trc,
                                 frame->color_primaries, white, 1)) < 0)
        return ret;
    src->image     = *image;
    src->transform = space->transform;
    return 0;
}

int ff_cuda_lab_marked(void *log, const AVFrame *frame, int *white)
{
    const AVDictionaryEntry *entry = av_dict_get(frame->metadata, CUDA_LAB_KEY, NULL, 0);

    if (!entry)
        return 0;
    for (int i = 0; i < FF_ARRAY_ELEMS(white_names); i++) {
        if (!av_strcasecmp(entry->value, white_names[i])) {
            *white = i;
            return 1;
        }
    }
    av_log(log, AV_LOG_ERROR, CUDA_LAB_KEY " is '%s', but must be d50 or d65.\n", entry->value);
    return AVERROR_INVALIDDATA;
}

int ff_cuda_lab_mark(AVFrame *frame, int white)
{
    return av_dict_set(&frame->metadata, CUDA_LAB_KEY, white_names[white], 0);
}

int ff_cuda_lab_check_format(void *log, enum AVPixelFormat format)
{
    if (format == AV_PIX_FMT_YUV444P16 || format == AV_PIX_FMT_YUV444P || format == AV_PIX_FMT_GBRPF32 ||
        format == AV_PIX_FMT_GBRAPF32)
        return 0;
    av_log(log, AV_LOG_ERROR, "Lab frames are yuv444p16, yuv444p, gbrpf32 or gbrapf32, not %s.\n",
           format == AV_PIX_FMT_NONE ? "none" : av_get_pix_fmt_name(format));
    return AVERROR(EINVAL);
}
