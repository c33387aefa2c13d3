/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The table of nearest colours.
 */

#include "palette/nearest.h"

CUDA_KERNEL(fill_table_oklab);
CUDA_KERNEL(fill_table_luma);

void ff_cuda_nearest_table(CUDADevice *dev, CUDABuffer *buffer, PaletteLookup *lookup, enum PaletteMetric metric)
{
    lookup->table = ff_cuda_reserve(dev, buffer, NEAREST_TABLE_SIZE);
    ff_cuda_launch(dev, metric == METRIC_OKLAB ? &fill_table_oklab : &fill_table_luma,
                   (CUDAGrid){256 / NEAREST_CELL_B, 256 / NEAREST_CELL_G, 256 / NEAREST_CELL_R}, lookup);
}
