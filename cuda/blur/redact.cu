/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Copies a picture, and hides what lies in shapes and a mask. Maxima and unions make the order of the shapes
 * immaterial.
 */

#include "blur/redact_args.h"
#include "core/vector.cuh"

/// What the shapes say about a thread's vector.
struct Cover {
    uint32_t hidden; ///< a bit for each luma column
    int level[4];    ///< for each word
};

DEVICE uint32_t bits_between(int from, int to) { return first_bits(to) & ~first_bits(from); }

/// The 32 columns from x on that a shape touches in a row of chroma samples.
DEVICE uint32_t columns_of(const RedactArgs &a, const RedactShape &s, int x, int y)
{
    int inset = 0;

    if (y < s.top || y >= s.bottom || s.outline == REDACT_LEVEL_ONLY)
        return 0;
    if (s.outline == REDACT_ELLIPSE) { // in 1/4096 of the half axes, and rounded towards hiding more
        const int twice_away = greater(greater(2 * y - s.top - s.bottom, s.top + s.bottom - 2 * (y + a.unit_h)), 0);
        const int away = twice_away * 4096U / (s.bottom - s.top);

        inset = (s.right - s.left) * greater(4095 - (int)square_root(4096 * 4096 - away * away), 0) / 8192 & -a.unit_w;
    }
    return bits_between(s.left + inset - x, s.right - inset - x);
}

/// The shape's level counts for each word that it reaches with its feather.
DEVICE void add_shape(const RedactArgs &a, Cover &cover, const RedactShape s, int span, int x, int y)
{
    const bool reaches_row = s.bottom + a.feather > y && s.top - a.feather < y + a.unit_h;
    const uint32_t reached = reaches_row ? bits_between(s.left - a.feather - x, s.right + a.feather - x) : 0;

    cover.hidden |= s.outline == REDACT_RECTANGLE && !a.feather ? reached : columns_of(a, s, x, y);
#pragma unroll
    for (int i = 0; i < 4; i++)
        if (reached & ((1U << span / 4) - 1) << i * span / 4)
            cover.level[i] = greater(cover.level[i], s.level);
}

/// Luma pixels, with the right and bottom ones left out.
struct Patch {
    int left, top, right, bottom;

    DEVICE bool meets(const RedactShape &s, int feather) const
    {
        return s.right + feather > left && s.bottom + feather > top && s.left - feather < right &&
               s.top - feather < bottom;
    }
    DEVICE bool is_inside(const RedactShape &s) const
    {
        return s.outline == REDACT_RECTANGLE && s.left <= left && s.top <= top && s.right >= right &&
               s.bottom >= bottom;
    }
};

/**
 * By the whole block. It lists the shapes that are near it. Each warp then tries a shape a lane, and
 * only those whose edge crosses the warp's pixels are left for every thread to look at.
 *
 * @param span the luma columns of a vector
 */
DEVICE Cover cover_of(const RedactArgs &a, int span, int log2_h, int vector, int row)
{
    constexpr int AT_ONCE = 3 * CUDA_THREADS;
    struct Near {
        uint32_t count;
        RedactShape shape[AT_ONCE];
    };
    SHARED(Near, near);
    const int left = block_x() * REDACT_VECTORS * span, top = block_y() * REDACT_ROWS << log2_h;
    const int x = vector * span, y = row << log2_h & -a.unit_h, warp_x = (vector & -4) * span,
              warp_y = (row & -8) << log2_h;
    const Patch block = {left, top, left + REDACT_VECTORS * span, top + (REDACT_ROWS << log2_h)};
    const Patch warp = {warp_x, warp_y, warp_x + 4 * span, warp_y + (8 << log2_h)};
    Cover cover = {};

    for (int first = 0; first < a.nb_shapes; first += AT_ONCE) {
        if (first)
            sync_block();
        if (!thread_id())
            near.count = 0;
        sync_block();
#pragma unroll
        for (int n = 0; n < AT_ONCE / CUDA_THREADS; n++) {
            const int i = first + n * CUDA_THREADS + thread_id();

            if (i >= a.nb_shapes)
                break;
            if (const RedactShape s = a.shapes[i]; block.meets(s, a.feather))
                near.shape[atomic_add(&near.count, 1U)] = s;
        }
        sync_block();
        for (int listed = 0, count = near.count; listed < count; listed += 32) {
            const RedactShape own = near.shape[lesser(listed + lane_id(), count - 1)];
            const bool covers = warp.is_inside(own);

            const int covered = warp_any(covers) ? -warp_min(covers ? -own.level : 0) : -1;

            if (covered >= 0) {
                cover.hidden = ~0U;
#pragma unroll
                for (int &l : cover.level)
                    l = greater(l, covered);
            }

            const bool matters = own.level > covered && listed + lane_id() < count && warp.meets(own, a.feather);

            for (uint32_t rest = lanes_where(matters); rest; rest &= rest - 1)
                add_shape(a, cover, near.shape[listed + lowest_bit(rest)], span, x, y);
        }
    }
    if (a.mask.bits && x < a.width && y < a.height) {
        const uint32_t *words = a.mask.bits + x / 32;
        const uint32_t bits =
            (words[y * a.mask.words] | words[lesser(y + a.unit_h - 1, a.height - 1) * a.mask.words]) >> x % 32;

        cover.hidden |= a.unit_w > 1 ? ((bits | bits >> 1) & 0x55555555) * 3 : bits;
    }
    cover.hidden = (a.invert ? ~cover.hidden : cover.hidden) & bits_between(0, span);
    return cover;
}

