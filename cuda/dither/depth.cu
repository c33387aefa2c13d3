/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Fewer bits a sample, by a threshold map. A sample becomes one of the two
 * levels around it, the upper one as often as keeps the mean.
 */

#include "colour/threshold_map.cuh"
#include "core/store.cuh"
#include "dither/depth_args.h"

/// @param place on the output's scale, with 16 bits of fraction
DEVICE int choose_level(const uint32_t *levels, int64_t place, uint32_t threshold, int max)
{
    const uint32_t around = levels[clamp((int)(place >> 16), 0, max)];
    const int low = around & 0xffff, high = around >> 16;
    return place - ((int64_t)low << 16) >= (int64_t)(65536 - threshold) * (high - low) ? high : low;
}

template <class T, int CHANNELS, bool LEVELS> DEVICE void reduce(const DepthArgs &a, const DepthJob &job)
{
    const int x = run_x(), top = run_y() * DEPTH_ROWS;
    int samples[DEPTH_ROWS][CUDA_RUN] = {};

    if (x >= job.src.width * CHANNELS)
        return;
#pragma unroll
    for (int r = 0; r < DEPTH_ROWS; r++)
        if (top + r < job.src.height)
            load_samples<T>(job.src, x, top + r, a.src_shift, samples[r]);
#pragma unroll
    for (int r = 0; r < DEPTH_ROWS; r++) {
        if (top + r >= job.src.height)
            return;
        // The components of a pixel share a threshold.
        const auto thresholds =
            *(const Words<4 / CHANNELS> *)&a.thresholds[map_position(x / CHANNELS + a.map_x, top + r + a.map_y)];
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++) {
            const uint32_t threshold = sample_of<uint16_t>(thresholds, i / CHANNELS),
                           wide = (uint32_t)samples[r][i] << 16;
            if (LEVELS)
                samples[r][i] =
                    choose_level(job.levels, (int64_t)(job.scale ? multiply_high(wide, job.scale) : wide) + job.offset,
                                 threshold, a.dst_max);
            else
                samples[r][i] =
                    lesser((int)((multiply_high(wide, job.scale) + job.offset + threshold) >> 16), a.dst_max);
        }
        if (a.dst_bytes == 1)
            store_samples<uint8_t>(job.dst, x, top + r, 0, samples[r]);
        else
            store_samples<uint16_t>(job.dst, x, top + r, a.dst_shift, samples[r]);
    }
}

template <class T, bool LEVELS> DEVICE void reduce_plane(const DepthArgs &a)
{
    const DepthJob &job = a.job[block_z()];
    if (job.src.step == sizeof(T))
        reduce<T, 1, LEVELS>(a, job);
    else if (job.src.step == 2 * sizeof(T))
        reduce<T, 2, LEVELS>(a, job);
    else if constexpr (sizeof(T) == 1)
        reduce<T, 4, LEVELS>(a, job);
}

KERNEL(depth_narrow, DepthArgs, CUDA_THREADS) { reduce_plane<uint16_t, false>(a); }
KERNEL(depth_levels_8, DepthArgs, CUDA_THREADS) { reduce_plane<uint8_t, true>(a); }
KERNEL(depth_levels_16, DepthArgs, CUDA_THREADS) { reduce_plane<uint16_t, true>(a); }
