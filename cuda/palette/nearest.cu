/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The table of nearest colours.
 */

#include "core/image_args.h"
#include "palette/nearest.cuh"

/**
 * A block fills one cell of the RGB cube. No colour in it is further from its
 * nearest node than the least of the nodes' distances to the far corner of the
 * cell's bounding box, so only the few nodes within that reach are searched.
 */
template <class Metric> DEVICE void fill_cell(const PaletteLookup &a)
{
    struct Cell {
        PaletteNode node[256];
        int low[4], high[4];
        uint64_t reach[CUDA_THREADS / 32];
        uint32_t within[CUDA_THREADS / 32];
        uint8_t candidate[256];
    };
    SHARED(Cell, cell);
    constexpr int ACROSS = NEAREST_CELL_B / CUDA_RUN;
    const int t = thread_id(), nb_nodes = a.palette->nb_nodes;
    const uint32_t first = pack_rgb(block_z() * NEAREST_CELL_R + t / ACROSS / NEAREST_CELL_G,
                                    block_y() * NEAREST_CELL_G + t / ACROSS % NEAREST_CELL_G,
                                    block_x() * NEAREST_CELL_B + t % ACROSS * CUDA_RUN);
    Point low = Metric::locate(a.oklab, first), high = low;

    cell.node[t] = a.palette->node[t];
    if (t < 4) {
        cell.low[t] = INT32_MAX;
        cell.high[t] = INT32_MIN;
    }
    if (!lane_id())
        cell.within[warp_id()] = 0;
#pragma unroll 1
    for (int i = 1; i < CUDA_RUN; i++) {
        const Point p = Metric::locate(a.oklab, first + i);
#pragma unroll
        for (int k = 0; k < 4; k++) {
            low.c[k] = lesser(low.c[k], p.c[k]);
            high.c[k] = greater(high.c[k], p.c[k]);
        }
    }
    sync_block();
#pragma unroll
    for (int k = 0; k < 4; k++) {
        atomic_min(&cell.low[k], low.c[k]);
        atomic_max(&cell.high[k], high.c[k]);
    }
    sync_block();

    int near[4], far[4];
#pragma unroll
    for (int k = 0; k < 4; k++) {
        const int below = cell.low[k] - cell.node[t].point[k], above = cell.node[t].point[k] - cell.high[k];
        near[k] = greater(greater(below, above), 0);
        far[k] = -lesser(below, above);
    }
    uint64_t reach = warp_min(t < nb_nodes ? Metric::template measure<uint64_t>(far) : UINT64_MAX);
    if (!lane_id())
        cell.reach[warp_id()] = reach;
    sync_block();
    for (const uint64_t r : cell.reach)
        reach = lesser(reach, r);
    const bool within = t < nb_nodes && Metric::template measure<uint64_t>(near) <= reach;
    if (within)
        atomic_or(&cell.within[warp_id()], 1U << lane_id());
    sync_block();

    int count = 0;
#pragma unroll
    for (int w = 0; w < CUDA_THREADS / 32; w++) {
        if (within && w == warp_id())
            cell.candidate[count + count_bits(cell.within[w] & ((1U << lane_id()) - 1))] = t;
        count += count_bits(cell.within[w]);
    }
    sync_block();
    uint64_t indices = 0;
#pragma unroll 1
    for (int i = CUDA_RUN - 1; i >= 0; i--)
        indices = indices << 8 | search<Metric>(cell.node, Metric::locate(a.oklab, first + i), count,
                                                [&](int n) { return cell.candidate[n]; });
    *(uint64_t *)&a.table[table_place(first)] = indices;
}

KERNEL(fill_table_oklab, PaletteLookup, CUDA_THREADS) { fill_cell<OkLabMetric>(a); }
KERNEL(fill_table_luma, PaletteLookup, CUDA_THREADS) { fill_cell<LumaMetric>(a); }
