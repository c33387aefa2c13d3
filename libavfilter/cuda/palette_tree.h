/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A palette as the kernels search it.
 */

#ifndef AVFILTER_CUDA_PALETTE_TREE_H
#define AVFILTER_CUDA_PALETTE_TREE_H

#include "kernels/dither.h"
#include "palette.h"

/// Makes a node of each distinct colour that is fully opaque. Of equal colours, the first is used.
void ff_cuda_palette_nodes(DitherPalette *out, const CUDAPalette *palette, enum DitherMetric metric);

/// Lists all pairs of METRIC_LUMA nodes, the closest first. Returns their number, or an error.
int ff_cuda_palette_pairs(uint16_t **pairs, const DitherPalette *palette);

/// The mean step from a METRIC_LUMA node to the nearest other, in the channel where that is largest.
int ff_cuda_palette_spacing(const DitherPalette *palette);

#endif /* AVFILTER_CUDA_PALETTE_TREE_H */
