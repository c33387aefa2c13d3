/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Yliluoma's and Knoll's plans: which palette entries mix to a colour. A warp
 * makes one plan. A search's key is its cost followed by its choice, so the
 * least key breaks ties towards the lower index.
 *
 *     lane       0    1   ...  31     each tries every 32nd choice ...
 *     key      cost | node | ...      ... and warp_min() gives all of them the winner
 *     list     [n n n m m n k ...]    in shared memory; sorted by luma at the end
 *
 * Invariant: outside a search, all lanes hold the same light, cost and list length.
 * A search skips only choices that provably cost more than one already seen, so
 * its answer is that of trying them all.
 */

#ifndef AVFILTER_CUDA_DITHER_MIXING_CUH
#define AVFILTER_CUDA_DITHER_MIXING_CUH

#include "dither/dither_args.h"
#include "palette/nearest.cuh"

struct Colour {
    int c[3];

    template <class F> static DEVICE Colour of(F f) { return {{f(0), f(1), f(2)}}; }
    static DEVICE Colour unpack(uint32_t rgb)
    {
        return of([&](int k) { return channel(rgb, k); });
    }
};

DEVICE uint64_t distance(const Colour &p, const Colour &q)
{
    const int r = p.c[0] - q.c[0], g = p.c[1] - q.c[1], b = p.c[2] - q.c[2];
    return LumaMetric::measure({r, g, b, METRIC_Y(r, g, b)});
}

DEVICE Colour midway(const Colour &p, const Colour &q)
{
    return Colour::of([&](int k) { return (p.c[k] + q.c[k]) >> 1; });
}

/// A colour where the metric is Euclid's, for bounds.
struct alignas(16) Place {
    float c[4];

    static DEVICE Place of(const Colour &p)
    {
        return {{473.550F * (float)p.c[0], 663.513F * (float)p.c[1], 292.404F * (float)p.c[2],
                 (float)METRIC_Y(p.c[0], p.c[1], p.c[2])}};
    }
    DEVICE Place minus(const Place &q, float times = 1) const
    {
        return {{mad(q.c[0], -times, c[0]), mad(q.c[1], -times, c[1]), mad(q.c[2], -times, c[2]),
                 mad(q.c[3], -times, c[3])}};
    }
    DEVICE float dot(const Place &q) const
    {
        return mad(c[0], q.c[0], mad(c[1], q.c[1], mad(c[2], q.c[2], c[3] * q.c[3])));
    }
};

/// Bounds on light, in each channel.
struct LightBox {
    Colour low, width;

    /// For the light that must join "rest" to bring the mean of count colours into this box.
    DEVICE LightBox to_add(const Colour &rest, int count) const
    {
        return {Colour::of([&](int k) { return low.c[k] * count - rest.c[k]; }),
                Colour::of([&](int k) { return width.c[k] * count; })};
    }
    DEVICE bool holds(const Colour &light, int times) const
    {
        const auto in = [&](int k) { return (uint32_t)(light.c[k] * times) - low.c[k] <= (uint32_t)width.c[k]; };
        return in(0) && in(1) && in(2);
    }
};

/// What the warps of a block share. Entries of a list are nodes.
struct PlanTables {
    uint32_t rgb[256];
    Colour light[256];
    Colour extreme[2]; ///< the least and most light in each channel
    Place place[256];
    struct alignas(16) Sorted {
        Colour light;
        int node;
    } by_green[256];      ///< the nodes in the order of their green light
    uint8_t node_of[256]; ///< by palette index
    uint8_t list[CUDA_THREADS / 32][PLAN_SIZE];
    uint32_t step[PLAN_LEVELS + 1];
};

struct Mixer {
    const PlanArgs &a;
    const PlanTables &tables;
    uint8_t *list;
    int nodes, size;
    Colour target;

    static DEVICE int lowest_of(uint64_t bits)
    {
        return (uint32_t)bits ? lowest_bit(bits) : 32 + lowest_bit(bits >> 32);
    }

    DEVICE Colour colour(int node) const { return Colour::unpack(tables.rgb[node]); }

