/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The size of a threshold map.
 */

#ifndef AVFILTER_CUDA_COLOUR_THRESHOLD_MAP_ARGS_H
#define AVFILTER_CUDA_COLOUR_THRESHOLD_MAP_ARGS_H

#define THRESHOLD_MAP_SIDE 64 ///< threshold maps are tiled up to this size
#define THRESHOLD_MAP_SIZE (THRESHOLD_MAP_SIDE * THRESHOLD_MAP_SIDE)

#endif /* AVFILTER_CUDA_COLOUR_THRESHOLD_MAP_ARGS_H */
