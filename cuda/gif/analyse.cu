/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What each pixel of a GIF should show, how much that matters, and which need new paint.
 */

#include "gif/pixel.cuh"
#include "regions/box.cuh"

constexpr uint32_t SHOWN = 1U << 31; ///< in the shadow, beside a target and its count: the canvas is opaque
constexpr int STALEST = 1 << 24;

DEVICE bool is_opaque(uint32_t argb) { return argb >> 31; }

DEVICE int offset_of(const GIFArgs &a, int x, int y)
{
    return clamp(y, 0, a.height - 1) * a.pitch + clamp(x, 0, a.width - 1);
}

/// 4096 where luma is flat, and less as its variance hides errors.
DEVICE int calm_at(const GIFArgs &a, const uint32_t *source, int x, int y)
{
    constexpr int HALVES_AT = 48;
    int sum = 0, squares = 0;

#pragma unroll 5
    for (int n = 0; n < 25; n++) {
        const int luma = colour_of(source[offset_of(a, x + n % 5 - 2, y + n / 5 - 2)]).c[0] >> 2;
        sum += luma;
        squares += luma * luma;
    }
    return greater(4096 * HALVES_AT / (HALVES_AT + (25 * squares - sum * sum) / (625 * 16)), 1);
}

/// The target is the pixel's mean for as long as it stays still, which removes noise. Its weight grows with that time.
KERNEL(gif_analyse, GIFArgs, CUDA_THREADS)
{
    const int x = tile_x(), y = tile_y(), frame = block_z();

    if (x >= a.width || y >= a.height)
        return;
    const uint32_t *source = a.source[frame];
    const int around[5] = {offset_of(a, x, y), offset_of(a, x - 1, y), offset_of(a, x + 1, y), offset_of(a, x, y - 1),
                           offset_of(a, x, y + 1)};
    const uint32_t own = source[around[0]];
    const int calm = calm_at(a, source, x, y), stillness = 480 * a.tolerance / square_root(calm);
    uint32_t red_blue = own & 0xff00ff, green = own >> 8 & 0xff, life = 1;
    GIFPixel pixel = {};
    Colour now[5];

#pragma unroll
    for (int n = 0; n < 5; n++)
        now[n] = colour_of(source[around[n]]);
    pixel.flags = is_opaque(own) ? 0 : GIF_TRANSPARENT;
#pragma unroll 1
    for (; is_opaque(own) && life <= GIF_LOOK_AHEAD && a.source[frame + life]; life++) {
        const uint32_t *later = a.source[frame + life], next = later[around[0]];
        int change = 0;

#pragma unroll
        for (int n = 0; n < 5; n++)
            change += norm(colour_of(later[around[n]]) - now[n]) << !n;
        if (life == 1 && !is_opaque(next))
            pixel.flags = GIF_VANISHES;
        if (change > stillness || !is_opaque(next))
            break;
        red_blue += next & 0xff00ff;
        green += next >> 8 & 0xff;
    }
    pixel.target = ((red_blue >> 16) + life / 2) / life << 16 | (green + life / 2) / life << 8 |
                   ((red_blue & 0xffff) + life / 2) / life;
    pixel.weight = a.tolerance ? square_root(calm * life) : 64;
    Record(a, frame, x, y).store(pixel);
}

DEVICE int staleness(const GIFPixel &pixel, uint32_t shadow)
{
    if (pixel.flags & GIF_TRANSPARENT)
        return 0;
    return shadow & SHOWN ? lesser(weigh(pixel.weight, norm(colour_of(pixel.target) - colour_of(shadow))), STALEST)
                          : STALEST;
}

/// What new paint would gain, beyond its cost.
DEVICE int gain(const GIFArgs &a, int stale) { return greater(stale - a.tolerance * 7 / 2, 0); }

/// The box holds the stale pixels of the tiles that gain enough, and all that vanish.
KERNEL(gif_find_box, GIFArgs, CUDA_THREADS)
{
    const int x = tile_x(), y = tile_y();
    GIFImage &image = a.images[a.frame];
    CUDABox box = {};
    int own = 0;

    if (!x && !y) {
        atomic_merge(&image.box, CUDABox(a.required));
        atomic_merge(&image.box, *a.disposed);
    }
    if (x < a.width && y < a.height) {
        const GIFPixel pixel = Record(a, a.frame, x, y).load();

        own = gain(a, staleness(pixel, a.shadow[y * a.pitch + x]));
        if (pixel.flags & GIF_VANISHES) {
            own = STALEST;
            store_live(&image.disposes, 1);
        }
    }
    const bool is_worth_it = warp_sum(own) > 64 * a.tolerance;
    const uint32_t row = lanes_where(own && is_worth_it) >> lane_id() & ((1 << GIF_TILE_W) - 1);

    if (row && x % GIF_TILE_W == 0) {
        add_bits(box, row, x, y);
        // An exact frame must also mend what inexact ones left, of which the shadow knows nothing.
        if (!a.tolerance)
            box = {~0U, ~0U, a.width - 1U, a.height - 1U, 1};
    }
    block_merge(&image.box, box);
}

/// Moves the shadow on, and tells the box's pixels what the canvas will be like.
KERNEL(gif_take_box, GIFArgs, CUDA_THREADS)
{
    const int x = tile_x(), y = tile_y();
    const GIFImage &image = a.images[a.frame];

    if (!x && !y)
        *a.disposed = image.disposes
                          ? CUDABox{image.box.not_x1, image.box.not_y1, ~image.box.not_x1, ~image.box.not_y1, 1}
                          : CUDABox{};
    if (!Rectangle(image.box).holds(x, y))
        return;
    const Record record(a, a.frame, x, y);
    const uint32_t shadow = a.shadow[y * a.pitch + x], writes = shadow >> 24 & 127;
    GIFPixel pixel = record.load();
    const uint32_t stale = staleness(pixel, shadow);
    const bool opaque = !(pixel.flags & GIF_TRANSPARENT), repaints = gain(a, stale);

    a.shadow[y * a.pitch + x] = (opaque && !image.disposes ? SHOWN : 0) | ((writes + 1) & 127) << 24 |
                                ((repaints ? pixel.target : shadow) & RGB_BITS);
    pixel.target |= writes << 24;
    pixel.flags |= opaque && !(shadow & SHOWN) ? GIF_BARE : 0;
    pixel.need = repaints ? greater(pixel.weight * stale / (stale + 7 * a.tolerance), 1U) : opaque && !a.tolerance;
    record.store(pixel);
}
