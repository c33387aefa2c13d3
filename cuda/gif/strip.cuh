/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A warp's window on the pixels of its strip, which run on from row to row:
 *
 *     on the canvas | have their phrase | can be searched | wait for the frames before
 *                painted             position           staged
 *
 * Invariant: a word of the canvas has its colour and the number of its writes, and the
 * pixel's record says which number to wait for. So one load brings both flag and data, and
 * no fence is needed.
 *
 * Errors spread by these shares. A kept pixel passes on less, or still areas would never come to rest.
 *
 *     lightness    X     0.42        chroma    X     0.2
 *         0.14    0.24   0.07         0.1     0.18   0.05
 */

#ifndef AVFILTER_CUDA_GIF_STRIP_CUH
#define AVFILTER_CUDA_GIF_STRIP_CUH

#include "gif/pixel.cuh"

constexpr int WINDOW = 256, LONGEST = 184;
constexpr int ECHOES = 3;         ///< where lanes take pixels side by side, an error is followed through so many
constexpr int PATIENCE = 1 << 24; ///< polls of the canvas: some seconds

constexpr float KEPT_SHARE = 0.8F;

/// An error that stays does not flicker. So a pixel aims at a share of the last frame's error in lightness.
constexpr float STEADY_SHARE = 0.1875F;
constexpr int MOST_STEADY = 4 * 16;

/// A lightness that no colour comes near. It is on the canvas where that must stay clear, and negated where it must
/// not.
constexpr float FAR = 32768;

static_assert(ECHOES + 32 + LONGEST + 32 <= WINDOW, "a pixel stays until it has passed its error on");

/// A pixel that the search can reach.
struct Ahead {
    ColourAnd wanted; ///< with the errors from the row above; extra is its weight, negated at the end of a row
    ColourAnd canvas; ///< extra is the error that no phrase is blamed for: a little over that of its best choice
};

struct StripMemory {
    Ahead window[WINDOW];
    ColourAnd palette[GIF_MAX_COLOURS + 1]; ///< extra has the bits of its RGB
    uint8_t indices[WINDOW], writes[WINDOW];
};

/// One pixel with one index.
struct Stroke {
    Colour error;
    float steepness, weight, least, to_right[2];

    DEVICE Stroke(const GIFArgs &a, const Ahead &pixel, const Colour &paint, bool keeps)
        : error(pixel.wanted.colour - paint), steepness(a.steepness), weight(magnitude(pixel.wanted.extra)),
          least(pixel.canvas.extra)
    {
        const float share = pixel.wanted.extra < 0 ? 0 : keeps ? KEPT_SHARE : 1;

        to_right[0] = 0.42F * share;
        to_right[1] = 0.2F * share;
    }

    DEVICE Colour carry() const
    {
        return {{error.c[0] * to_right[0], error.c[1] * to_right[1], error.c[2] * to_right[1]}};
    }

    /// By how much it is worse than need be.
    DEVICE float excess() const
    {
        const float square = error.c[0] * error.c[0];

        return mad(weight, norm(error), mad(steepness * square, square, -least));
    }

    /// For a pixel in each lane: adds what each takes from the one before.
    DEVICE void spread(const Colour &to_first)
    {
        const Colour alone = error = error + pick(lane_id(), {}, to_first);

#pragma unroll
        for (int n = 0; n < ECHOES; n++) {
            const Colour before = shuffle(carry(), lane_id() - 1);

            error = alone + pick(lane_id(), before, {});
        }
    }
};

struct Strip {
    const GIFArgs &a;
    StripMemory &m;
    const int frame;
    const int keep; ///< the transparent index
    const int left, top, columns, count;
    const float steady_share;
    int painted = 0, position = 0, staged = 0;

    struct Place {
        int x, y;
    };

    DEVICE Place place_of(unsigned i) const { return {left + (int)(i % columns), top + (int)(i / columns)}; }
    DEVICE uint32_t *canvas_at(Place p) const { return a.canvas + p.y * a.pitch + p.x; }
    DEVICE const Ahead &pixel(unsigned i) const { return m.window[i % WINDOW]; }

    /// Of a phrase: less than a row, so that the errors from above are final.
    DEVICE int longest() const { return lesser(clamp(columns - 1, 1, LONGEST), count - position); }

