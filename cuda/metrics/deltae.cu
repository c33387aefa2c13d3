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
#include "metrics/heat.cuh"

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

using LabRun = Float3[CUDA_RUN];

DEVICE void convert_to_lab(const LabSource &src, const SharedCurve &curve, const Run &run, LabRun &lab)
{
    convert_to_opponent(src, curve, run, lab);
#pragma unroll
    for (Float3 &v : lab)
        v = opponent_to_lab(v);
}

DEVICE void read_lab(const LabSource &src, const SharedCurve &curve, int x, int y, LabRun &lab)
{
    const Run run = load_run<false>(src.image, x, y);

    if (src.transform.curve)
        convert_to_lab(src, curve, run, lab);
    else
        decode_lab(src.image, run, lab);
}

DEVICE uint32_t fixed_of(float difference) { return mad(difference, DELTAE_SUM_SCALE, 0.5F); }
DEVICE uint32_t rank_of(uint32_t fixed)
{
    return lesser((fixed + 2) / (DELTAE_SUM_SCALE / DELTAE_RANK_SCALE), DELTAE_MAX_RANK);
}

/// Calls visit(x, y) for each run of every so many rows. Warps take turns, which loads the multiprocessors evenly.
template <int ROWS, class Visit> DEVICE void sweep_runs(const CUDAPlane &plane, Visit visit)
{
    const unsigned across = (plane.width + CUDA_RUN_COLUMNS - 1) / CUDA_RUN_COLUMNS;
    const unsigned first = warp_id() * grid_width() + block_x(), warps = CUDA_RUN_ROWS * grid_width();

    for (unsigned column = first % across, row = first / across; (int)row * ROWS < plane.height;) {
        const int x = column * CUDA_RUN_COLUMNS + lane_id() * CUDA_RUN;

        if (x < plane.width)
            visit(x, row * ROWS);
        column += warps % across;
        row += warps / across + (column >= across);
        column -= column >= across ? across : 0;
    }
}

struct Curves {
    SharedCurve of[2];
};

/// One copy of the reader serves both pictures, which halves what the driver has to compile.
DEVICE void read_any(const DeltaEArgs &a, const Curves &curves, int x, int y, LabRun &main, LabRun &reference)
{
#pragma unroll 1
    for (int n = 0; n < 2; n++) {
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++)
            main[i] = reference[i];
        read_lab(a.source[n], curves.of[n], x, y, reference);
    }
}

/// What a decoder usually gives is read without a branch, and with the loads of both pictures under way at once.
DEVICE void read_nv12(const DeltaEArgs &a, const Curves &curves, int x, int y, LabRun &main, LabRun &reference)
{
    LabSource src[2] = {a.source[0], a.source[1]};
    Run runs[2];

#pragma unroll
    for (int n = 0; n < 2; n++) {
        assume_semi_planar_420(src[n].image, 8);
        src[n].transform.is_hlg = 0;
        runs[n] = load_run<false>(src[n].image, x, y);
    }
    convert_to_lab(src[0], curves.of[0], runs[0], main);
    convert_to_lab(src[1], curves.of[1], runs[1], reference);
}

template <float FORMULA(const Float3 &, const Float3 &), decltype(read_any) READ>
DEVICE void compare(const DeltaEArgs &a)
{
    SHARED(Curves, curves);
    SHARED(Histogram, histogram);
    uint64_t sum = 0;
    float most = 0;

    curves.of[0].load(a.source[0].transform.curve);
    curves.of[1].load(a.source[1].transform.curve);
    histogram.clear();
    sweep_runs<1>(a.ranks, [&](int x, int y) {
        const int inside = a.ranks.width - x;
        LabRun main, reference = {};
        float e[CUDA_RUN], peak = 0;
        int out[CUDA_RUN];

        READ(a, curves, x, y, main, reference);
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++)
            e[i] = FORMULA(reference[i], main[i]);
        if (inside < CUDA_RUN) { // pixels outside get no difference, and then no place in its bin
#pragma unroll
            for (int i = 0; i < CUDA_RUN; i++)
                e[i] = i < inside ? e[i] : 0;
            atomic_add(&histogram.bins[0], (uint32_t)inside - CUDA_RUN);
        }
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++) {
            const uint32_t fixed = fixed_of(e[i]);

            out[i] = rank_of(fixed);
            sum += fixed;
            peak = greater(peak, e[i]);
            atomic_add(&histogram.bins[DELTAE_BIN((uint32_t)out[i])], 1U);
        }
        most = greater(most, peak);
        store_samples<uint32_t>(a.ranks, x, y, 0, out);
        pixel_at<uint16_t>(a.peaks, x / CUDA_RUN, y) = rank_of(fixed_of(peak)) >> 8;
        if (y < a.heatmap.height) {
#pragma unroll
            for (int i = 0; i < CUDA_RUN; i++)
                out[i] = heat(e[i] * a.heat_scale);
            store_samples<uint32_t>(a.heatmap, x, y, 0, out);
        }
    });
    sum = warp_sum(sum);
    most = -warp_min(-most);
    if (!lane_id()) {
        atomic_add(&a.state->totals.sum, sum);
        atomic_max(&a.state->totals.max, bit_cast<uint32_t>(most));
    }
    histogram.flush(a.state->bins[0]);
}

KERNEL(deltae_cie76, DeltaEArgs, CUDA_THREADS) { compare<cie76, read_any>(a); }
KERNEL(deltae_cie94, DeltaEArgs, CUDA_THREADS) { compare<cie94, read_any>(a); }
KERNEL(deltae_ciede2000, DeltaEArgs, CUDA_THREADS) { compare<ciede2000, read_any>(a); }
KERNEL(deltae_ciede2000_nv12, DeltaEArgs, CUDA_THREADS, DELTAE_BLOCKS) { compare<ciede2000, read_nv12>(a); }

/// Counts each rank of the percentile's coarse bin. Few runs reach it, and the others are not read.
KERNEL(percentile_refine, PercentileArgs, CUDA_THREADS)
{
    constexpr int AT_ONCE = 4;
    SHARED(Histogram, histogram);
    const uint32_t coarse = a.state->totals.p95, width = DELTAE_BIN_START(DELTAE_BIN(coarse) + 1) - coarse;

    histogram.clear();
    sweep_runs<AT_ONCE>(a.ranks, [&](int x, int top) {
        int peaks[AT_ONCE], ranks[AT_ONCE][CUDA_RUN] = {};

#pragma unroll
        for (int n = 0; n < AT_ONCE; n++)
            peaks[n] = top + n < a.ranks.height ? pixel_at<uint16_t>(a.peaks, x / CUDA_RUN, top + n) : -1;
#pragma unroll
        for (int n = 0; n < AT_ONCE; n++)
            if (peaks[n] >= (int)(coarse >> 8))
                load_samples<uint32_t>(a.ranks, x, top + n, 0, ranks[n]);
#pragma unroll
        for (int n = 0; n < AT_ONCE; n++) {
            if (peaks[n] < (int)(coarse >> 8))
                continue;
#pragma unroll
            for (int i = 0; i < CUDA_RUN; i++)
                if (ranks[n][i] - coarse < width && x + i < a.ranks.width)
                    atomic_add(&histogram.bins[ranks[n][i] - coarse], 1U);
        }
    });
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
