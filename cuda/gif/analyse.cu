/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What each pixel of a GIF should show, how much that matters, and which need new paint.
 */

#include "gif/pixel.cuh"
#include "regions/box.cuh"

constexpr uint32_t SHOWN = 1U << 31; ///< in the shadow, beside a target and its count: the canvas is opaque
constexpr int STALEST = 1 << 24;

DEVICE int offset_of(const GIFArgs &a, int x, int y)
{
    return clamp(y, 0, a.height - 1) * a.pitch + clamp(x, 0, a.width - 1);
}

/// The analysis looks at so many pixels that it takes a cheaper colour space: luma and two differences.
struct Rough {
    int luma, blue, red;

    DEVICE explicit Rough(uint32_t rgb = 0)
        : luma(rough_luma(rgb)), blue(dot_u8x4(rgb, 0xfefb07, 0)), red(dot_u8x4(rgb, 0x07faff, 0))
    {
    }
    DEVICE int distance(const Rough &b) const
    {
        return (luma - b.luma) * (luma - b.luma) + (blue - b.blue) * (blue - b.blue) + (red - b.red) * (red - b.red);
    }
};

/// 1 where luma is flat, and less as its variance hides errors.
DEVICE float calm_at(const GIFArgs &a, const uint32_t *source, int x, int y)
{
    constexpr int HALVES_AT = 28 * 625 * 16;
    int sum = 0, squares = 0;

#pragma unroll 5
    for (int n = 0; n < 25; n++) {
        const int luma = rough_luma(source[offset_of(a, x + n % 5 - 2, y + n / 5 - 2)]) >> 2;
        sum += luma;
        squares += luma * luma;
    }
    return HALVES_AT / (float)(HALVES_AT + 25 * squares - sum * sum);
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
    const float visibility = exact_sqrt(calm_at(a, source, x, y));
    const int stillness = 2.25F * (float)tolerance_of(a, frame) / visibility;
    uint32_t red_blue = own & 0xff00ff, green = own >> 8 & 0xff, life = 1;
    GIFPixel pixel = {};
    Rough now[5];

#pragma unroll
    for (int n = 0; n < 5; n++)
        now[n] = Rough(source[around[n]]);
    pixel.flags = is_opaque(own) ? 0 : GIF_TRANSPARENT;
#pragma unroll 1
    for (; is_opaque(own) && life <= GIF_LOOK_AHEAD && a.source[frame + life]; life++) {
        const uint32_t *later = a.source[frame + life], next = later[around[0]];
        int change = 0;

#pragma unroll
        for (int n = 0; n < 5; n++)
            change += Rough(later[around[n]]).distance(now[n]) << !n;
        if (life == 1 && !is_opaque(next))
            pixel.flags = GIF_VANISHES;
        if (change > stillness || !is_opaque(next))
            break;
        red_blue += next & 0xff00ff;
        green += next >> 8 & 0xff;
    }
    pixel.target = ((red_blue >> 16) + life / 2) / life << 16 | (green + life / 2) / life << 8 |
                   ((red_blue & 0xffff) + life / 2) / life;

    const float root = exact_sqrt(life), power = root * exact_sqrt(exact_sqrt(root)); // 5/8

    pixel.weight = greater(GIF_UNIT * visibility * power, 1.0F);
    Record(a, frame, x, y).store(pixel);
}

/// At least 1 for any difference.
DEVICE int staleness(const GIFPixel &pixel, uint32_t shadow)
{
    if (pixel.flags & GIF_TRANSPARENT || (shadow & SHOWN && !((pixel.target ^ shadow) & RGB_BITS)))
        return 0;
    if (!(shadow & SHOWN))
        return STALEST;

    const float distance = norm(colour_of(pixel.target) - colour_of(shadow));

    return clamp(distance * ((float)pixel.weight / GIF_UNIT), 1.0F, (float)STALEST);
}

/// What new paint would gain, beyond its cost.
DEVICE int gain(const GIFArgs &a, int stale) { return greater(stale - tolerance_of(a, a.frame) * 5 / 4, 0); }

/// The box holds the stale pixels of the tiles that gain enough, and all that vanish.
KERNEL(gif_find_box, GIFArgs, CUDA_THREADS)
{
    const int x = tile_x(), y = tile_y();
    GIFImage &image = a.images[a.frame];
    CUDABox box = {};
    int own = 0;

    if (!x && !y) {
        atomic_merge(&image.box, CUDABox(a.required));
        atomic_merge(&image.box, CUDABox(a.past->disposed));
        // The shadow knows nothing of the errors that an inexact frame left.
        if (image.is_exact && !a.past->was_exact)
            atomic_merge(&image.box, {~0U, ~0U, a.width - 1U, a.height - 1U, 1});
    }
    if (x < a.width && y < a.height) {
        const GIFPixel pixel = Record(a, a.frame, x, y).load();

        own = gain(a, staleness(pixel, a.shadow[y * a.pitch + x]));
        if (pixel.flags & GIF_VANISHES) {
            own = STALEST;
            store_live(&image.disposes, 1);
        }
    }
    const bool is_worth_it = warp_sum(own) > 20 * tolerance_of(a, a.frame);
    const uint32_t row = lanes_where(own && is_worth_it) >> lane_id() & ((1 << GIF_TILE_W) - 1);

    if (row && x % GIF_TILE_W == 0)
        add_bits(box, row, x, y);
    block_merge(&image.box, box);
}

/// Moves the shadow on, and tells the box's pixels what the canvas will be like.
KERNEL(gif_take_box, GIFArgs, CUDA_THREADS)
{
    const int x = tile_x(), y = tile_y();
    const GIFImage &image = a.images[a.frame];

    if (!x && !y) {
        a.past->disposed = image.disposes
                               ? CUDABox{image.box.not_x1, image.box.not_y1, ~image.box.not_x1, ~image.box.not_y1, 1}
                               : CUDABox{};
        a.past->was_exact = image.is_exact;
    }
    if (!Rectangle(image.box).holds(x, y))
        return;
    const Record record(a, a.frame, x, y);
    const uint32_t shadow = a.shadow[y * a.pitch + x], writes = shadow >> 24 & 127;
    GIFPixel pixel = record.load();
    const bool opaque = !(pixel.flags & GIF_TRANSPARENT), repaints = gain(a, staleness(pixel, shadow));

    a.shadow[y * a.pitch + x] = (opaque && !image.disposes ? SHOWN : 0) | ((writes + 1) & 127) << 24 |
                                ((repaints ? pixel.target : shadow) & RGB_BITS);
    pixel.target |= writes << 24;
    pixel.flags |= opaque && !(shadow & SHOWN) ? GIF_BARE : 0;
    pixel.need = repaints ? pixel.weight : opaque && image.is_exact;
    record.store(pixel);
}