    DEVICE Stroke stroke(int i, int index) const
    {
        const ColourAnd paint = *(index == keep ? &pixel(i).canvas : &m.palette[index]);

        return Stroke(a, Ahead(pixel(i)), paint.colour, index == keep);
    }

    /// Puts the next pixels on the canvas, and leaves their errors for the row below in place of the weight and the
    /// rest.
    DEVICE void paint()
    {
        const int own = painted - ECHOES + lane_id(), i = clamp(own, 0, position - 1), index = m.indices[i % WINDOW];
        Stroke s = stroke(i, index);
        uint32_t spill = 0;

        s.error = pick(own < 0, {}, s.error);
        s.spread({});
#pragma unroll
        for (int k = 0; k < 3; k++)
            spill |= (uint8_t)(int)(clamp(s.error.c[k], -254.0F, 254.0F) * (index == keep ? KEPT_SHARE / 2 : 0.5F))
                     << 8 * k;
        if (own >= painted && own < position) {
            const Place at = place_of(i);
            const uint8_t writes = (m.writes[i % WINDOW] + 1) & 127;

            if (index == keep)
                store_live((uint8_t *)canvas_at(at) + 3, writes);
            else
                store_live(canvas_at(at), writes << 24 | bit_cast<uint32_t>(m.palette[index].extra));
            Record(a, frame, at.x, at.y).words->w[1] = spill;
        }
        painted = lesser(painted + 32 - ECHOES, position);
        sync_warp();
    }

    DEVICE Colour from_above(const Record &record, int i, int x) const
    {
        constexpr float SHARES[2][3] = {{0.07F, 0.24F, 0.14F}, {0.05F, 0.18F, 0.1F}};
        Colour sum = {};

#pragma unroll
        for (int n = 0; n < 9; n++) {
            const bool exists = i >= columns && (unsigned)(x + n / 3 - 1 - left) < (unsigned)columns;
            const uint32_t spill = exists ? record.words[n / 3 - 1 - a.pitch].w[1] : 0;

            sum.c[n % 3] = mad((int8_t)(spill >> n % 3 * 8), 2 * SHARES[n % 3 > 0][n / 3], sum.c[n % 3]);
        }
        return sum;
    }

    /// Brings as many of the next 32 pixels into the window as the frames before have painted, and waits for so many.
    DEVICE void stage(int needed)
    {
        const int first = staged, end = lesser(first + 32, lesser(position + greater(columns - 1, 1), count));

        while (painted < position)
            paint();

        const int i = lesser(first + lane_id(), end - 1);
        const Place at = place_of(i);
        const Record record(a, frame, at.x, at.y);
        const GIFPixel p = record.load();
        const uint32_t last_target = Record(a, frame - 1, at.x, at.y).words->w[0];
        uint32_t shown = load_live(canvas_at(at));
        const Colour above = from_above(record, i, at.x), far = {{FAR}};
        uint32_t late;

        for (int polls = 0; (late = lanes_where((shown ^ p.target) >> 24)) & first_bits(needed); polls++) {
            if (polls == PATIENCE)
                trap();
            shown = load_live(canvas_at(at));
        }
        staged = lesser(end, first + count_bits(~late & (late - 1)));

        const bool is_clear = p.flags & GIF_TRANSPARENT;
        const int last_error =
            p.flags & GIF_BARE ? 0 : clamp(rough_luma(shown) - rough_luma(last_target), -MOST_STEADY, MOST_STEADY);
        const Colour target = pick(is_clear, far, colour_of(p.target) + Colour{{steady_share * (float)last_error}});
        const Colour canvas = pick(is_clear, far, pick(p.flags & GIF_BARE, {{-FAR}}, colour_of(shown)));
        const float weight = (float)p.weight / GIF_UNIT;
        const float least = lesser(bit_cast<float>((uint32_t)p.nearest << 16), norm(target - canvas));

        if (first + lane_id() < staged) {
            m.window[i % WINDOW] = {{target + above, at.x + 1 == left + columns ? -weight : weight},
                                    {canvas, 1.7F * weight * least}};
            m.indices[i % WINDOW] = keep;
            m.writes[i % WINDOW] = shown >> 24;
        }
        sync_warp();
    }

    /// Stages so many pixels from the position on, which is at most 32 more than before.
    DEVICE void reach(int length)
    {
        if (staged < position + lesser(length, longest()))
            stage(position + lesser(length, longest()) - staged);
    }
};

#endif /* AVFILTER_CUDA_GIF_STRIP_CUH */
