/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The layers and weights of YuNet, the face detector of Wu, Peng and Yu (2023), in any of its sizes.
 */

#ifndef AVFILTER_CUDA_FACES_YUNET_H
#define AVFILTER_CUDA_FACES_YUNET_H

#include <stddef.h>

#include "faces/yunet_args.h"

#define YUNET_MOST_LAYERS 32
#define YUNET_FIRST_HEAD  3 ///< the level of the finest head; level n has a stride of 2^n
#define YUNET_LAST_LEVEL  5

enum YuNetKind { YUNET_STEM, YUNET_UNIT, YUNET_MERGE, YUNET_HEAD };

/// Layer n makes the tensor 2n, and pools that into the tensor 2n + 1.
typedef struct YuNetLayer {
    enum YuNetKind kind;
    int level, inputs, outputs;
    int in, coarse; ///< tensors
    int first_group;
} YuNetLayer;

typedef struct YuNet {
    YuNetLayer layers[YUNET_MOST_LAYERS]; ///< in the order in which they run
    int last_use[2 * YUNET_MOST_LAYERS];  ///< the last layer that reads each tensor; 0 if none does
    int nb_layers, nb_groups;
    YuNetStem stem;
    YuNetWeights groups[YUNET_MOST_LAYERS * YUNET_CHANNELS / YUNET_GROUP];
} YuNet;

/// Reads an ONNX file into a network that is all zeros. These log what they refuse.
int ff_cuda_yunet_load(void *log, YuNet *net, const char *path);
int ff_cuda_yunet_read(void *log, YuNet *net, const char *path, const uint8_t *data, size_t size);

#endif /* AVFILTER_CUDA_FACES_YUNET_H */
