/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Launches YuNet's layers.
 */

#ifndef AVFILTER_CUDA_FACES_NETWORK_H
#define AVFILTER_CUDA_FACES_NETWORK_H

#include "core/device.h"
#include "faces/yunet.h"

typedef struct CUDANetwork {
    CUDABuffer stem, groups;
    CUDABuffer tensors[2 * YUNET_MOST_LAYERS]; ///< each holds one after another, so a few are used
} CUDANetwork;

/// The most cells that these pictures can give.
int ff_cuda_network_cells(const CUDAPlane picture[YUNET_VIEWS]);

/// @param args has the pictures, the least logit, and where the cells go
void ff_cuda_network_run(CUDADevice *dev, CUDANetwork *n, const YuNet *net, YuNetArgs args);

#endif /* AVFILTER_CUDA_FACES_NETWORK_H */