    DEVICE uint64_t nearest_key() const
    {
        uint64_t best = UINT64_MAX;
        for (int n = lane_id(); n < nodes; n += 32)
            best = lesser(best, distance(target, colour(n)) << 8 | n);
        return warp_min(best);
    }

    /// Sets entries from to to - 1 of the list.
    DEVICE void fill(int from, int to, int node) const
    {
        for (int i = from + lane_id(); i < to; i += 32)
            list[i] = node;
    }

    /// The share of q, in 1/size, that brings p closest to the target.
    DEVICE int ratio(const Colour &p, const Colour &q) const
    {
        int sum = 0, weights = 0;
#pragma unroll
        for (int k = 0; k < 3; k++) {
            const int weight = METRIC_Y(k == 0, k == 1, k == 2), span = q.c[k] - p.c[k];
            sum += span ? weight * size * (target.c[k] - p.c[k]) / span : 0;
            weights += span ? weight : 0;
        }
        return weights ? clamp(sum / weights, 0, size - 1) : size / 2;
    }

    /**
     * Mode 1. Costs are times 20 size, which makes them whole. A pair costs at
     * least size times its own distance, and they come sorted by that, so the
     * search stops early. It is worked out only if its line passes near the target.
     * Writes p, q, the ratio and a third colour, or -1 as the ratio.
     */
    DEVICE void yliluoma1(uint8_t *plan) const
    {
        const int pairs = nodes * (nodes + 1) / 2;
        uint64_t best = UINT64_MAX;

        const Place place = Place::of(target);
        float limit = 1e30F; // a little over the best cost, by size

        for (int first = 0, next = a.pairs[lesser(lane_id(), pairs - 1)]; first < pairs; first += 32) {
            constexpr float ROUNDING = 1400; // of a mix: a level in each channel
            const int pair = next;
            const Place way = tables.place[pair & 0xff].minus(tables.place[pair >> 8]),
                        off = place.minus(tables.place[pair >> 8]);
            const float length = way.dot(way);
            const Place aside = off.minus(way, saturate(off.dot(way) * fast_inverse(length + 1)));
            const float gap = greater(fast_sqrt(aside.dot(aside)) - ROUNDING, 0.0F);

            next = a.pairs[lesser(first + 32 + lane_id(), pairs - 1)];
            if (!warp_any(mad(20 * gap, gap, length) <= limit)) {
                if (warp_any(length > limit))
                    break;
                continue;
            }

            const Colour p = colour(pair >> 8), q = colour(pair & 0xff);
            const uint64_t apart = distance(p, q);
            const int r = ratio(p, q);
            const Colour mix =
                Colour::of([&](int k) { return p.c[k] + r * (q.c[k] - p.c[k]) * (PLAN_SIZE / size) / PLAN_SIZE; });
            const uint64_t key =
                (20 * size * distance(target, mix) + apart * (greater(2 * r - size, size - 2 * r) + size)) << 16 | pair;
            if (warp_any(key < best)) {
                best = warp_min(lesser(best, key));
                limit = (float)(best >> 16) * 1.01F / (float)size;
            }
        }

        uint64_t cost = best >> 16;
        const int trio = a.three_colours ? best_trio(pairs, cost) : -1;
        const int p = (trio < 0 ? best >> 8 : trio >> 16) & 0xff, q = (trio < 0 ? best : trio >> 8) & 0xff;
        if (!lane_id()) {
            const PaletteNode *node = a.lookup.palette->node;
            plan[0] = node[p].index;
            plan[1] = node[q].index;
            plan[2] = trio < 0 ? ratio(colour(p), colour(q)) : 0xff;
            plan[3] = node[trio < 0 ? 0 : trio & 0xff].index;
        }
    }

