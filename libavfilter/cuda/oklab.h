/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The device's tables for integer OkLab.
 */

#ifndef AVFILTER_CUDA_OKLAB_H
#define AVFILTER_CUDA_OKLAB_H

#include "device.h"
#include "kernels/oklab.h"

/// The tables, uploaded to the buffer on first use.
const OkLabTables *ff_cuda_oklab_tables(CUDADevice *dev, CUDABuffer *buffer);

#endif /* AVFILTER_CUDA_OKLAB_H */
