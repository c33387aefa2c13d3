/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Two pictures on a coarse lattice, by which a cut is told from motion and from a flash.
 */

#include "core/vector.cuh"
#include "motion/lattice_args.h"

/// A warp makes a point, from a stretch of a row. Single samples of a fine texture would be unlike at the least shift.
KERNEL(read_lattices, LatticeArgs, CUDA_THREADS)
{
    const CUDAPlane p = either(a.plane, block_z());
    const int column = global_id() / 32, spacing = greater(p.height / a.side, 1), count = greater(p.width / a.side, 1);
    const uint8_t *row = row_of(p, spacing / 2 + block_y() % p.height * spacing);
    int sum = 0;

    if (column >= a.side)
        return;
    for (int i = lane_id(); i < count; i += 32) {
        const uint8_t *at = row + (column * p.width / a.side + i) * p.step;

        sum += a.bytes == 2 ? *(const uint16_t *)at >> a.shift : *at;
    }
    sum = warp_sum(sum);
    if (!lane_id())
        a.points[(block_z() * a.side + block_y()) * a.side + column] = (float)sum / (float)count;
}