    /**
     * p << 16 | q << 8 | s for a 2x2 mix of p, q and twice s that costs less
     * than the given cost, or -1. With h midway between p and q, Cauchy-Schwarz
     * gives D(c, mix) + D(h, s) / 40 >= D(c, h) / 12 - ROUNDING for any s.
     */
    DEVICE int best_trio(int pairs, uint64_t cost) const
    {
        constexpr int ROUNDING = 1750000 / 4;
        int trio = -1;

        for (int n = nodes; n < pairs; n++) { // the first pairs are each a colour twice
            const int pair = a.pairs[n];
            const Colour p = colour(pair >> 8), q = colour(pair & 0xff), h = midway(p, q);
            const uint64_t floor = distance(p, q) * (size / 2);
            if (floor > cost)
                break;
            if (floor + 20 * size * (distance(target, h) / 12) > cost + 20 * size * ROUNDING)
                continue;
            uint64_t best = UINT64_MAX;
            for (int s = lane_id(); s < nodes; s += 32) {
                const uint64_t own =
                    floor + 20 * size * distance(target, midway(h, colour(s))) + distance(h, colour(s)) * (size / 2);
                if (s != pair >> 8 && s != (pair & 0xff))
                    best = lesser(best, own << 8 | s);
            }
            best = warp_min(best);
            const int found = pair << 8 | (int)(best & 0xff);
            if (best >> 8 < cost || (best >> 8 == cost && found < trio)) {
                cost = best >> 8;
                trio = found;
            }
        }
        return trio;
    }

    /**
     * The distance from the target to the mean of count colours whose light is
     * given. A float estimate picks two levels and an exact comparison picks
     * one of them, so the result does not depend on the GPU's rounding.
     */
    DEVICE uint64_t mean_distance(const Colour &light, int count) const
    {
        const float bias = mad(fast_log2((float)count) + 24, -1 / 2.2F, 11.9943534F); // log2(PLAN_LEVELS)
        int d[3];
#pragma unroll
        for (int k = 0; k < 3; k++) {
            const int below =
                lesser((int)fast_exp2(mad(fast_log2((float)light.c[k]), 1 / 2.2F, bias)), PLAN_LEVELS - 1);
            d[k] = below + ((uint64_t)light.c[k] << 8 >= (uint64_t)tables.step[below] * count) -
                   target.c[k] * PLAN_LEVEL_SCALE;
        }
        return LumaMetric::measure({d[0], d[1], d[2], METRIC_Y(d[0], d[1], d[2])});
    }

    DEVICE Colour plus(const Colour &light, int node, int times) const
    {
        return Colour::of([&](int k) { return light.c[k] + tables.light[node].c[k] * times; });
    }

    /// Holds every mean light that is no further than this from the target.
    DEVICE LightBox box_for(uint64_t cost) const
    {
        const float reach = fast_sqrt((float)cost);
        LightBox box;
#pragma unroll
        for (int k = 0; k < 3; k++) {
            const int levels = (int)(reach * (k == 0 ? 1 / 473.0F : k == 1 ? 1 / 663.0F : 1 / 292.0F));
            const int first = target.c[k] * PLAN_LEVEL_SCALE - levels, last = first + 2 * levels;

            box.low.c[k] = first > 0 ? tables.step[first - 1] >> 8 : 0;
            box.width.c[k] = (last < PLAN_LEVELS ? (tables.step[last] >> 8) + 1 : 1 << 24) - box.low.c[k];
        }
        return box;
    }

    DEVICE void yliluoma2(int nearest_node) const
    {
        Colour light = {}, own[256 / 32];

#pragma unroll
        for (int i = 0; i < 256 / 32; i++)
            own[i] = tables.light[lesser(32 * i + lane_id(), nodes - 1)];
        for (int length = 0; length < size;) {
            const int choices = highest_bit(clamp(length, 1, size - length)) + 1;
            sync_warp();
            const int guess = lane_id() < length ? list[length - 1 - lane_id()] : nearest_node;
            const LightBox box = box_for(warp_min(mean_distance(plus(light, guess, 1), length + 1)));
            uint64_t best = UINT64_MAX, hopeful = 0; // a byte for each choice, and a bit for each of the lane's nodes

            for (int log2_times = 0; log2_times < choices; log2_times++) {
                const LightBox wanted = box.to_add(light, length + (1 << log2_times));
                uint32_t bits = 0;
#pragma unroll
                for (int i = 0; i < 256 / 32; i++)
                    bits |= wanted.holds(own[i], 1 << log2_times) << i;
                hopeful |= (uint64_t)(bits & ((1 << (nodes + 31 - lane_id()) / 32) - 1)) << 8 * log2_times;
            }
            for (; hopeful; hopeful &= hopeful - 1) {
                const int bit = lowest_of(hopeful), n = bit % 8 * 32 + lane_id(), log2_times = bit / 8;
                const uint64_t cost = mean_distance(plus(light, n, 1 << log2_times), length + (1 << log2_times));
                best = lesser(best, cost << 11 | n << 3 | log2_times);
            }
            best = warp_min(best);
            const int node = best >> 3 & 0xff, times = 1 << (best & 7);
            fill(length, length + times, node);
            light = plus(light, node, times);
            length += times;
        }
    }

