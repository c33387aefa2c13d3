/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The colour science that the Lab filters share.
 */

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/csp.h"
#include "libavutil/pixdesc.h"

#include "colour/lab.h"
#include "colour/matrix.h"

#define DIFFUSE_WHITE 203.0 // cd/m2, by BT.2408

static const char *const white_names[] = {[LAB_D50] = "d50", [LAB_D65] = "d65"};

/// A transfer curve, as the signal for a fraction of the peak light.
typedef struct Curve {
    av_csp_trc_function signal;
    double argument_scale;
    double peak; ///< in diffuse whites
} Curve;

static double bt1886_signal(double light)
{
    return pow(light, 1 / 2.4);
}

static int find_curve(void *log, Curve *curve, enum AVColorTransferCharacteristic trc)
{
    const char *name = av_color_transfer_name(trc);

    *curve = (Curve){av_csp_trc_func_from_id(trc), 1, 1};
    switch (trc) {
    case AVCOL_TRC_BT709: // these are cameras' curves, and share one display
    case AVCOL_TRC_SMPTE170M:
    case AVCOL_TRC_SMPTE240M:
    case AVCOL_TRC_BT2020_10:
    case AVCOL_TRC_BT2020_12:
        curve->signal = bt1886_signal;
        return 0;
    case AVCOL_TRC_SMPTE2084:
        curve->argument_scale = 10000;
        curve->peak           = 10000 / DIFFUSE_WHITE;
        return 0;
    case AVCOL_TRC_ARIB_STD_B67:
        curve->peak = 1000 / DIFFUSE_WHITE;
        return 0;
    case AVCOL_TRC_IEC61966_2_1:
    case AVCOL_TRC_GAMMA22:
    case AVCOL_TRC_GAMMA28:
    case AVCOL_TRC_LINEAR:
        return 0;
    default:
        av_log(log, AV_LOG_ERROR,
               "Cannot honour the transfer curve %s. Override it with an option such as trc=bt709.\n",
               name ? name : "?");
        return AVERROR(ENOSYS);
    }
}

static double signal_of_root(const Curve *curve, double root)
{
    return curve->signal(root * root * root * root * curve->argument_scale);
}

/// By bisection, because not every FFmpeg release has the inverse curves.
static double light_of_signal(const Curve *curve, double signal)
{
    double root = 0;

    for (int bit = 1; bit <= 36; bit++)
        if (signal_of_root(curve, root + ldexp(1, -bit)) <= signal)
            root += ldexp(1, -bit);
    return root * root * root * root * curve->peak;
}

/// Each line passes through its node, parallel to the chord between the neighbours.
static void tabulate(LabCurve *table, const Curve *curve, double (*function)(const Curve *, double))
{
    double node[LAB_CURVE_STEPS + 1];

    for (int i = 0; i <= LAB_CURVE_STEPS; i++)
        node[i] = function(curve, (double)i / LAB_CURVE_STEPS);
    for (int i = 0; i <= LAB_CURVE_STEPS; i++) {
        const int before = FFMAX(i - 1, 0), after = FFMIN(i + 1, LAB_CURVE_STEPS);
        const float slope = (node[after] - node[before]) * LAB_CURVE_STEPS / (after - before);

        table->line[i][0] = node[i] - (double)slope * i / LAB_CURVE_STEPS;
        table->line[i][1] = slope;
    }
    for (int i = 0; i < 256; i++)
        table->of_byte[i] = node[i * LAB_CURVE_STEPS / 255];
}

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

int ff_cuda_lab_space(CUDADevice *dev, CUDALabSpace *space, enum AVColorTransferCharacteristic trc,
                      enum AVColorPrimaries primaries, int white, int to_lab)
{
    const AVColorPrimariesDesc *desc;
    LabCurve table = {0};
    Matrix3 matrix;
    Curve curve;
    int ret;

    if (trc == AVCOL_TRC_UNSPECIFIED)
        trc = AVCOL_TRC_IEC61966_2_1;
    if (primaries == AVCOL_PRI_UNSPECIFIED)
        primaries = AVCOL_PRI_BT709;
    if (space->transform.curve && space->trc == trc && space->primaries == primaries && space->white == white)
        return 0;

    if ((ret = find_curve(dev->log, &curve, trc)) < 0)
        return ret;
    desc = av_csp_primaries_desc_from_id(primaries);
    if (!desc || primaries == AVCOL_PRI_SMPTE428) {
        const char *name = av_color_primaries_name(primaries);

        av_log(dev->log, AV_LOG_ERROR,
               "Cannot honour the primaries %s. Override them with "
               "setparams=color_primaries=bt709 before this filter.\n",
               name ? name : "?");
        return AVERROR(ENOSYS);
    }
    matrix = to_relative_xyz(desc, white);
    if (!to_lab)
        matrix = ff_cuda_matrix_inverse(matrix);
    tabulate(&table, &curve, to_lab ? light_of_signal : signal_of_root);

    space->trc       = trc;
    space->primaries = primaries;
    space->white     = white;
    space->transform = (LabTransform){
        .curve        = ff_cuda_upload(dev, &space->curve, &table, sizeof(table)),
        .inverse_peak = 1 / curve.peak,
        .is_hlg       = trc == AVCOL_TRC_ARIB_STD_B67,
    };
    for (int k = 0; k < 3; k++) {
        space->transform.matrix[k][0] = matrix.m[k][0];
        space->transform.matrix[k][1] = matrix.m[k][2];
    }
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
