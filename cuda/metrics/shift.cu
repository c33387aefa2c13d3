/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Compares a sample of each input's frame with the other's last few.
 */

#include "colour/lab.cuh"
#include "metrics/shift_args.h"

DEVICE uint32_t squared_difference(uint64_t first, uint64_t second)
{
    uint32_t sum = 0;

#pragma unroll
    for (int i = 0; i < 64; i += 8) {
        const int d = (int)(first >> i & 255) - (int)(second >> i & 255);

        sum += d * d;
    }
    return sum;
}

KERNEL(compare_shifts, ShiftArgs, CUDA_THREADS)
{
    SHARED(SharedCurve, curve);
    const CUDAPlane &p = a.source[0].image.plane[0];
    const int i = global_id(), x = (2 * (i % SHIFT_GRID) + 1) * p.width / (2 * SHIFT_GRID) & -CUDA_RUN;
    const int y = (2 * (i / SHIFT_GRID) + 1) * p.height / (2 * SHIFT_GRID);
    uint64_t runs[SHIFT_MOST + 1][2] = {};

#pragma unroll 1
    for (int n = 0; n < 2; n++) {
        Float3 xyz[CUDA_RUN];

        sync_block();
        curve.load(a.source[n].transform.curve);
        sync_block();
        read_xyz(a.source[n], curve, x, y, xyz);
        runs[0][0] = runs[0][1];
#pragma unroll
        for (int k = 0; k < CUDA_RUN; k++)
            runs[0][1] = runs[0][1] << 8 | (x + k < p.width ? round_scaled(saturate(fast_sqrt(xyz[k].c[1])), 255) : 0);
    }
#pragma unroll
    for (int n = 0; n < 2 * SHIFT_MOST; n++) {
        runs[n / 2 + 1][n % 2] = a.state->runs[n / 2][n % 2][i];
        a.state->runs[n / 2][n % 2][i] = runs[n / 2][n % 2];
    }
#pragma unroll
    for (int late = -SHIFT_MOST; late <= SHIFT_MOST; late++) {
        const uint64_t sum = warp_sum(squared_difference(runs[greater(-late, 0)][0], runs[greater(late, 0)][1]));

        if (!lane_id())
            atomic_add(&a.state->errors[SHIFT_MOST + late], sum);
    }
}