    /// The slots of the list that hold a node, as bits.
    DEVICE uint64_t slots_of(int node) const
    {
        uint64_t bits = 0;
        for (int i = lane_id(); i < size; i += 32)
            bits |= (uint64_t)(list[i] == node) << i;
        return warp_sum(bits);
    }

    static DEVICE int count_slots(uint64_t bits) { return count_bits(bits) + count_bits(bits >> 32); }

    /**
     * For a target that the palette cannot reach, the cost stays high and its box holds everything. But
     * a distance is at least its part along the present error. A level is concave in light, so a tangent
     * and a chord bound it by straight lines. Hence: root of cost >= base + slope . (light that is added).
     */
    struct Plane {
        float base, slope[3];

        DEVICE float at(const Colour &l) const
        {
            return mad(slope[0], (float)l.c[0], mad(slope[1], (float)l.c[1], slope[2] * (float)l.c[2]));
        }
    };

    DEVICE Plane plane_for(const Colour &now, const Colour &rest, int count) const
    {
        const auto level = [&](float light) {
            return PLAN_LEVELS * fast_exp2(fast_log2(light / (0x1p24F * (float)size)) / 2.2F);
        };
        const float weight[3] = {METRIC_Y(1, 0, 0), METRIC_Y(0, 1, 0), METRIC_Y(0, 0, 1)};
        float d[3], y = 0, length = 0;
        Plane plane = {};

#pragma unroll
        for (int k = 0; k < 3; k++) {
            d[k] = level((float)now.c[k]) - (float)(target.c[k] * PLAN_LEVEL_SCALE);
            y = mad(weight[k], d[k], y);
            length = mad(750 * weight[k] * d[k], d[k], length);
        }
        length = fast_sqrt(mad(y, y, length)) * 1.001F + 1;
#pragma unroll
        for (int k = 0; k < 3; k++) {
            const float along = weight[k] * mad(750, d[k], y) / length;
            const int darkest = tables.extreme[0].c[k] * count, lightest = tables.extreme[1].c[k] * count;
            const float from = along < 0 ? (float)(now.c[k] + 64) : (float)(rest.c[k] + darkest), there = level(from);
            const float slope = along < 0
                                    ? there / (2.2F * from)
                                    : (level((float)(rest.c[k] + lightest)) - there) / (float)(lightest - darkest + 1);

            plane.slope[k] = along * slope;
            plane.base +=
                along * (mad(slope, (float)rest.c[k] - from, there) - (float)(target.c[k] * PLAN_LEVEL_SCALE)) -
                0.6F * magnitude(along); // levels are rounded
        }
        return plane;
    }

