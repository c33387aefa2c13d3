/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Dithering from a table of plans. A plan depends only on its colour, so it is
 * made once and kept. The kernels run in the order given here, on a batch of
 * rows that cannot overflow the table.
 */

#include "colour/threshold_map.cuh"
#include "core/vector.cuh"
#include "dither/mixing.cuh"

KERNEL(plans_evict, PlanArgs, CUDA_THREADS)
{
    const uint32_t used = a.counters->used;
    const bool evict = used > a.evict_above;

    for (uint32_t i = global_id(); evict && i < used; i += grid_width() * CUDA_THREADS)
        a.slot_of[a.colour_of[i]] = 0;
    if (!global_id()) {
        a.counters->first = evict ? 0 : used;
        a.counters->added = 0;
    }
}

/// Gives a slot to each colour that has none.
KERNEL(plans_claim, PlanArgs, CUDA_THREADS)
{
    if (global_id() >= a.argb.width)
        return;
    const uint32_t argb = pixel_at<uint32_t>(a.argb, global_id(), block_y()), rgb = argb & 0xffffff;
    if (is_transparent(a.lookup, argb) || a.slot_of[rgb] || atomic_claim(&a.slot_of[rgb], ~0U))
        return;
    const uint32_t slot = a.counters->first + atomic_add(&a.counters->added, 1U);
    a.colour_of[slot] = rgb;
    a.slot_of[rgb] = slot + 1;
}

enum PlanMode { PLAN_YLILUOMA1, PLAN_YLILUOMA2, PLAN_YLILUOMA3, PLAN_KNOLL };

template <PlanMode MODE> DEVICE void make_plans(const PlanArgs &a)
{
    constexpr int WARPS = CUDA_THREADS / 32;
    constexpr bool IN_LIGHT = MODE == PLAN_YLILUOMA2 || MODE == PLAN_YLILUOMA3;
    SHARED(PlanTables, tables);
    const PaletteNodes *palette = a.lookup.palette;
    const int added = lesser((int)a.counters->added, a.from + a.at_once), t = thread_id();

    if (a.from + block_x() * WARPS >= added)
        return;
    if (t < palette->nb_nodes) {
        const uint32_t rgb = tables.rgb[t] = palette->colour[palette->node[t].index];
        tables.node_of[palette->node[t].index] = t;
        if (MODE == PLAN_YLILUOMA1)
            tables.place[t] = Place::of(Colour::unpack(rgb));
        if (IN_LIGHT)
            tables.light[t] = Colour::of([&](int k) { return (int)a.gamma->light[channel(rgb, k)]; });
    }
    for (int i = t; IN_LIGHT && i < PLAN_LEVELS; i += CUDA_THREADS)
        tables.step[i] = a.gamma->step[i];
    sync_block();
    if (MODE == PLAN_YLILUOMA3) {
        int rank = 0;
        for (int n = 0; t < palette->nb_nodes && n < palette->nb_nodes; n++)
            rank += (channel(tables.rgb[n], 1) << 8 | n) < (channel(tables.rgb[t], 1) << 8 | t);
        if (t < palette->nb_nodes)
            tables.by_green[rank] = {tables.light[t], t};
        if (t < 6) {
            int extreme = tables.light[0].c[t / 2];
            for (int n = 1; n < palette->nb_nodes; n++)
                extreme =
                    t & 1 ? greater(extreme, tables.light[n].c[t / 2]) : lesser(extreme, tables.light[n].c[t / 2]);
            tables.extreme[t & 1].c[t / 2] = extreme;
        }
        sync_block();
    }

    for (int n = a.from + block_x() * WARPS + warp_id(); n < added; n += grid_width() * WARPS) {
        const uint32_t slot = a.counters->first + n;
        const Mixer mixer = {
            a, tables, tables.list[warp_id()], palette->nb_nodes, a.size, Colour::unpack(a.colour_of[slot])};
        uint8_t *plan = a.plans + (int64_t)slot * PLAN_SIZE;

        if (MODE == PLAN_YLILUOMA1) {
            mixer.yliluoma1(plan);
            continue;
        }
        if (MODE == PLAN_KNOLL) {
            mixer.knoll();
        } else {
            // A colour of the palette is its own plan, however close its neighbours are.
            const uint64_t nearest = mixer.nearest_key();
            if (MODE == PLAN_YLILUOMA3 || !(nearest >> 8))
                mixer.fill(0, a.size, nearest & 0xff);
            if (nearest >> 8)
                MODE == PLAN_YLILUOMA2 ? mixer.yliluoma2(nearest & 0xff) : mixer.yliluoma3(nearest & 0xff);
        }
        mixer.write_sorted(plan);
    }
}

KERNEL(plans_yliluoma1, PlanArgs, CUDA_THREADS) { make_plans<PLAN_YLILUOMA1>(a); }
KERNEL(plans_yliluoma2, PlanArgs, CUDA_THREADS) { make_plans<PLAN_YLILUOMA2>(a); }
KERNEL(plans_yliluoma3, PlanArgs, CUDA_THREADS) { make_plans<PLAN_YLILUOMA3>(a); }
KERNEL(plans_knoll, PlanArgs, CUDA_THREADS) { make_plans<PLAN_KNOLL>(a); }

KERNEL(plans_apply, PlanArgs, CUDA_THREADS)
{
    const int x = global_id(), y = a.top + block_y();

    if (!x && !block_y())
        a.counters->used = a.counters->first + a.counters->added;
    if (x >= a.argb.width)
        return;
    const uint32_t argb = pixel_at<uint32_t>(a.argb, x, block_y());
    uint8_t &index = pixel_at<uint8_t>(a.indices, x, block_y());
    if (is_transparent(a.lookup, argb)) {
        index = a.lookup.transparent;
        return;
    }
    const uint8_t *plan = a.plans + (int64_t)(a.slot_of[argb & 0xffffff] - 1) * PLAN_SIZE;
    const int threshold = a.thresholds[map_position(x, y)];
    if (!a.is_pair)
        index = plan[threshold];
    else if (plan[2] != 0xff)
        index = plan[threshold < plan[2]];
    else
        index = plan[(x ^ y) & 1 ? y & 1 : 3];
}
