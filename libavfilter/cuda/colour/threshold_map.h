/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Threshold maps, THRESHOLD_MAP_SIDE on a side. Each holds ranks from 0 to its number of levels - 1, equally often.
 */

#ifndef AVFILTER_CUDA_COLOUR_THRESHOLD_MAP_H
#define AVFILTER_CUDA_COLOUR_THRESHOLD_MAP_H

#include <stdint.h>

#include "colour/threshold_map_args.h"

enum ThresholdMap {
    MAP_BAYER2,
    MAP_BAYER4,
    MAP_BAYER8, ///< Yliluoma's and paletteuse's: its first row is 0 48 12 60
    MAP_BLUE_NOISE,
};

/// @return the number of levels
int ff_cuda_threshold_map(int16_t ranks[THRESHOLD_MAP_SIZE], enum ThresholdMap map);

#endif /* AVFILTER_CUDA_COLOUR_THRESHOLD_MAP_H */