/// A warp takes 4 vectors in each of 8 rows, so that few warps straddle an edge.
DEVICE int own_vector() { return block_x() * REDACT_VECTORS + warp_id() % 2 * 4 + lane_id() % 4; }
DEVICE int own_row() { return block_y() * REDACT_ROWS + warp_id() / 2 * 8 + lane_id() / 4; }

/// A quadratic B-spline's weights, of 256, for the cell before, a sample's own and the one after.
struct Spline {
    uint32_t of[3];

    DEVICE Spline(int sample, int log2_cell)
    {
        const uint32_t along = (2 * sample + 1) << 7 >> log2_cell & 255;

        of[0] = (256 - along) * (256 - along) >> 9;
        of[2] = along * along >> 9;
        of[1] = 256 - of[0] - of[2];
    }
};

/// What stands in for a row of a cell. A vector's words mostly lie in one, so it is made once for them.
template <class T> struct StandIn {
    static constexpr int SAMPLES = 4 / sizeof(T);

    int level = 0, column = 0;
    uint32_t mean = 0;
    uint32_t middle[SAMPLES] = {}, to_left[SAMPLES] = {}, to_right[SAMPLES] = {}; ///< blended down the three rows

    DEVICE void load(const RedactArgs &a, const RedactPlane &p, int y)
    {
        constexpr uint32_t EVEN = sizeof(T) == 1 ? 0xff00ff : 0xffff;
        const int columns = REDACT_CELLS(a.width, level), rows = REDACT_CELLS(a.height, level);
        const int row = y >> (level - p.log2_h);
        const Spline down(y, level - p.log2_h);
        uint32_t halves[3][2] = {}; // the even and the odd samples, with room for their weights

#pragma unroll
        for (int n = 0; n < 9; n++) {
            const uint32_t cell =
                p.cells[(uint32_t)(a.first_cell[level] + clamp(row + n / 3 - 1, 0, rows - 1) * columns +
                                   clamp(column + n % 3 - 1, 0, columns - 1))];

            mean = n == 4 ? cell : mean;
            halves[n % 3][0] += down.of[n / 3] * (cell & EVEN);
            halves[n % 3][1] += down.of[n / 3] * (cell >> Lanes<T>::BITS & EVEN);
        }
#pragma unroll
        for (int i = 0; i < SAMPLES; i++) {
            const auto of = [&](int k) {
                return sizeof(T) == 1 ? (uint16_t)(halves[k][i & 1] >> 16 * (i / 2)) : halves[k][i & 1];
            };

            middle[i] = 256 * of(1) + (1 << 15 << (sizeof(T) == 2 ? a.shift : 0));
            to_left[i] = of(0) - of(1);
            to_right[i] = of(2) - of(1);
        }
    }

    /// For the word whose first pixel is at (x, y) of its plane.
    DEVICE Words<1> word(const RedactArgs &a, const RedactPlane &p, int at_level, int x, int y)
    {
        const int shift = sizeof(T) == 2 ? a.shift : 0;
        Words<1> out = {};

        if (a.mode == REDACT_FILL)
            return {{p.fill}};
        if (at_level != level || x >> (level - p.log2_w) != column) {
            level = at_level;
            column = x >> (level - p.log2_w);
            load(a, p, y);
        }
        if (a.mode == REDACT_MOSAIC)
            return {{mean}};
#pragma unroll
        for (int i = 0; i < SAMPLES; i++) {
            const Spline across(x + (i * (int)sizeof(T) >> p.src.step / 2), level - p.log2_w);

            set_sample<T>(out, i,
                          (middle[i] + across.of[0] * to_left[i] + across.of[2] * to_right[i]) >> 16 >> shift << shift);
        }
        return out;
    }
};

