/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * How the background model's kernels find and compare cells.
 */

#ifndef AVFILTER_CUDA_MOTION_CELLS_CUH
#define AVFILTER_CUDA_MOTION_CELLS_CUH

#include "motion/model_args.h"
#include "regions/label.cuh"

DEVICE int cell_x() { return block_x() * 32 + lane_id(); }
DEVICE int cell_y() { return block_y() * (CUDA_THREADS / 32) + warp_id(); }
DEVICE float square(float v) { return v * v; }
DEVICE float with_flare(float luma) { return greater(luma, 0.0F) + FLARE; }

DEVICE int canvas_width(const ModelArgs &a) { return a.width + 2 * a.margin; }
DEVICE int canvas_cells(const ModelArgs &a) { return canvas_width(a) * (a.height + 2 * a.margin); }

/// The place of a cell in the frame, or of the nearest one.
DEVICE int in_frame(const ModelArgs &a, int x, int y)
{
    return clamp(y, 0, a.height - 1) * a.width + clamp(x, 0, a.width - 1);
}

/// The part of the canvas that the frame shows.
struct View {
    int origin, pitch, right, bottom;

    DEVICE View(const ModelArgs &a, int x, int y)
        : origin(y * canvas_width(a) + x), pitch(canvas_width(a)), right(a.width - 1), bottom(a.height - 1)
    {
    }

    DEVICE explicit View(const ModelArgs &a) : View(a, a.scene->shift[0], a.scene->shift[1]) {}
    DEVICE int operator()(int x, int y) const { return origin + clamp(y, 0, bottom) * pitch + clamp(x, 0, right); }
};

struct Light {
    float gain, offset, chroma_gain;

    DEVICE ModelColour operator()(const ModelColour &c) const
    {
        return {clamp(c.y * gain + offset, -16.0F, 240.0F), c.u * chroma_gain, c.v * chroma_gain, c.seen};
    }
};

DEVICE Light light_of(const ModelScene &s) { return {s.gain, s.offset, s.chroma_gain}; }

struct Slope {
    float x, y;

    DEVICE float squared() const { return x * x + y * y; }
    DEVICE float length() const { return magnitude(x) + magnitude(y); }

    DEVICE uint32_t bytes() const
    {
        return (clamp((int)x, -SHAKE_SLOPE, SHAKE_SLOPE) + 32) | (clamp((int)y, -SHAKE_SLOPE, SHAKE_SLOPE) + 32) << 8;
    }
};

DEVICE Slope frame_slope(const ModelArgs &a, int x, int y)
{
    return {a.frame[in_frame(a, x + 1, y)].y - a.frame[in_frame(a, x - 1, y)].y,
            a.frame[in_frame(a, x, y + 1)].y - a.frame[in_frame(a, x, y - 1)].y};
}

/// The gradients of both pictures at a cell, or none where a neighbour is not known.
struct Slopes {
    Slope is, was;

    DEVICE Slopes() : is{}, was{} {}

    DEVICE Slopes(const ModelArgs &a, const View &view, int x, int y) : Slopes()
    {
        const ModelColour left = a.background[view(x - 1, y)], right = a.background[view(x + 1, y)];
        const ModelColour above = a.background[view(x, y - 1)], below = a.background[view(x, y + 1)];
        const Slope now = frame_slope(a, x, y);

        if (lesser(lesser(left.seen, right.seen), lesser(above.seen, below.seen)) >= 0) {
            is = now;
            was = {right.y - left.y, below.y - above.y};
        }
    }

    /// Contrast may follow the light.
    DEVICE float mismatch(float ratio, float gain) const
    {
        const float contrast = lesser(ratio, MOST_RATIO) * gain;
        return Slope{is.x - contrast * was.x, is.y - contrast * was.y}.squared();
    }
};

DEVICE uint32_t colour_bytes(float y, float u, float v)
{
    return clamp_byte((int)(y + 16.5F)) | clamp_byte((int)(u + 128.5F)) << 8 | clamp_byte((int)(v + 128.5F)) << 16;
}

DEVICE CUDAMask mask_of(const ModelArgs &a, int which)
{
    const CUDAMask &like = a.covered.mask;
    return {a.masks + which * like.words * like.height, like.words, like.width, like.height};
}

/// For the cell, or the nearest one.
DEVICE bool is_in(const ModelArgs &a, int which, int x, int y)
{
    return is_set(mask_of(a, which), clamp(x, 0, a.width - 1), clamp(y, 0, a.height - 1));
}

/// A warp writes its word of a mask.
DEVICE void write_word(const ModelArgs &a, int which, int x, int y, bool is_set)
{
    const uint32_t bits = lanes_where(x < a.width && is_set);

    if (!lane_id())
        mask_of(a, which).bits[y * a.covered.mask.words + x / 32] = bits;
}

/// A warp counts its cells.
DEVICE void count_cells(int *count, bool counts)
{
    const uint32_t bits = lanes_where(counts);

    if (!lane_id() && bits)
        atomic_add(count, (int)count_bits(bits));
}

#endif /* AVFILTER_CUDA_MOTION_CELLS_CUH */
