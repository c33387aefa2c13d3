/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Error diffusion in 8-bit RGB, with the result of paletteuse's serial scan.
 */

#include "dither/wavefront.cuh"
#include "palette/nearest.cuh"

/// Errors travel as three signed 10-bit fields.
DEVICE uint32_t pack_error(const int (&e)[3]) { return (e[0] & 1023) | (e[1] & 1023) << 10 | (e[2] & 1023) << 20; }
DEVICE int unpack_error(uint32_t packed, int k) { return (int)(packed << (22 - 10 * k)) >> 22; }

/**
 * The errors around one lane's pixel. A serial scan truncates and clips after
 * each share, so they are added in its order. Those before LATE are known a
 * step ahead.
 */
template <class Stencil> struct Neighbourhood {
    static constexpr int NEWEST = 2 + Stencil::REACH, LATE = 5 + NEWEST, ALL = 12;

    int error[3][5][3] = {}; ///< [rows up][2 + columns right][channel]

    DEVICE void move_right()
    {
#pragma unroll
        for (int n = 0; n < 3 * 4 * 3; n++)
            error[n / 12][n / 3 % 4][n % 3] = error[n / 12][n / 3 % 4 + 1][n % 3];
    }

    template <int FROM, int TO> DEVICE int receive(int value, int k) const
    {
#pragma unroll
        for (int n = FROM; n < TO; n++) {
            const int up = 2 - n / 5, i = n % 5;
            if (Stencil::weight(up, 2 - i))
                value = clamp(value + error[up][i][k] * Stencil::weight(up, 2 - i) / Stencil::DIVISOR, 0, 255);
        }
        return value;
    }
};

template <class Stencil> DEVICE void diffuse(const DiffuseArgs &a)
{
    constexpr int LAG = Stencil::REACH + 1;
    struct Palette {
        uint32_t colour[256];
    };
    SHARED(Palette, palette);
    const DiffuseJob &job = a.job[block_y()];
    const Band band(job);
    const Area area = band.area;
    const int lane = lane_id(), rows = band.rows, y = band.y;

    if (rows <= 0)
        return;
    for (int i = lane; i < 256; i += 32)
        palette.colour[i] = a.lookup.palette->colour[i];
    sync_warp();

    const unsigned width = band.width, width_above = band.width_above;
    const uint32_t *const pixels = &pixel_at<uint32_t>(job.argb, area.x, y);
    uint8_t *const indices = &pixel_at<uint8_t>(job.indices, area.x, y);
    uint64_t *const to_below = job.handoff + 1 + (int64_t)band.number * area.width;
    const uint64_t *const from_above = to_below - width_above;
    const bool two_rows = Stencil::weight(2, 0);
    using Around = Neighbourhood<Stencil>;
    Around around;
    uint32_t pixel = 0, rgb = 0, two_above_band = 0;
    uint64_t handed = 0;
    int early[3] = {}, value[3] = {}, from_band[3] = {}, index = 0, strength = 0;
    bool hidden = false, next_hidden = false;

    // Each step waits for one load from the table. All that does not feed that
    // load comes after it, and so runs while it is under way.
#pragma unroll 1
    for (int step = -Stencil::REACH - 2; step <= area.width + (rows - 1) * LAG; step++) {
        const unsigned x = step - lane * LAG, x_above = step + Stencil::REACH;
        const int chosen = a.lookup.table ? index : search_all(a.lookup.palette, a.lookup.oklab, rgb);

#pragma unroll
        for (int k = 0; k < 3; k++) {
            const int error = (value[k] - channel(palette.colour[chosen], k)) * strength / DITHER_UNIT;
            const int from_lane = shuffle(error, lane - 1);
            around.error[0][1][k] = error;
            around.error[1][Around::NEWEST][k] = lane ? from_lane : from_band[k];
            value[k] = around.template receive<Around::LATE, Around::ALL>(early[k], k);
        }
        rgb = pack_rgb(value[0], value[1], value[2]);
        index = a.lookup.table ? a.lookup.table[table_place(value[0], value[1], value[2])] : 0;

        // The last pixel's results.
        const uint32_t above = two_rows ? pack_error(around.error[1][1]) : 0;
        const uint32_t two_above = two_rows ? shuffle(above, lane - 1) : 0;
        if (x - 1 < width)
            indices[x - 1] = hidden ? a.lookup.transparent : chosen;
        if (x - 1 < width && lane == DIFFUSE_BAND - 1)
            store_live(&to_below[x - 1], WRITTEN | (uint64_t)above << 32 | pack_error(around.error[0][1]));
#pragma unroll
        for (int k = 0; k < 3; k++)
            around.error[2][Around::NEWEST][k] = unpack_error(lane ? two_above : two_above_band, k);
        hidden = next_hidden;
        strength = x < width && !hidden ? a.strength : 0;

        // The next pixel's inputs.
        around.move_right();
        next_hidden = is_transparent(a.lookup, pixel);
#pragma unroll
        for (int k = 0; k < 3; k++)
            early[k] = around.template receive<0, Around::LATE>(channel(pixel, k), k);
        // This load and that of handed have a whole step to arrive. A condition on
        // them, or a use of their last values after them, would wait for them here.
        pixel = load_now(&pixels[lesser(x + 2, area.width - 1U)]);
        if (step % 8 == 0) // a batch does not fit in the L2
            prefetch(&pixels[clamp((int)x + 32, 0, area.width - 1)]);
        const uint64_t errors = x_above + 1 < width_above ? await(&from_above[x_above + 1], handed) : 0;
        two_above_band = errors >> 32;
#pragma unroll
        for (int k = 0; k < 3; k++)
            from_band[k] = unpack_error(errors, k);
        handed = load_live(&from_above[lesser(x_above + 2, area.width - 1U)]);
    }
}

KERNEL(diffuse_heckbert, DiffuseArgs, 32) { diffuse<Heckbert>(a); }
KERNEL(diffuse_floyd_steinberg, DiffuseArgs, 32) { diffuse<FloydSteinberg>(a); }
KERNEL(diffuse_sierra2_4a, DiffuseArgs, 32) { diffuse<SierraLite>(a); }
KERNEL(diffuse_sierra2, DiffuseArgs, 32) { diffuse<Sierra2>(a); }
KERNEL(diffuse_sierra3, DiffuseArgs, 32) { diffuse<Sierra3>(a); }
KERNEL(diffuse_burkes, DiffuseArgs, 32) { diffuse<Burkes>(a); }
KERNEL(diffuse_atkinson, DiffuseArgs, 32) { diffuse<Atkinson>(a); }
