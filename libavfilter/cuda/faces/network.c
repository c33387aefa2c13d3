/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Launches YuNet's layers.
 */

#include "libavutil/common.h"

#include "faces/network.h"

CUDA_KERNEL(yunet_stem);
CUDA_KERNEL(yunet_unit);
CUDA_KERNEL(yunet_merge);
CUDA_KERNEL(yunet_head);

/// A picture is padded with black to a whole number of the coarsest cells.
static YuNetLevel shape_of(const CUDAPlane picture[YUNET_VIEWS], int level)
{
    YuNetLevel l = {0};

    for (int i = 0; i < YUNET_VIEWS; i++) {
        const int width  = FFALIGN(picture[i].width, 1 << YUNET_LAST_LEVEL) >> level;
        const int height = FFALIGN(picture[i].height, 1 << YUNET_LAST_LEVEL) >> level;

        l.view[i] = (YuNetView){width, height, FFALIGN(width, 2), l.plane};
        l.plane += FFALIGN(width, 2) * FFALIGN(height, 2);
    }
    return l;
}

int ff_cuda_network_cells(const CUDAPlane picture[YUNET_VIEWS])
{
    int count = 0;

    for (int level = YUNET_FIRST_HEAD; level <= YUNET_LAST_LEVEL; level++)
        count += shape_of(picture, level).plane;
    return count;
}

static int tiles_in(const YuNetView *view)
{
    return ff_cuda_blocks(view->width, YUNET_TILE_WIDTH) * ff_cuda_blocks(view->height, YUNET_TILE_HEIGHT);
}

void ff_cuda_network_run(CUDADevice *dev, CUDANetwork *n, const YuNet *net, YuNetArgs a)
{
    static const CUDAKernel *const kernels[]  = {&yunet_stem, &yunet_unit, &yunet_merge, &yunet_head};
    float *tensor[FF_ARRAY_ELEMS(n->tensors)] = {0};
    int free_from[FF_ARRAY_ELEMS(n->tensors)] = {0}; // the first layer that may write to each buffer

    if (!n->groups.data) {
        ff_cuda_upload(dev, &n->stem, &net->stem, sizeof(net->stem));
        ff_cuda_upload(dev, &n->groups, net->groups, net->nb_groups * sizeof(*net->groups));
    }
    a.stem = n->stem.data;
    for (int i = 0; i < net->nb_layers && dev->error >= 0; i++) {
        const YuNetLayer *layer = &net->layers[i];

        a.own  = shape_of(a.picture, layer->level);
        a.half = shape_of(a.picture, layer->level + 1);
        for (int t = 2 * i, buffer = 0; t < 2 * i + 2; t++) {
            if (!net->last_use[t])
                continue;
            while (free_from[buffer] > i)
                buffer++;
            free_from[buffer] = net->last_use[t] + 1;
            tensor[t]         = ff_cuda_reserve(dev, &n->tensors[buffer],
                                                sizeof(float) * layer->outputs * (t % 2 ? a.half : a.own).plane);
        }
        a.first_tiles = tiles_in(&a.own.view[0]);
        a.weights     = (const YuNetWeights *)n->groups.data + layer->first_group;
        a.inputs      = layer->inputs;
        a.in          = tensor[layer->in];
        a.coarse      = tensor[layer->coarse];
        a.out         = tensor[2 * (ptrdiff_t)i];
        a.pooled      = tensor[2 * i + 1];
        a.log2_stride = layer->level;
        ff_cuda_launch(dev, kernels[layer->kind],
                       (CUDAGrid){a.first_tiles + tiles_in(&a.own.view[1]), ff_cuda_blocks(layer->outputs, YUNET_GROUP),
                                  .threads = YUNET_THREADS},
                       &a);
    }
}
