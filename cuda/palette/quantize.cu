/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A colour histogram, and a palette for it by k-medians. The palette grows
 * from one colour: the clusters with the most error each give up their worst
 * point as a new centre. All sums are integers, so any order gives one result.
 *
 *     count_colours --> list_points --> assign_points <--> move_centres --> palette
 *     each frame        once            many points        one block
 *
 * Invariant: assign_points only reads the centres and adds to the clusters' sums;
 * move_centres is the only one to change centres, and leaves the sums at zero.
 */

#include "colour/oklab.cuh"
#include "core/load.cuh"
#include "palette/quantize_args.h"

constexpr uint32_t OCCUPIED = 1 << 24;

DEVICE uint32_t hash(uint32_t key, int bits) { return key * 0x9e3779b1 >> (32 - bits); }

/// Returns false once there are too many colours, and the table is of no more use.
DEVICE bool count_exactly(QuantHistogram *h, uint32_t key, uint64_t count)
{
    for (uint32_t i = hash(key, 16);; i = (i + 1) % (2 * QUANT_EXACT)) {
        uint32_t found = load_live(&h->exact_key[i]);
        if (!found && !(found = atomic_claim(&h->exact_key[i], key)) &&
            atomic_add(&h->totals.distinct, 1U) >= QUANT_EXACT)
            return false;
        if (!found || found == key) {
            atomic_add(&h->exact_count[i], count);
            return true;
        }
        if (i % 8 == 0 && load_live(&h->totals.distinct) > QUANT_EXACT)
            return false;
    }
}

/// A block first merges its equal pixels, which spares the global counters most collisions.
KERNEL(count_colours, CountArgs, CUDA_THREADS)
{
    constexpr int BITS = 12, SLOTS = 1 << BITS; // twice the block's pixels
    struct Local {
        uint32_t key[SLOTS], count[SLOTS];
        uint32_t pixels, exact;
    };
    SHARED(Local, local);
    const int x = run_x(), y = run_y();

    for (int i = thread_id(); i < SLOTS; i += CUDA_THREADS)
        local.key[i] = local.count[i] = 0;
    if (!thread_id()) {
        local.pixels = 0;
        local.exact = load_live(&a.histogram->totals.distinct) <= QUANT_EXACT;
    }
    sync_block();
    if (x < a.argb.width && y < a.argb.height) {
        int now[CUDA_RUN], before[CUDA_RUN] = {};
        uint32_t counted = 0;
        load_samples<uint32_t>(a.argb, x, y, 0, now);
        if (a.previous.data)
            load_samples<uint32_t>(a.previous, x, y, 0, before);
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++) {
            if (x + i >= a.argb.width || (int)((uint32_t)now[i] >> 24) < a.alpha_threshold ||
                (a.previous.data && now[i] == before[i]))
                continue;
            const uint32_t key = (now[i] & 0xffffff) | OCCUPIED;
            uint32_t slot = hash(key, BITS);
            for (uint32_t found; (found = atomic_claim(&local.key[slot], key)) && found != key;)
                slot = (slot + 1) % SLOTS;
            atomic_add(&local.count[slot], 1U);
            counted++;
        }
        atomic_add(&local.pixels, counted);
    }
    sync_block();

    bool exact = local.exact;
    if (!thread_id())
        atomic_add(&a.histogram->totals.pixels, (uint64_t)local.pixels);
    for (int i = thread_id(); i < SLOTS; i += CUDA_THREADS) {
        const uint32_t key = local.key[i];
        const uint64_t count = local.count[i];
        if (!key)
            continue;
        auto &bin = a.histogram->bin[channel(key, 0) >> 2 << 12 | channel(key, 1) >> 2 << 6 | channel(key, 2) >> 2];
        atomic_add(&bin.count, count);
#pragma unroll
        for (int k = 0; k < 3; k++)
            if (channel(key, k) & 3)
                atomic_add(&bin.low_bits[k], count * (channel(key, k) & 3));
        exact = exact && count_exactly(a.histogram, key, count);
    }
}

/// Lists the histogram's colours, with weights scaled to sum to less than 2^25.
KERNEL(list_points, QuantArgs, CUDA_THREADS)
{
    QuantHistogram *h = a.histogram;
    const int i = global_id();
    uint64_t count = 0;
    uint32_t rgb = 0;

    if (h->totals.distinct > QUANT_EXACT) {
        count = h->bin[i].count;
#pragma unroll 1
        for (int k = 0; count && k < 3; k++)
            rgb = rgb << 8 | ((i >> (12 - 6 * k) & 63) * 4 + (uint32_t)((h->bin[i].low_bits[k] + count / 2) / count));
    } else if (i < 2 * QUANT_EXACT) {
        count = h->exact_count[i];
        rgb = h->exact_key[i] & 0xffffff;
    }
    if (count)
        a.points[atomic_add(&h->totals.points, 1U)] = {rgb,
                                                       (uint32_t)((count - 1) / ((h->totals.pixels >> 24) + 1) + 1)};
}