/// The word at (x, y) of its plane, with the given luma columns hidden and a feather around them.
template <class T>
DEVICE uint32_t hide_word(const RedactArgs &a, const RedactPlane &p, Words<1> in, Words<1> other, uint32_t hidden,
                          int x, int y)
{
    const int shift = sizeof(T) == 2 ? a.shift : 0;
    Words<1> out = {};

#pragma unroll
    for (int i = 0; i < 32 / Lanes<T>::BITS; i++) {
        const int column = (i * sizeof(T) >> p.src.step / 2) << p.log2_w;
        uint32_t sample = sample_of<T>(hidden >> column & 1 ? other : in, i);

        if (a.feather) { // blurred, an edge has half of the full value
            const uint32_t share = lesser(
                2 * pixel_at<uint8_t>(a.soft, lesser((x << p.log2_w) + column, a.width - 1), y << p.log2_h), 256);

            sample =
                (share * (sample_of<T>(other, i) >> shift) + (256 - share) * (sample >> shift) + 128) >> 8 << shift;
        }
        set_sample<T>(out, i, sample);
    }
    return out.w[0];
}

template <class T> DEVICE void redact(const RedactArgs &a)
{
    const RedactPlane &p = a.plane[block_z()];
    const int pixels = CUDA_VECTOR >> p.src.step / 2, span = pixels << p.log2_w, x = own_vector(), y = own_row();
    const bool inside = x < vectors_in(p.src) && y < p.src.height;

    if (block_x() * REDACT_VECTORS >= vectors_in(p.src) || block_y() * REDACT_ROWS >= p.src.height)
        return;

    Vector v = inside ? vector_at(p.src, x, y) : Vector{};
    const Cover cover = cover_of(a, span, p.log2_h, x, y);

    if (!inside)
        return;

    StandIn<T> stand_in;

#pragma unroll
    for (int i = 0; i < 4; i++) {
        const uint32_t all = (1 << span / 4) - 1, hidden = cover.hidden >> i * span / 4 & all;
        const int left = x * pixels + i * pixels / 4;

        if (!hidden && !(a.feather && cover.level[i]))
            continue;

        const Words<1> other = stand_in.word(a, p, greater(cover.level[i], a.lowest_level), left, y);

        v.w[i] = hidden == all ? other.w[0] : hide_word<T>(a, p, {{v.w[i]}}, other, hidden, left, y);
    }
    vector_at(p.dst, x, y) = v;
}

KERNEL(redact_8, RedactArgs, CUDA_THREADS) { redact<uint8_t>(a); }
KERNEL(redact_16, RedactArgs, CUDA_THREADS) { redact<uint16_t>(a); }

KERNEL(mark_hidden, RedactArgs, CUDA_THREADS)
{
    const Cover cover = cover_of(a, CUDA_VECTOR, 0, own_vector(), own_row());
    Vector v = {};

#pragma unroll
    for (int i = 0; i < CUDA_VECTOR; i++)
        set_sample<uint8_t>(v, i, (cover.hidden >> i & 1) * 255);
    if (own_vector() < vectors_in(a.soft) && own_row() < a.height)
        vector_at(a.soft, own_vector(), own_row()) = v;
}

/// A pixel counts if its luma, or any of R, G and B, is above the threshold. A warp makes a word.
KERNEL(read_mask, ReadMaskArgs, CUDA_THREADS)
{
    const CUDAPlane &p = a.image.plane[0];
    const int x = global_id(), y = block_y();
    int value = 0;

    if (x < p.width && a.image.is_rgb) {
        const Words<1> rgb = pixel_at<Words<1>>(p, x, y);

        value = greater(greater(sample_of<uint8_t>(rgb, 0), sample_of<uint8_t>(rgb, 1)), sample_of<uint8_t>(rgb, 2));
    } else if (x < p.width) {
        value = a.image.bytes == 1 ? pixel_at<uint8_t>(p, x, y) : pixel_at<uint16_t>(p, x, y) >> a.image.shift;
    }

    const uint32_t bits = lanes_where(value > a.threshold), word = y * a.mask.words + x / 32;

    if (!lane_id() && x < p.width)
        a.mask.bits[word] = bits | (a.fixed.bits ? a.fixed.bits[word] : 0);
}
