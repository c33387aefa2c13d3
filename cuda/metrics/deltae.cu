/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Colour differences between two pictures, and their totals. Every reduction
 * is in integers, so the order of threads does not matter.
 */

#include "colour/lab.cuh"
#include "core/store.cuh"
#include "metrics/ciede.cuh"
#include "metrics/deltae_args.h"

/// A block's own counts, which it adds to the global ones at its end.
struct Histogram {
    uint32_t bins[DELTAE_BINS];

    DEVICE void clear()
    {
        for (int i = thread_id(); i < DELTAE_BINS; i += CUDA_THREADS)
            bins[i] = 0;
        sync_block();
    }

    DEVICE void flush(uint32_t *to) const
    {
        sync_block();
        for (int i = thread_id(); i < DELTAE_BINS; i += CUDA_THREADS)
            if (bins[i])
                atomic_add(&to[i], bins[i]);
    }
};

DEVICE void read_lab(const LabSource &src, const SharedCurve &curve, int x, int y, Float3 (&lab)[CUDA_RUN])
{
    const Run run = load_run<false>(src.image, x, y);
    if (!src.transform.curve) {
        decode_lab(src.image, run, lab);
        return;
    }
    convert_to_opponent(src, curve, run, lab);
#pragma unroll
    for (Float3 &v : lab)
        v = opponent_to_lab(v);
}

/// Black, red, yellow, white.
DEVICE uint32_t heat(float v)
{
    return 0xff000000 | round_scaled(saturate(3 * v), 255) << 16 | round_scaled(saturate(mad(3, v, -1)), 255) << 8 |
           round_scaled(saturate(mad(3, v, -2)), 255);
}

template <float FORMULA(const Float3 &, const Float3 &)> DEVICE void compare(const DeltaEArgs &a)
{
    struct Curves {
        SharedCurve of[2];
    };
    SHARED(Curves, curves);
    SHARED(Histogram, histogram);
    const int x = run_x();
    uint64_t sum = 0;
    float most = 0;

    curves.of[0].load(a.source[0].transform.curve);
    curves.of[1].load(a.source[1].transform.curve);
    histogram.clear();
    for (int y = run_y(); x < a.ranks.width && y < a.ranks.height; y += grid_height() * CUDA_RUN_ROWS) {
        Float3 p[CUDA_RUN] = {}, q[CUDA_RUN];
        float e[CUDA_RUN];
        int out[CUDA_RUN];

        // One copy of the reader serves both pictures, which halves what the driver has to compile.
        // The main picture ends up in q, and the reference in p.
#pragma unroll 1
        for (int n = 0; n < 2; n++) {
#pragma unroll
            for (int i = 0; i < CUDA_RUN; i++)
                q[i] = p[i];
            read_lab(a.source[n], curves.of[n], x, y, p);
        }
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++) {
            e[i] = FORMULA(p[i], q[i]);
            const uint32_t fixed = mad(e[i], DELTAE_SUM_SCALE, 0.5F);
            out[i] = lesser((fixed + 2) / (DELTAE_SUM_SCALE / DELTAE_RANK_SCALE), DELTAE_MAX_RANK);
            if (x + i < a.ranks.width) {
                sum += fixed;
                most = greater(most, e[i]);
                atomic_add(&histogram.bins[DELTAE_BIN(out[i])], 1U);
            }
        }
        store_samples<uint32_t>(a.ranks, x, y, 0, out);
        if (a.heatmap.data) {
#pragma unroll
            for (int i = 0; i < CUDA_RUN; i++)
                out[i] = heat(e[i] * a.heat_scale);
            store_samples<uint32_t>(a.heatmap, x, y, 0, out);
        }
    }
    sum = warp_sum(sum);
    most = -warp_min(-most);
    if (!lane_id()) {
        atomic_add(&a.state->totals.sum, sum);
        atomic_max(&a.state->totals.max, bit_cast<uint32_t>(most));
    }
    histogram.flush(a.state->bins[0]);
}

KERNEL(deltae_cie76, DeltaEArgs, CUDA_THREADS) { compare<cie76>(a); }
KERNEL(deltae_cie94, DeltaEArgs, CUDA_THREADS) { compare<cie94>(a); }
KERNEL(deltae_ciede2000, DeltaEArgs, CUDA_THREADS) { compare<ciede2000>(a); }

/// Counts each rank of the percentile's coarse bin.
KERNEL(percentile_refine, PercentileArgs, CUDA_THREADS)
{
    SHARED(Histogram, histogram);
    const uint32_t coarse = a.state->totals.p95, width = DELTAE_BIN_START(DELTAE_BIN(coarse) + 1) - coarse;
    const int x = run_x();

    histogram.clear();
    for (int y = run_y(); x < a.ranks.width && y < a.ranks.height; y += grid_height() * CUDA_RUN_ROWS) {
        int ranks[CUDA_RUN];
        load_samples<uint32_t>(a.ranks, x, y, 0, ranks);
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++)
            if (x + i < a.ranks.width && ranks[i] - coarse < width)
                atomic_add(&histogram.bins[ranks[i] - coarse], 1U);
    }
    histogram.flush(a.state->bins[1]);
}

/// One block finds the bin that holds the rank.
KERNEL(percentile_select, PercentileArgs, CUDA_THREADS)
{
    constexpr int EACH = DELTAE_BINS / CUDA_THREADS;
    struct Sums {
        uint32_t of_warp[CUDA_THREADS / 32];
    };
    SHARED(Sums, sums);
    uint32_t below = a.state->below, own = 0, bins[EACH];

#pragma unroll
    for (int i = 0; i < EACH; i++)
        own += bins[i] = a.state->bins[a.fine][thread_id() * EACH + i];
    const uint32_t through = warp_prefix(own);
    if (lane_id() == 31)
        sums.of_warp[warp_id()] = through;
    sync_block();
    below += through - own;
    for (int w = 0; w < warp_id(); w++)
        below += sums.of_warp[w];
    if (below >= a.rank || below + own < a.rank)
        return;

    int bin = thread_id() * EACH;
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        if (bin == thread_id() * EACH + i && below + bins[i] < a.rank) {
            below += bins[i];
            bin++;
        }
    }
    a.state->below = below;
    a.state->totals.p95 += a.fine ? bin : DELTAE_BIN_START(bin);
}
