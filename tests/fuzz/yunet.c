/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * libFuzzer target for the ONNX reader.
 *
 * sources: faces/onnx.c faces/yunet.c
 * seed from: --spotter
 */

#include <stdlib.h>

#include "libavutil/log.h"

#include "faces/yunet.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/// What the kernels rely on: a layer reads tensors that exist, in the shape in which they were made.
static int is_sound(const YuNet *net, int n)
{
    const YuNetLayer *l = &net->layers[n], *in = &net->layers[l->in / 2], *coarse = &net->layers[l->coarse / 2];

    if (l->kind == YUNET_STEM || !n)
        return l->kind == YUNET_STEM && !n && l->outputs == YUNET_GROUP;
    return l->in < 2 * n && net->last_use[l->in] >= n && l->inputs == in->outputs && l->inputs % YUNET_GROUP == 0 &&
           l->level == in->level + l->in % 2 && l->level <= YUNET_LAST_LEVEL && l->outputs > 0 &&
           (l->kind != YUNET_MERGE ||
            (l->coarse < 2 * n && coarse->level == l->level + 1 && coarse->outputs == l->inputs));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    YuNet *net = calloc(1, sizeof(*net));

    av_log_set_level(AV_LOG_QUIET);
    if (net && ff_cuda_yunet_read(NULL, net, "", data, size) >= 0)
        for (int n = 0; n < net->nb_layers; n++)
            if (!is_sound(net, n))
                abort();
    free(net);
    return 0;
}
