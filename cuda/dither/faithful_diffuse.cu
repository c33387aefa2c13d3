/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Error diffusion in linear light. Nothing is clipped or dropped, so the order of the shares does not
 * matter, and a row hands on finished sums: one for the row below it, and one for the row after that.
 */

#include "dither/faithful.cuh"
#include "dither/wavefront.cuh"

/// Errors are counted in 1/AIM_UNIT.
constexpr float LARGEST_ERROR = 2 * AIM_UNIT;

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
        for (int n = thread_id(); n < (inks.count + AT_ONCE - 1) / AT_ONCE * AT_ONCE; n += DIFFUSE_THREADS) {
            const int ink = lesser(n, inks.count - 1);
            const Light p = plus({}, inks.light[ink], AIM_UNIT), w = p * light_weights();

            plane[n] = {-mad(w.y, LUMINANCE(1, 0, 0), w.r), -mad(w.y, LUMINANCE(0, 1, 0), w.g),
                        -mad(w.y, LUMINANCE(0, 0, 1), w.b), dot(w, p) / 2};
            light[n] = {p.r, p.g, p.b, bit_cast<float>(inks.code[ink] & 0xff)};
        }
    }

    /// A height's low bits give way to its ink's number, so that one minimum finds both.
    DEVICE Light nearest(const Channels &v, int count) const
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

template <class Stencil> struct ByLight {
    using Pixel = Aim;
    static constexpr int UNROLLED = DIFFUSE_CHUNK;

    const InkSearch &search;
    const int count;
    float sum[3][5][3] = {}; ///< [rows down][2 + columns right][channel]
    Channels value = {};
    Light ink = {};

    static DEVICE Channels channels(const Aim &aim)
    {
        return {{(float)aim.light[0], (float)aim.light[1], (float)aim.light[2]}, 0};
    }
    static DEVICE int fixed_index(const Aim &aim) { return aim.index == AIM_FREE ? -1 : aim.index; }
    static DEVICE float carried(float e) { return (float)(int)e; }
    static DEVICE uint32_t follow_up(uint32_t) { return 0; }

    DEVICE void start(const Channels &pixel, const Handed<Stencil> &from)
    {
        value.strength = pixel.strength;
#pragma unroll
        for (int k = 0; k < 3; k++) {
            value.c[k] = pixel.c[k] + sum[0][2][k] + from.row[0].c[k];
            if constexpr (Stencil::ROWS == 2)
                sum[1][2][k] += from.row[1].c[k];
        }
        ink = search.nearest(value, count);
    }

    /// The sums REACH columns back are finished, and are for the next pixel of the row below.
    DEVICE int finish(Handed<Stencil> &to)
    {
        const float light[3] = {ink.r, ink.g, ink.b};

#pragma unroll
        for (int k = 0; k < 3; k++) {
            const float error = clamp((value.c[k] - light[k]) * value.strength, -LARGEST_ERROR, LARGEST_ERROR);

#pragma unroll
            for (int n = 0; n < 15; n++)
                if (Stencil::weight(n / 5, n % 5 - 2))
                    sum[n / 5][n % 5][k] = mad(error, share<Stencil>(n / 5, n % 5 - 2), sum[n / 5][n % 5][k]);
#pragma unroll
            for (int down = 0; down < Stencil::ROWS; down++)
                to.row[down].c[k] = sum[1 + down][2 - Stencil::REACH][k];
#pragma unroll
            for (int n = 0; n < 15; n++)
                sum[n / 5][n % 5][k] = n % 5 < 4 ? sum[n / 5][(n + 1) % 5][k] : 0;
        }
        return bit_cast<int>(ink.y);
    }
};

template <class Stencil> DEVICE void diffuse_light(const DiffuseArgs &a)
{
    SHARED(InkSearch, search);
    SHARED(Wavefront<Stencil>, wavefront);

    search.load(*a.inks);
    wavefront.run(a, ByLight<Stencil>{search, a.inks->count});
}

KERNEL(light_heckbert, DiffuseArgs, DIFFUSE_THREADS) { diffuse_light<Heckbert>(a); }
KERNEL(light_floyd_steinberg, DiffuseArgs, DIFFUSE_THREADS) { diffuse_light<FloydSteinberg>(a); }
KERNEL(light_sierra2_4a, DiffuseArgs, DIFFUSE_THREADS) { diffuse_light<SierraLite>(a); }
KERNEL(light_sierra2, DiffuseArgs, DIFFUSE_THREADS) { diffuse_light<Sierra2>(a); }
KERNEL(light_sierra3, DiffuseArgs, DIFFUSE_THREADS) { diffuse_light<Sierra3>(a); }
KERNEL(light_burkes, DiffuseArgs, DIFFUSE_THREADS) { diffuse_light<Burkes>(a); }
KERNEL(light_atkinson, DiffuseArgs, DIFFUSE_THREADS) { diffuse_light<Atkinson>(a); }
