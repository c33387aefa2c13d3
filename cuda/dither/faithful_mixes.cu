/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Positional dithering in linear light. Each point of a lattice of colours has a mix: a list of inks,
 * the darkest first, whose mean light is its aim. A thread makes one mix.
 */

#include "colour/threshold_map.cuh"
#include "dither/direct.cuh"
#include "dither/faithful.cuh"

struct MixLists {
    uint8_t ink[PLAN_SIZE][MIX_THREADS];
};

struct LightMixer {
    const Inks &inks;
    MixLists &lists;
    int size;
    Light aim, root;
    Light weights; ///< make small differences of light near the aim count as those of its root

    DEVICE LightMixer(const FaithfulArgs &a, MixLists &shared, uint32_t rgb)
        : inks(*a.inks), lists(shared), size(a.size), aim(aim_of(a, rgb)), root(), weights()
    {
        const auto root_of = [](float v) { return (float)square_root((uint32_t)(saturate(v) * 0x1p30F)) * 0x1p-15F; };
        const auto slope = [&](float v) { return 1 / (mad(v + aim.y, 2, 0.01F)); };

        root = {root_of(aim.r), root_of(aim.g), root_of(aim.b), root_of(aim.y)};
        weights = light_weights() * Light{slope(aim.r), slope(aim.g), slope(aim.b), slope(aim.y)};
    }

    DEVICE uint8_t &entry(int i) const { return lists.ink[i][thread_id()]; }
    DEVICE float error(const Light &d) const { return dot(d * weights, d); }

    /// How much an ink stands out from the aim. It makes the grain.
    DEVICE float grain(int ink) const
    {
        const Light d = inks.root[ink] - root;
        return dot(d * light_weights(), d);
    }

    template <class Cost> DEVICE int cheapest(Cost cost) const
    {
        float least = cost(0);
        int best = 0;

        for (int ink = 1; ink < inks.count; ink++) {
            const float own = cost(ink);

            best = own < least ? ink : best;
            least = lesser(least, own);
        }
        return best;
    }

    DEVICE void fill(int from, int to, int ink) const
    {
        for (int i = from; i < to; i++)
            entry(i) = ink;
    }

    DEVICE void nearest() const
    {
        fill(0, size, cheapest([&](int ink) { return grain(ink); }));
    }

    /// The two inks that mix best, each pair in its best ratio.
    DEVICE void pair() const
    {
        constexpr float GRAIN_COST = 1.0F / 32;
        float least = 1e30F;
        int first = 0, second = 0, count = 0;

        for (int p = 0; p < inks.count; p++) {
            const Light missing = aim - inks.light[p];

            for (int q = p + 1; q < inks.count; q++) {
                const Light way = inks.light[q] - inks.light[p];
                const int n = round_scaled(saturate(dot(way * weights, missing) / error(way)), (float)size);
                const float share = (float)n / (float)size;
                const float cost =
                    mad(mad(grain(q) - grain(p), share, grain(p)), GRAIN_COST, error(plus(missing, way, -share)));

                if (cost < least) {
                    least = cost;
                    first = p;
                    second = q;
                    count = n;
                }
            }
        }
        fill(0, size - count, first);
        fill(size - count, size, second);
    }

    /// Each entry makes up best for those before it. Returns the light that is still missing.
    DEVICE Light grow(float grain_cost) const
    {
        Light missing = {};

        for (int i = 0; i < size; i++) {
            missing = plus(missing, aim);
            entry(i) = cheapest([&](int ink) { return mad(grain(ink), grain_cost, error(missing - inks.light[ink])); });
            missing = missing - inks.light[entry(i)];
        }
        return missing;
    }

    /// A list of less grain, whose entries are then each replaced by the best for their place.
    DEVICE void refine() const
    {
        constexpr float GRAIN_COST = 1.0F / 512;
        Light missing = grow(2);

        for (int n = 0, i = 0; n < 2 * size; i = ++n % size) {
            missing = plus(missing, inks.light[entry(i)]);
            entry(i) = cheapest(
                [&](int ink) { return mad(grain(ink), GRAIN_COST * (float)size, error(missing - inks.light[ink])); });
            missing = missing - inks.light[entry(i)];
        }
    }

    DEVICE void write_sorted(uint8_t *mix) const
    {
        for (int done = 0, ink = 0; done < size;) {
            int next = inks.count;

            for (int i = 0; i < size; i++) {
                if (entry(i) == ink)
                    mix[done++] = inks.code[ink];
                else if (entry(i) > ink)
                    next = lesser(next, (int)entry(i));
            }
            ink = next;
        }
    }
};

