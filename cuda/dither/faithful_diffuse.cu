/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Error diffusion in linear light. Nothing is clipped or dropped, so the order of the shares does not
 * matter, and a row hands on finished sums: one for the row below it, and one for the row after that.
 */

#include "dither/faithful.cuh"
#include "dither/wavefront.cuh"

/// Errors are counted in 1/AIM_UNIT. Sums of them fit in 21 bits.
constexpr float LARGEST_ERROR = 2 * AIM_UNIT;

struct Error {
    float c[3];

    DEVICE uint64_t pack() const
    {
        uint64_t word = WRITTEN;
#pragma unroll
        for (int k = 0; k < 3; k++)
            word |= (uint64_t)((int)c[k] & 0x1fffff) << 21 * k;
        return word;
    }

    static DEVICE Error unpack(uint64_t word)
    {
        const auto field = [&](int k) { return (float)((int)((uint32_t)(word >> 21 * k) << 11) >> 11); };
        return {{field(0), field(1), field(2)}};
    }
};

template <class Stencil> DEVICE float share(int down, int right)
{
    int sum = 0;
#pragma unroll
    for (int n = 0; n < 15; n++)
        sum += Stencil::weight(n / 5, n % 5 - 2);
    return (float)Stencil::weight(down, right) / (float)sum;
}

/// The inks, and for each the plane whose height at a light orders them by distance from it.
struct InkSearch {
    static constexpr int AT_ONCE = 8;
    Light plane[256], light[256]; ///< y is the plane's offset; and the bits of the palette index

    DEVICE void load(const Inks &inks)
    {
        for (int n = lane_id(); n < (inks.count + AT_ONCE - 1) / AT_ONCE * AT_ONCE; n += 32) {
            const int ink = lesser(n, inks.count - 1);
            const Light p = plus({}, inks.light[ink], AIM_UNIT), w = p * light_weights();

            plane[n] = {-mad(w.y, LUMINANCE(1, 0, 0), w.r), -mad(w.y, LUMINANCE(0, 1, 0), w.g),
                        -mad(w.y, LUMINANCE(0, 0, 1), w.b), dot(w, p) / 2};
            light[n] = {p.r, p.g, p.b, bit_cast<float>(inks.code[ink] & 0xff)};
        }
        sync_warp();
    }

    /// A height's low bits give way to its ink's number, so that one minimum finds both.
    DEVICE Light nearest(const Error &v, int count) const
    {
        float least[2] = {1e30F, 1e30F};

#pragma unroll 1
        for (int first = 0; first < count; first += AT_ONCE) {
#pragma unroll
            for (int n = 0; n < AT_ONCE; n++) {
                const Light p = plane[first + n];
                const float height = mad(v.c[0], p.r, mad(v.c[1], p.g, mad(v.c[2], p.b, p.y)));

                least[n & 1] =
                    lesser(least[n & 1], bit_cast<float>((bit_cast<uint32_t>(height) & ~0xffU) | (first + n)));
            }
        }
        return light[bit_cast<uint32_t>(lesser(least[0], least[1])) & 0xff];
    }
};

template <class Stencil> DEVICE void diffuse_light(const DiffuseArgs &a)
{
    constexpr int REACH = Stencil::REACH, LAG = REACH + 1;
    SHARED(InkSearch, search);
    const DiffuseJob &job = a.job[block_y()];
    const Band band(job);

    if (band.rows <= 0)
        return;
    search.load(*a.inks);

    const int lane = lane_id(), count = a.inks->count, rows_down = Stencil::weight(2, 0) ? 2 : 1;
    const unsigned last = band.area.width - 1;
    const Aim *const aims = &pixel_at<Aim>(job.argb, band.area.x, band.y);
    uint8_t *const indices = &pixel_at<uint8_t>(job.indices, band.area.x, band.y);
    uint64_t *const to_below = job.handoff + 1 + 2 * (int64_t)band.number * band.area.width;
    const uint64_t *const from_above = to_below - 2 * (int64_t)band.width_above;
    const float strength = (float)a.strength / DITHER_UNIT;
    Error sum[3][5] = {}; // [rows down][2 + columns right]
    Error received[2] = {};
    uint64_t handed[2] = {};
    Aim next = {};

#pragma unroll 1
    for (int step = -2; step < band.area.width + (band.rows - 1) * LAG + REACH; step++) {
        const unsigned x = step - lane * LAG, x_above = step + 1;
        const Aim aim = next;
        Error value;

        next = aims[lesser(x + 1, last)];
        if (step % 4 == 0)
            prefetch(&aims[clamp((int)x + 24, 0, (int)last)]);
#pragma unroll
        for (int k = 0; k < 3; k++)
            value.c[k] = (float)aim.light[k] + sum[0][2].c[k] + received[0].c[k];

        const Light ink = search.nearest(value, count);
        const float light[3] = {ink.r, ink.g, ink.b}, factor = x < band.width && aim.index == AIM_FREE ? strength : 0;

        if (x < band.width)
            indices[x] = aim.index == AIM_FREE ? bit_cast<uint32_t>(ink.y) : aim.index;
#pragma unroll
        for (int k = 0; k < 3; k++) {
            const float error = clamp((value.c[k] - light[k]) * factor, -LARGEST_ERROR, LARGEST_ERROR);

            sum[1][2].c[k] += received[1].c[k];
#pragma unroll
            for (int n = 0; n < 15; n++)
                if (Stencil::weight(n / 5, n % 5 - 2))
                    sum[n / 5][n % 5].c[k] = mad(error, share<Stencil>(n / 5, n % 5 - 2), sum[n / 5][n % 5].c[k]);
        }

        // The sums REACH columns back are finished, and are for the next pixel of the row below.
#pragma unroll
        for (int d = 0; d < rows_down; d++) {
            const Error finished = sum[1 + d][2 - REACH], from_lane = shuffle(finished, lane - 1);

            if (lane == DIFFUSE_BAND - 1 && x - REACH < band.width)
                store_live(&to_below[2 * (x - REACH) + d], finished.pack());
            received[d] =
                Error::unpack(x_above < band.width_above ? await(&from_above[2 * x_above + d], handed[d]) : 0);
            if (lane)
                received[d] = from_lane;
            handed[d] = load_live(&from_above[2 * lesser(x_above + 1, last) + d]);
        }
#pragma unroll
        for (int n = 0; n < 45; n++)
            sum[n / 15][n / 3 % 5].c[n % 3] = n / 3 % 5 < 4 ? sum[n / 15][(n / 3 + 1) % 5].c[n % 3] : 0;
    }
}

KERNEL(light_heckbert, DiffuseArgs, 32) { diffuse_light<Heckbert>(a); }
KERNEL(light_floyd_steinberg, DiffuseArgs, 32) { diffuse_light<FloydSteinberg>(a); }
KERNEL(light_sierra2_4a, DiffuseArgs, 32) { diffuse_light<SierraLite>(a); }
KERNEL(light_sierra2, DiffuseArgs, 32) { diffuse_light<Sierra2>(a); }
KERNEL(light_sierra3, DiffuseArgs, 32) { diffuse_light<Sierra3>(a); }
KERNEL(light_burkes, DiffuseArgs, 32) { diffuse_light<Burkes>(a); }
KERNEL(light_atkinson, DiffuseArgs, 32) { diffuse_light<Atkinson>(a); }
