/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Error diffusion as a wavefront.
 *
 * A pixel needs the errors of the rows above as far as REACH columns to its
 * right, so each row can run LAG = REACH + 1 columns behind the one above:
 *
 *     lane 0   . . . . . . . . x
 *     lane 1   . . . . . . x
 *     lane 2   . . . . x
 *
 * A warp takes a band of 32 rows and passes errors down by shuffles. Its last
 * lane writes them to memory for the next band, which polls them; each word
 * carries its own "written" bit, so no fence is needed. Bands are taken by
 * ticket, so a band waits only for one that is already running.
 *
 * A frame keeps only a warp for each band busy, so several take no longer than one.
 *
 * Invariant: at step s, lane n is at column s - n LAG, and every error that its pixel needs was made at an earlier
 * step.
 */

#ifndef AVFILTER_CUDA_DITHER_WAVEFRONT_CUH
#define AVFILTER_CUDA_DITHER_WAVEFRONT_CUH

#include "core/vector.cuh"
#include "dither/dither_args.h"

/// Where a pixel's error goes, in 1/DIVISOR. The rows are centred on the pixel.
#define STENCIL(Name, divisor, reach, ...)                     \
    struct Name {                                              \
        static constexpr int DIVISOR = divisor, REACH = reach; \
        static DEVICE int weight(int down, int right)          \
        {                                                      \
            constexpr int WEIGHTS[3][5] = {__VA_ARGS__};       \
            return WEIGHTS[down][2 + right];                   \
        }                                                      \
    }

// clang-format off
STENCIL(Heckbert,        8, 0, {0, 0, 0, 3, 0}, {0, 0, 3, 2, 0});
STENCIL(FloydSteinberg, 16, 1, {0, 0, 0, 7, 0}, {0, 3, 5, 1, 0});
STENCIL(SierraLite,      4, 1, {0, 0, 0, 2, 0}, {0, 1, 1, 0, 0});
STENCIL(Sierra2,        16, 2, {0, 0, 0, 4, 3}, {1, 2, 3, 2, 1});
STENCIL(Sierra3,        32, 2, {0, 0, 0, 5, 3}, {2, 4, 5, 4, 2}, {0, 2, 3, 2, 0});
STENCIL(Burkes,         32, 2, {0, 0, 0, 8, 4}, {2, 4, 8, 4, 2});
STENCIL(Atkinson,        8, 1, {0, 0, 0, 1, 1}, {0, 1, 1, 1, 0}, {0, 0, 1, 0, 0});
// clang-format on

constexpr int MAX_POLLS = 1 << 26; ///< about half a minute
constexpr uint64_t WRITTEN = 1ULL << 63;

struct Area {
    int x, y, width, height;
};

DEVICE Area area_to_dither(const DiffuseJob &job)
{
    if (!job.changes)
        return {0, 0, job.argb.width, job.argb.height};
    const CUDABox box = *job.changes;
    if (!box.area) // paletteuse redoes the last pixel of an unchanged frame
        return {job.argb.width - 1, job.argb.height - 1, 1, 1};
    return {(int)~box.not_x1, (int)~box.not_y1, (int)(box.x2 - ~box.not_x1) + 1, (int)(box.y2 - ~box.not_y1) + 1};
}

/// Returns a word of the band above once it is written. seen is what an earlier load gave.
DEVICE uint64_t await(const uint64_t *word, uint64_t seen)
{
    for (int polls = 0; !(seen & WRITTEN); polls++) {
        if (polls == MAX_POLLS)
            trap();
        seen = load_live(word);
    }
    return seen;
}

/// A warp's band, and its lane's row.
struct Band {
    Area area;
    int number, rows, y;
    unsigned width, width_above; ///< 0 for a lane or a band that there is not

    DEVICE explicit Band(const DiffuseJob &job)
        : area(area_to_dither(job)), number(shuffle(lane_id() ? 0 : (int)atomic_add(job.handoff, (uint64_t)1), 0)),
          rows(lesser(area.height - number * DIFFUSE_BAND, DIFFUSE_BAND)),
          y(area.y + number * DIFFUSE_BAND + lesser(lane_id(), rows - 1)), width(lane_id() < rows ? area.width : 0),
          width_above(number ? area.width : 0)
    {
    }
};

#endif /* AVFILTER_CUDA_DITHER_WAVEFRONT_CUH */
