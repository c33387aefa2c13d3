/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A palette as the kernels search it.
 */

#ifndef AVFILTER_CUDA_PALETTE_PALETTE_TREE_H
#define AVFILTER_CUDA_PALETTE_PALETTE_TREE_H

#include "palette/nearest_args.h"
#include "palette/palette.h"

/// Makes a node of each distinct colour that is fully opaque. Of equal colours, the first is used.
void ff_cuda_palette_nodes(PaletteNodes *out, const CUDAPalette *palette, enum PaletteMetric metric);

/// Lists all pairs of METRIC_LUMA nodes, the closest first. Returns their number, or an error.
int ff_cuda_palette_pairs(uint16_t **pairs, const PaletteNodes *palette);

/// The mean step from a METRIC_LUMA node to the nearest other, in the channel where that is largest.
int ff_cuda_palette_spacing(const PaletteNodes *palette);

#endif /* AVFILTER_CUDA_PALETTE_PALETTE_TREE_H */
