/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernels that run YuNet.
 *
 * After its first convolution the network is all units: a 1x1 convolution, and then a depthwise 3x3 one. A launch runs
 * one unit on every view of the picture. A tensor has a plane of floats for each channel, and a plane holds all the
 * views.
 */

#ifndef AVFILTER_CUDA_FACES_YUNET_ARGS_H
#define AVFILTER_CUDA_FACES_YUNET_ARGS_H

#include "core/image_args.h"

#define YUNET_VIEWS    2
#define YUNET_CHANNELS 64 ///< at most
#define YUNET_GROUP    16 ///< the channels that a block makes
#define YUNET_THREADS  128

/// A block's outputs. With a border of one, they are a column for each lane and four rows for each warp.
#define YUNET_TILE_WIDTH  30
#define YUNET_TILE_HEIGHT 14

/// The channels of a head. The first two are logits.
enum YuNetOutput { YUNET_CLASS, YUNET_OBJECT, YUNET_BOX, YUNET_OUTPUTS = YUNET_BOX + 4 };

typedef struct YuNetTaps {
    float tap[9], bias, unused[2];
} YuNetTaps;

/// Of one group of a unit's channels.
typedef struct YuNetWeights {
    float pointwise[YUNET_CHANNELS][YUNET_GROUP], bias[YUNET_GROUP];
    YuNetTaps depthwise[YUNET_GROUP];
} YuNetWeights;

typedef struct YuNetStem {
    float tap[9][3][YUNET_GROUP], bias[YUNET_GROUP];
} YuNetStem;

/// A view's part of a plane. Its pitch and its number of rows are even.
typedef struct YuNetView {
    int width, height, pitch, first;
} YuNetView;

/// The shape of the tensors at one stride.
typedef struct YuNetLevel {
    YuNetView view[YUNET_VIEWS];
    int plane; ///< floats
} YuNetLevel;

/// A cell that may hold a face.
typedef struct YuNetCell {
    uint8_t view, log2_stride;
    uint16_t x, y;
    float output[YUNET_OUTPUTS];
} YuNetCell;

typedef struct YuNetArgs {
    YuNetLevel own, half;        ///< the unit's stride, and twice that
    int first_tiles;             ///< the blocks for view 0
    const YuNetWeights *weights; ///< for each group
    int inputs;
    const float *in, *coarse; ///< coarse has the shape half, and is enlarged and added
    float *out, *pooled;      ///< each is optional; pooled has the shape half

    const YuNetStem *stem;
    CUDAPlane picture[YUNET_VIEWS]; ///< bgr0

    float least_logit;
    int log2_stride;
    uint32_t *nb_cells;
    YuNetCell *cells; ///< with room for all
} YuNetArgs;

#endif /* AVFILTER_CUDA_FACES_YUNET_ARGS_H */