    /**
     * The best p << 8 | q to share count slots, p taking the smaller half, behind its cost; if that is
     * at most the given one. Each p leaves q only a narrow range of green.
     */
    DEVICE uint64_t best_halves(const Colour &now, int node, int count, uint64_t cost) const
    {
        const Colour rest = plus(now, node, -count);
        const Plane plane = plane_for(now, rest, count);
        const int larger = count - count / 2,
                  choices = count > 1 ? nodes : lesser(nodes, 2); // without slots, the first will do
        const auto green = [&](int i) { return tables.by_green[i].light.c[1] * larger; };
        uint64_t best = UINT64_MAX;

        float lowest = 1e30F;

        for (int n = lane_id(); n < nodes; n += 32)
            lowest = lesser(lowest, plane.at(tables.light[n]) * (float)larger);
        lowest = warp_min(lowest);
        for (int p = lane_id(); p - lane_id() < choices; p += 32) {
            const Colour with_p = plus(rest, lesser(p, nodes - 1), count / 2);
            const uint64_t bound = lesser(cost, best >> 16);
            const float room = fast_sqrt((float)bound) * 1.0001F -
                               mad(plane.at(tables.light[lesser(p, nodes - 1)]), (float)(count - larger), plane.base);
            const bool has_hope = p < choices && lowest <= room;

            if (!warp_any(has_hope))
                continue;

            const LightBox wanted = box_for(bound).to_add(with_p, size);
            int i = 0;

            for (int stride = 1 << highest_bit(nodes); stride; stride /= 2)
                i += i + stride <= nodes && green(i + stride - 1) < wanted.low.c[1] ? stride : 0;
            for (; has_hope && i < nodes; i++) {
                const PlanTables::Sorted q = tables.by_green[i];
                if (q.light.c[1] * larger > wanted.low.c[1] + wanted.width.c[1])
                    break;
                if (wanted.holds(q.light, larger) && p != q.node && plane.at(q.light) * (float)larger <= room)
                    best = lesser(best, mean_distance(plus(with_p, q.node, larger), size) << 16 | p << 8 | q.node);
            }
            best = warp_min(best);
        }
        return best;
    }

    DEVICE void yliluoma3(int nearest_node) const
    {
        Colour light = plus({}, nearest_node, size);
        uint64_t cost = mean_distance(light, size);

        for (;;) {
            uint64_t replaced = 0, unseen = UINT64_MAX >> (64 - size);
            int old = -1, halves = 0;

            sync_warp();
            while (unseen) {
                const int node = list[lowest_of(unseen)];
                const uint64_t slots = slots_of(node);
                const uint64_t best = best_halves(light, node, count_slots(slots), cost);
                if (best >> 16 < cost || (best >> 16 == cost && node < old)) {
                    cost = best >> 16;
                    old = node;
                    replaced = slots;
                    halves = best & 0xffff;
                }
                unseen &= ~slots;
            }
            if (old < 0)
                return;
            const int count = count_slots(replaced), p = halves >> 8, q = halves & 0xff;
            sync_warp();
            for (int i = lane_id(); i < size; i += 32)
                if (replaced >> i & 1)
                    list[i] = count_slots(replaced & ((1ULL << i) - 1)) < count / 2 ? p : q;
            light = plus(plus(plus(light, old, -count), p, count / 2), q, count - count / 2);
        }
    }

    DEVICE void knoll() const
    {
        Colour error = {};

        for (int i = 0; !lane_id() && i < size; i++) {
            const Colour aim =
                Colour::of([&](int k) { return clamp(target.c[k] + (error.c[k] * a.knoll_factor >> 16), 0, 255); });
            const int node = tables.node_of[nearest(a.lookup, pack_rgb(aim.c[0], aim.c[1], aim.c[2]))];
            list[i] = node;
            error = Colour::of([&](int k) { return error.c[k] + target.c[k] - channel(tables.rgb[node], k); });
        }
    }

    DEVICE int luma_key(int i) const
    {
        const Colour c = colour(list[i]);
        return METRIC_Y(c.c[0], c.c[1], c.c[2]) << 8 | list[i];
    }

    /// Writes the list's palette indices, the darkest first.
    DEVICE void write_sorted(uint8_t *plan) const
    {
        sync_warp();
        const auto key_at = [&](int i) { return i < size ? (uint32_t)luma_key(i) << 6 | i : ~0U; };
        const uint32_t key[2] = {key_at(lane_id()), key_at(lane_id() + 32)};
        int rank[2] = {};

        for (int i = 0; i < size; i++) {
            const uint32_t other = shuffle(i < 32 ? key[0] : key[1], i);
            rank[0] += other < key[0];
            rank[1] += other < key[1];
        }
#pragma unroll
        for (int j = 0; j < 2; j++)
            if (lane_id() + 32 * j < size)
                plan[rank[j]] = a.lookup.palette->node[key[j] >> 6 & 0xff].index;
        sync_warp();
    }
};

#endif /* AVFILTER_CUDA_DITHER_MIXING_CUH */
