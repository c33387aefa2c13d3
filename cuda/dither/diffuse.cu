/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Error diffusion in 8-bit RGB, with the result of paletteuse's serial scan.
 */

#include "dither/wavefront.cuh"
#include "palette/nearest.cuh"

/**
 * A serial scan truncates and clips after each share of an error, so they are added in its order.
 * Integers are held as subnormal floats, whose bits they are. Then one multiplication makes a
 * truncated share, and an addition clips at 0 for free.
 *
 * start() ends with a load from the table, which finish() needs. All else fits in that wait.
 */
template <class Stencil, bool HAS_TABLE> struct ByPalette {
    using Pixel = uint32_t;
    static constexpr int UNROLLED = HAS_TABLE ? DIFFUSE_CHUNK : 1;

    const PaletteLookup &lookup;
    const uint32_t *palette;
    const bool fills_lines = false;
    float error[3][5][3] = {}; ///< [rows up][2 + columns right][channel]
    Channels value = {};
    uint32_t index = 0, place = 0;

    static DEVICE Channels channels(uint32_t argb)
    {
        const auto byte = [&](int k) { return bit_cast<float>(permute_bytes(argb, 0, 0x4442 - k)); };
        return {{byte(0), byte(1), byte(2)}, 0};
    }

    DEVICE int fixed_index(uint32_t argb) const { return is_transparent(lookup, argb) ? lookup.transparent : -1; }
    static DEVICE float carried(float e) { return e; }

    /// A look-up brings a quarter of a cache line into the L1, and later ones often want the rest.
    DEVICE uint32_t follow_up(uint32_t chosen) const
    {
        uint32_t seen = 0;

#pragma unroll
        for (int quarter = 1; quarter < 4; quarter++)
            seen |= HAS_TABLE && fills_lines ? load_byte(&lookup.table[chosen >> 8 ^ 32 * quarter]) : 0;
        return seen;
    }

    DEVICE uint32_t finish(Handed<Stencil> &to)
    {
        const Channels chosen = channels(palette[index]);

#pragma unroll
        for (int n = 0; n < 3 * 4 * 3; n++)
            error[n / 12][n / 3 % 4][n % 3] = error[n / 12][n / 3 % 4 + 1][n % 3];
#pragma unroll
        for (int k = 0; k < 3; k++) {
            error[0][1][k] = multiply_towards_zero(value.c[k] - chosen.c[k], value.strength);
#pragma unroll
            for (int up = 0; up < Stencil::ROWS; up++)
                to.row[up].c[k] = error[up][1][k];
        }
        return index + (place << 8);
    }

    DEVICE void start(const Channels &pixel, const Handed<Stencil> &from)
    {
        uint32_t v[3];

        value = pixel;
#pragma unroll
        for (int k = 0; k < 3; k++) {
#pragma unroll
            for (int up = 0; up < Stencil::ROWS; up++)
                error[1 + up][2 + Stencil::REACH][k] = from.row[up].c[k];
#pragma unroll
            for (int n = 0; n < 12; n++) {
                const int up = 2 - n / 5, i = n % 5;
                const float weight = (float)Stencil::weight(up, 2 - i) / Stencil::DIVISOR;

                if (weight > 0)
                    value.c[k] =
                        lesser(saturate(value.c[k] + multiply_towards_zero(error[up][i][k], weight)), 255 * 0x1p-149F);
            }
            v[k] = bit_cast<uint32_t>(value.c[k]);
        }
        place = table_place(v[0], v[1], v[2]);
        index = HAS_TABLE ? load_byte(&lookup.table[place])
                          : search_all(lookup.palette, lookup.oklab, pack_rgb(v[0], v[1], v[2]));
    }
};

/**
 * Each step waits for the slowest of 32 look-ups. A large L2 comes in halves, and one that has to ask the other
 * takes twice as long. So idle multiprocessors read the whole table, several of them each part, to get it into both.
 */
DEVICE void read_table(const DiffuseArgs &a, int slice)
{
    constexpr int WORDS = NEAREST_TABLE_SIZE / 4 / DIFFUSE_SLICES, SECTOR = 8, AT_ONCE = 16;
    const uint32_t *words = (const uint32_t *)a.lookup.table + slice * WORDS;
    uint32_t seen = 0;

    for (int i = thread_id() * SECTOR; i < WORDS; i += AT_ONCE * DIFFUSE_THREADS * SECTOR) {
#pragma unroll
        for (int n = 0; n < AT_ONCE; n++)
            seen |= words[i + n * DIFFUSE_THREADS * SECTOR];
    }
    atomic_or(&a.job[0].handoff[DIFFUSE_HEADER - 1], seen); // a spare word: unused loads would be dropped
}

template <class Stencil> DEVICE void diffuse(const DiffuseArgs &a)
{
    struct Palette {
        uint32_t colour[256];
    };
    SHARED(Palette, palette);
    SHARED(Wavefront<Stencil>, wavefront);

    if (block_x() >= a.nb_bands) {
        if (!block_y())
            read_table(a, block_x() % DIFFUSE_SLICES); // neighbours tend to run on the same half
        return;
    }
    for (int i = thread_id(); i < 256; i += DIFFUSE_THREADS)
        palette.colour[i] = a.lookup.palette->colour[i];

    // In a batch of noisy frames, whole lines would crowd the L2's ports.
    const bool fills_lines = grid_height() == 1 && grid_width() > a.nb_bands;

    if (a.lookup.table)
        wavefront.run(a, ByPalette<Stencil, true>{a.lookup, palette.colour, fills_lines});
    else
        wavefront.run(a, ByPalette<Stencil, false>{a.lookup, palette.colour});
}

KERNEL(diffuse_heckbert, DiffuseArgs, DIFFUSE_THREADS) { diffuse<Heckbert>(a); }
KERNEL(diffuse_floyd_steinberg, DiffuseArgs, DIFFUSE_THREADS) { diffuse<FloydSteinberg>(a); }
KERNEL(diffuse_sierra2_4a, DiffuseArgs, DIFFUSE_THREADS) { diffuse<SierraLite>(a); }
KERNEL(diffuse_sierra2, DiffuseArgs, DIFFUSE_THREADS) { diffuse<Sierra2>(a); }
KERNEL(diffuse_sierra3, DiffuseArgs, DIFFUSE_THREADS) { diffuse<Sierra3>(a); }
KERNEL(diffuse_burkes, DiffuseArgs, DIFFUSE_THREADS) { diffuse<Burkes>(a); }
KERNEL(diffuse_atkinson, DiffuseArgs, DIFFUSE_THREADS) { diffuse<Atkinson>(a); }
