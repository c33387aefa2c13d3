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
    constexpr int AT_ONCE = 4 * CUDA_THREADS;
    struct Near {
        uint32_t count;
        int shape[AT_ONCE];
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

            if (i < a.nb_shapes && block.meets(RedactShape(a.shapes[i]), a.feather))
                near.shape[atomic_add(&near.count, 1U)] = i;
        }
        sync_block();
        for (int listed = 0, count = near.count; listed < count; listed += 32) {
            const RedactShape own = a.shapes[near.shape[lesser(listed + lane_id(), count - 1)]];
            const bool covers = warp.is_inside(own);

            if (warp_any(covers)) {
                const int level = -warp_min(covers ? -own.level : 0);

                cover.hidden = ~0U;
#pragma unroll
                for (int &l : cover.level)
                    l = greater(l, level);
            }

            const bool matters = !covers && listed + lane_id() < count && warp.meets(own, a.feather);

            for (uint32_t rest = lanes_where(matters); rest; rest &= rest - 1) {
                const RedactShape s = shuffle(own, lowest_bit(rest));

                cover.hidden |= columns_of(a, s, x, y);
#pragma unroll
                for (int i = 0; i < 4; i++)
                    if (Patch{x + i * span / 4, y, x + (i + 1) * span / 4, y + a.unit_h}.meets(s, a.feather))
                        cover.level[i] = greater(cover.level[i], (int)s.level);
            }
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

/// What stands in for the word whose first pixel is at (x, y) of its plane.
template <class T> DEVICE Words<1> stand_in(const RedactArgs &a, const RedactPlane &p, int level, int x, int y)
{
    if (a.mode == REDACT_FILL)
        return {{p.fill}};

    const int columns = REDACT_CELLS(a.width, level), rows = REDACT_CELLS(a.height, level);
    const int column = x >> (level - p.log2_w), row = y >> (level - p.log2_h), shift = sizeof(T) == 2 ? a.shift : 0;
    const uint32_t *cells = p.cells + a.first_cell[level];
    Words<1> around[3][3], out = {};

#pragma unroll
    for (int n = 0; n < 9; n++)
        around[n / 3][n % 3].w[0] =
            cells[clamp(row + n / 3 - 1, 0, rows - 1) * columns + clamp(column + n % 3 - 1, 0, columns - 1)];
    if (a.mode == REDACT_MOSAIC)
        return around[1][1];

    const Spline down(y, level - p.log2_h);

#pragma unroll
    for (int i = 0; i < 32 / Lanes<T>::BITS; i++) {
        const Spline across(x + (i * sizeof(T) >> p.src.step / 2), level - p.log2_w);
        uint32_t sum = 1 << 15 << shift;

#pragma unroll
        for (int k = 0; k < 3; k++)
            sum += across.of[k] *
                   (down.of[0] * sample_of<T>(around[0][k], i) + down.of[1] * sample_of<T>(around[1][k], i) +
                    down.of[2] * sample_of<T>(around[2][k], i));
        set_sample<T>(out, i, sum >> 16 >> shift << shift);
    }
    return out;
}

/// The word at (x, y) of its plane, with the given luma columns hidden and a feather around them.
template <class T>
DEVICE uint32_t hide_word(const RedactArgs &a, const RedactPlane &p, Words<1> in, uint32_t hidden, int level, int x,
                          int y)
{
    const Words<1> other = stand_in<T>(a, p, greater(level, REDACT_LEAST_LEVEL), x, y);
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
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const uint32_t hidden = cover.hidden >> i * span / 4 & ((1 << span / 4) - 1);

        if (hidden || (a.feather && cover.level[i]))
            v.w[i] = hide_word<T>(a, p, {{v.w[i]}}, hidden, cover.level[i], x * pixels + i * pixels / 4, y);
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
