/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The colour science that the Lab filters share: curves, primaries and whites,
 * all from libavutil/csp.h.
 */

#ifndef AVFILTER_CUDA_COLOUR_LAB_H
#define AVFILTER_CUDA_COLOUR_LAB_H

#include "libavutil/frame.h"

#include "colour/choices.h"
#include "colour/lab_args.h"
#include "colour/matrix.h"
#include "colour/yuv.h"
#include "core/device.h"

/// Lab frames that were made from YUV name its matrix in this key, for the way back.
#define CUDA_LAB_MATRIX_KEY "lavfi.lab.matrix"

enum LabWhite { LAB_D50, LAB_D65 };

/// The RGB space on the other side of Lab, and its transform in one direction.
typedef struct CUDALabSpace {
    enum AVColorTransferCharacteristic trc;
    enum AVColorPrimaries primaries;
    int white;
    LightTransform transform;
    CUDABuffer curve;
} CUDALabSpace;

/// From XYZ relative to the white, to linear light.
Matrix3 ff_cuda_lab_xyz_to_srgb(int white);

/// Brings the transform up to date, if need be. Untagged is sRGB.
int ff_cuda_lab_space(CUDADevice *dev, CUDALabSpace *space, enum AVColorTransferCharacteristic trc,
                      enum AVColorPrimaries primaries, int white, int to_lab);

/// Prepares to read a YUV or RGB frame as Lab. trc overrides the frame's tag unless it is unspecified.
int ff_cuda_lab_source(CUDADevice *dev, CUDALabSpace *space, LabSource *src, const CUDAImage *image,
                       const AVFrame *frame, enum AVColorTransferCharacteristic trc, int white);

/// If the frame is marked as Lab, sets *white and returns 1.
int ff_cuda_lab_marked(void *log, const AVFrame *frame, int *white);

int ff_cuda_lab_mark(AVFrame *frame, int white);

/// Fails, with a message, unless the format is one that holds Lab.
int ff_cuda_lab_check_format(void *log, enum AVPixelFormat format);

// clang-format off
#define LAB_OPTIONS(Context, white_help, trc_help) \
    { "white", white_help, offsetof(Context, white), AV_OPT_TYPE_INT, { .i64 = LAB_D50 }, LAB_D50, LAB_D65, CUDA_COMMAND, .unit = "white" }, \
        CUDA_CHOICE("white", "d50", "Bradford-adapted, as ICC and lcms2", LAB_D50), \
        CUDA_CHOICE("white", "d65", "as scikit-image and OpenCV",         LAB_D65), \
    TRC_OPTION(Context, trc_help)

#define TRC_OPTION(Context, trc_help) \
    { "trc", trc_help, offsetof(Context, trc), AV_OPT_TYPE_INT, { .i64 = AVCOL_TRC_UNSPECIFIED }, 0, AVCOL_TRC_NB - 1, CUDA_OPTION, .unit = "trc" }, \
        CUDA_CHOICE("trc", "auto",         "the frame's tag; sRGB if it has none", AVCOL_TRC_UNSPECIFIED),  \
        TRC_CHOICES
// clang-format on

#endif /* AVFILTER_CUDA_COLOUR_LAB_H */