template <class Method> DEVICE void make_mix(const FaithfulArgs &a, Method method)
{
    SHARED(MixLists, lists);
    const int point = a.first + global_id();
    const auto level = [&](int place) { return (point / place % MIX_SIDE * 255 + MIX_SIDE / 2) / (MIX_SIDE - 1); };

    if (a.state[point] == MIX_MADE || (a.state[point] == MIX_UNKNOWN && !a.makes_all))
        return;

    const LightMixer mixer(a, lists, pack_rgb(level(MIX_SIDE * MIX_SIDE), level(MIX_SIDE), level(1)));

    method(mixer);
    mixer.write_sorted(a.mixes + (int64_t)point * PLAN_SIZE);
    a.state[point] = MIX_MADE;
}

// clang-format off
KERNEL(mix_nearest, FaithfulArgs, MIX_THREADS) { make_mix(a, [](const LightMixer &m) { m.nearest(); }); }
KERNEL(mix_pair, FaithfulArgs, MIX_THREADS)    { make_mix(a, [](const LightMixer &m) { m.pair(); }); }
KERNEL(mix_grown, FaithfulArgs, MIX_THREADS)   { make_mix(a, [](const LightMixer &m) { m.grow(0); }); }
KERNEL(mix_refined, FaithfulArgs, MIX_THREADS) { make_mix(a, [](const LightMixer &m) { m.refine(); }); }
// clang-format on

/// Calls visit(i, lattice point, entry) for each pixel of a run.
template <class Visit>
DEVICE void place_run(const FaithfulArgs &a, int x, int y, const int (&pixels)[CUDA_RUN], Visit visit)
{
    const Vector map = *(const Vector *)&a.map[map_position(x, y)];

#pragma unroll
    for (int i = 0; i < CUDA_RUN; i++) {
        const uint32_t threshold = sample_of<uint16_t>(map, i);
        // The product divides by 255.
        const auto cut = [&](int k) {
            return (channel(pixels[i], k) * (MIX_SIDE - 1) + (threshold & 0xff) + 1) * 257 >> 16;
        };

        visit(i, (cut(0) * MIX_SIDE + cut(1)) * MIX_SIDE + cut(2), threshold >> 8);
    }
}

DEVICE void choose(const FaithfulArgs &a, int x, int y, const int (&pixels)[CUDA_RUN], int (&indices)[CUDA_RUN])
{
    bool any_fixed = false;

    place_run(a, x, y, pixels, [&](int i, uint32_t point, uint32_t entry) {
        indices[i] = a.mixes[point * PLAN_SIZE + entry];
        any_fixed |= a.inks->slot[INK_SLOT(pixels[i] & 0xffffffU)] | is_transparent(a.lookup, pixels[i]);
    });
    if (!any_fixed)
        return;
#pragma unroll
    for (int i = 0; i < CUDA_RUN; i++) {
        const int fixed = fixed_index(a, pixels[i]);

        indices[i] = fixed == AIM_FREE ? indices[i] : fixed;
    }
}

KERNEL(want_mixes, FaithfulArgs, CUDA_THREADS)
{
    int pixels[CUDA_RUN];

    if (run_x() >= a.argb.width || run_y() >= a.argb.height)
        return;
    load_samples<uint32_t>(a.argb, run_x(), run_y(), 0, pixels);
    place_run(a, run_x(), run_y(), pixels, [&](int, uint32_t point, uint32_t) { a.state[point] = MIX_WANTED; });
}

KERNEL(apply_mixes, FaithfulArgs, CUDA_THREADS)
{
    int pixels[CUDA_RUN], indices[CUDA_RUN];

    if (run_x() >= a.argb.width || run_y() >= a.argb.height)
        return;
    load_samples<uint32_t>(a.argb, run_x(), run_y(), 0, pixels);
    choose(a, run_x(), run_y(), pixels, indices);
    store_samples<uint8_t>(a.out, run_x(), run_y(), 0, indices);
}

template <bool IS_NV12> DEVICE void mix_frame(const MixFrameArgs &a)
{
    dither_frame<IS_NV12>(a.frames, a.faithful.lookup, [&](int x, int y, const Run &run, auto &indices) {
        int pixels[CUDA_RUN];

        pack_argb(run, pixels);
        choose(a.faithful, x, y, pixels, indices);
    });
}

KERNEL(mix_directly, MixFrameArgs, CUDA_THREADS) { mix_frame<false>(a); }
KERNEL(mix_nv12, MixFrameArgs, CUDA_THREADS) { mix_frame<true>(a); }