/**
 * Where clusters are formed: OkLab, reshaped towards CIEDE2000, which is more
 * sensitive near grey and less so in saturated colours and near black.
 */
DEVICE Point to_cluster_space(const OkLabTables *tables, uint32_t rgb)
{
    const Point p = to_oklab(tables, rgb);
    const int chroma = square_root(p.c[1] * p.c[1] + p.c[2] * p.c[2]);
    const int gain = 32 + 128 * 4096 / (4096 + chroma), dark = greater(16000 - p.c[0], 0);
    return {{(p.c[0] + dark * dark / 32000) / 4, p.c[1] * gain / 256, p.c[2] * gain * 14 / 4096, 0}};
}

DEVICE QuantCluster operator+(const QuantCluster &a, const QuantCluster &b)
{
    return {a.pull + b.pull,
            {a.moment[0] + b.moment[0], a.moment[1] + b.moment[1], a.moment[2] + b.moment[2]},
            a.error + b.error,
            greater(a.worst, b.worst)};
}

KERNEL(assign_points, QuantArgs, CUDA_THREADS)
{
    struct Centres {
        Vector at[256];
    };
    SHARED(Centres, centres);
    const int count = a.state->palette.count;

#pragma unroll
    for (int k = 0; k < 4; k++)
        centres.at[thread_id()].w[k] = a.state->centre[thread_id()][k];
    sync_block();
    QuantPoint point = a.points[lesser(global_id(), a.nb_points - 1)];
    point.weight *= global_id() < a.nb_points;
    const Point p = to_cluster_space(a.oklab, point.rgb);
    uint32_t least = count ? UINT32_MAX : 0;
    int best = 0;
#pragma unroll 4
    for (int i = 0; i < count; i++) {
        const Vector c = centres.at[i];
        const uint32_t l = p.c[0] - c.w[0], u = p.c[1] - c.w[1], v = p.c[2] - c.w[2], squared = l * l + u * u + v * v;
        best = squared < least ? i : best;
        least = lesser(least, squared);
    }

    // Weiszfeld's step towards the geometric median weighs each point by its nearness.
    const uint32_t distance = square_root(least);
    const uint64_t pull = (uint64_t)point.weight * ((1 << 22) / (distance + 32)),
                   error = (uint64_t)point.weight * distance;
    QuantCluster share = {pull,
                          {pull * channel(point.rgb, 0), pull * channel(point.rgb, 1), pull * channel(point.rgb, 2)},
                          error,
                          error << 24 | point.rgb};

    // Neighbouring points are often in one cluster. Each such run is summed here, not in its counters.
    const int before = shuffle(best, lane_id() - 1), after = shuffle(best, lane_id() + 1),
              run = warp_prefix<int>(best != before);
#pragma unroll 1
    for (int d = 1; d < 32; d *= 2) {
        const bool joins = shuffle(run, lane_id() - d) == run && lane_id() >= d;
        if (!warp_any(joins))
            break;
        const QuantCluster other = shuffle(share, lane_id() - d);
        if (joins)
            share = share + other;
    }
    if (best == after && lane_id() < 31)
        return;
    QuantCluster &cluster = a.state->cluster[best];
    atomic_add(&cluster.pull, share.pull);
#pragma unroll
    for (int k = 0; k < 3; k++)
        atomic_add(&cluster.moment[k], share.moment[k]);
    atomic_add(&cluster.error, share.error);
    if (share.worst > load_live(&cluster.worst))
        atomic_max(&cluster.worst, share.worst);
}

/// One block, a thread a cluster. Drops empty clusters, moves the centres, and adds new ones.
KERNEL(move_centres, QuantArgs, CUDA_THREADS)
{
    struct Clusters {
        uint64_t error[256];
        bool alive[256];
    };
    SHARED(Clusters, all);
    const int t = thread_id();
    const QuantCluster own = a.state->cluster[t];
    int place = 0, alive = 0, rank = 0, splittable = 0;

    a.state->cluster[t] = {};
    all.error[t] = own.error;
    all.alive[t] = own.pull;
    sync_block();
#pragma unroll 4
    for (int i = 0; i < 256; i++) {
        alive += all.alive[i];
        place += all.alive[i] && i < t;
        splittable += !!all.error[i];
        rank += all.error[i] > own.error || (all.error[i] == own.error && i < t);
    }
    const int born = clamp(a.grow_to - alive, 0, splittable);
    uint32_t moved = 0;
#pragma unroll
    for (const uint64_t moment : own.moment)
        moved = moved << 8 | (uint32_t)((moment + own.pull / 2) / greater<uint64_t>(own.pull, 1));
#pragma unroll 1
    for (int n = !own.pull; n <= (rank < born); n++) { // its own centre, then a new one
        const int i = n ? alive + rank : place;
        const Point p = to_cluster_space(a.oklab, a.state->palette.rgb[i] = n ? own.worst & 0xffffff : moved);
#pragma unroll
        for (int k = 0; k < 3; k++)
            a.state->centre[i][k] = p.c[k];
    }
    if (!t)
        a.state->palette.count = alive + born;
}
