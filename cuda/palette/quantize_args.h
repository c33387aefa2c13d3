/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernels that count colours and choose a palette for them.
 */

#ifndef AVFILTER_CUDA_PALETTE_QUANTIZE_ARGS_H
#define AVFILTER_CUDA_PALETTE_QUANTIZE_ARGS_H

#include "colour/oklab_args.h"
#include "core/image_args.h"

/// Up to this many distinct colours are counted one by one.
#define QUANT_EXACT 32768
/// Beyond that, bins of 4x4x4 colours stand for them, each by its mean.
#define QUANT_BINS (1 << 18)

typedef struct QuantTotals {
    uint64_t pixels;
    uint32_t distinct; ///< stops somewhere above QUANT_EXACT
    uint32_t points;
} QuantTotals;

typedef struct QuantHistogram {
    struct {
        uint64_t count, low_bits[3];
    } bin[QUANT_BINS];
    uint64_t exact_count[2 * QUANT_EXACT];
    uint32_t exact_key[2 * QUANT_EXACT]; ///< a hash table of 1 << 24 | RGB
    QuantTotals totals;
} QuantHistogram;

typedef struct QuantPoint {
    uint32_t rgb, weight;
} QuantPoint;

typedef struct QuantCluster {
    uint64_t pull, moment[3]; ///< the weighted sum of its points, for its next centre
    uint64_t error;
    uint64_t worst; ///< the greatest error of a point, then its RGB
} QuantCluster;

typedef struct QuantPalette {
    uint32_t rgb[256];
    int count;
} QuantPalette;

typedef struct QuantState {
    QuantPalette palette;
    int centre[256][4];
    QuantCluster cluster[256];
} QuantState;

typedef struct CountArgs {
    CUDAPlane argb;
    CUDAPlane previous; ///< pixels equal to these are left out; optional
    int alpha_threshold;
    QuantHistogram *histogram;
} CountArgs;

typedef struct QuantArgs {
    QuantHistogram *histogram;
    QuantPoint *points;
    QuantState *state;
    const OkLabTables *oklab;
    int nb_points;
    int grow_to; ///< centres that the next round should have
} QuantArgs;

#endif /* AVFILTER_CUDA_PALETTE_QUANTIZE_ARGS_H */
