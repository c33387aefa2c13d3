/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Networks of YuNet's form with seeded weights: as ONNX files, and run in plain C.
 */

#ifndef TESTS_CHECK_YUNET_MODEL_H
#define TESTS_CHECK_YUNET_MODEL_H

#include "picture.h"

typedef struct Tensor {
    const char *name;
    int channels, width, height;
    float *at; ///< by channel, then by row
} Tensor;

typedef struct YuNetForm {
    /// The channels of the backbone's units after the first, at the strides 4, 8, 16 and 32; each list ends with 0.
    int units[4][5];
    int head_units;
    /// 0 for a spotter, whose faces are the bright red cells of 8x8 pixels, in boxes of 24x24 around them.
    unsigned seed;
} YuNetForm;

/// The layers of the larger published network, and the fewest that a spotter needs.
extern const YuNetForm yunet_n_form, spotter_form;

void write_yunet(const char *path, const YuNetForm *form);

/// Gives the logits cls and obj, and bbox, for each stride. The picture is RGB.
void run_yunet(const YuNetForm *form, const AVFrame *picture, Tensor outputs[3][3]);

/// Where a spotter can be read for as long as this process lives.
#define SPOTTER "/dev/fd/100"
void provide_spotter(void);

#endif /* TESTS_CHECK_YUNET_MODEL_H */
