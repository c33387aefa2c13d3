/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A background that learns. Each cell has a mean and its own noise, as in Wren's Pfinder, and one
 * rival colour. Shadows are told by colour and texture, and ghosts by the edges of their outline.
 */

#include "core/vector.cuh"
#include "motion/model_args.h"
#include "regions/label.cuh"

/// A difference counts from here on, and from three standard deviations of the cell's noise.
constexpr float LUMA_STEPS = 14, CHROMA_STEPS = 6, SLOPE_STEPS = 30;

constexpr float FLARE = 8;                         ///< added to luma before a ratio is taken
constexpr float DARKEST = 0.4F, BRIGHTEST = 1.2F;  ///< ratios that light alone may explain
constexpr float MEAN_TIME = 4, NOISE_TIME = 8;     ///< of the running averages
constexpr float PATIENCE = 4, LONGEST_MEMORY = 15; ///< a rival must outlast the background so many times
constexpr float GHOST_TIME = 0.1F, UNREST_TIME = 2;

DEVICE int cell_x() { return block_x() * 32 + lane_id(); }
DEVICE int cell_y() { return block_y() * (CUDA_THREADS / 32) + warp_id(); }
DEVICE float square(float v) { return v * v; }

DEVICE int index_near(const ModelArgs &a, int x, int y)
{
    return clamp(y, 0, a.height - 1) * a.width + clamp(x, 0, a.width - 1);
}

DEVICE ModelColour in_light(const ModelColour &c, const ModelLight &light)
{
    return {clamp(mad(c.y, light.gain, light.offset), 0.0F, 240.0F), c.u * light.gain, c.v * light.gain, c.seen};
}

DEVICE ModelColour towards(const ModelColour &from, const ModelColour &to, float share)
{
    return {mad(to.y - from.y, share, from.y), mad(to.u - from.u, share, from.u), mad(to.v - from.v, share, from.v),
            from.seen};
}

DEVICE ModelNoise thresholds(const ModelArgs &a, const ModelNoise &noise)
{
    return {a.sensitivity * mad(noise.luma, 9, square(LUMA_STEPS)),
            a.sensitivity * mad(noise.chroma, 9, square(CHROMA_STEPS)),
            a.sensitivity * mad(noise.slope, 9, square(SLOPE_STEPS)), 0};
}

KERNEL(model_sample, SampleArgs, CUDA_THREADS)
{
    const int x = cell_x(), y = cell_y();
    float mean[3];

    if (x >= a.width || y >= a.height)
        return;
#pragma unroll
    for (int k = 0; k < 3; k++) {
        const CUDAPlane &p = a.component[k];
        const int log2_w = k ? a.log2_w : 0, log2_h = k ? a.log2_h : 0;
        const int left = x << a.log2_cell >> log2_w,
                  right = lesser(left + greater(1 << a.log2_cell >> log2_w, 1), p.width);
        const int top = y << a.log2_cell >> log2_h,
                  bottom = lesser(top + greater(1 << a.log2_cell >> log2_h, 1), p.height);
        int sum = 0;

        if (a.bytes == 1 && a.log2_cell == 2 && p.step == 1 << log2_w &&
            (right - left) * p.step == 4) { // a word a row, as at 1080p
            const int offset = (uintptr_t)p.data % 2;
#pragma unroll
            for (int v = 0; v < 4; v++)
                sum = dot_u8x4(*(const uint32_t *)&row_of(p, lesser(top + v, bottom - 1))[left * p.step - offset],
                               top + v >= bottom ? 0
                               : p.step == 1     ? 0x01010101
                                                 : 0x00010001 << 8 * offset,
                               sum);
        } else {
            for (int v = top; v < bottom; v++)
                for (int u = left; u < right; u++)
                    sum += a.bytes == 1 ? row_of(p, v)[u * p.step]
                                        : *(const uint16_t *)&row_of(p, v)[u * p.step] >> a.shift;
        }
        mean[k] = (float)sum / (float)((right - left) * (bottom - top));
    }

    const auto row = [&](int k) {
        return mad(a.matrix[k][0], mean[0], mad(a.matrix[k][1], mean[1], mad(a.matrix[k][2], mean[2], a.matrix[k][3])));
    };

    a.cells[y * a.width + x] = {greater(row(0), 0.0F), row(1), row(2), 0};
}

KERNEL(model_start, ModelArgs, CUDA_THREADS)
{
    const int i = index_near(a, cell_x(), cell_y());

    if (cell_x() >= a.width || cell_y() >= a.height)
        return;
    a.background[i] = a.candidate[i] = a.frame[i];
    a.background[i].seen = lesser(a.start, LONGEST_MEMORY);
    a.noise[i] = {};
}

/// If most of a lattice has got lighter, or darker, fits a line from the background to the frame, heeding outliers less
/// and less.
KERNEL(model_light, ModelArgs, CUDA_THREADS)
{
    constexpr int SIDE = 32;
    struct Lattice {
        float was[SIDE][SIDE], is[SIDE][SIDE];
    };
    SHARED(Lattice, l);
    ModelLight light = {1, 0};
    int lighter = 0, darker = 0;

#pragma unroll
    for (int first = 0; first < SIDE; first += CUDA_THREADS / 32) {
        const int row = first + warp_id();
        const int i = (2 * row + 1) * a.height / (2 * SIDE) * a.width + (2 * lane_id() + 1) * a.width / (2 * SIDE);

        l.was[row][lane_id()] = a.background[i].y;
        l.is[row][lane_id()] = a.frame[i].y;
    }
    sync_block();
    if (warp_id())
        return;
#pragma unroll
    for (int row = 0; row < SIDE; row++) {
        lighter += l.is[row][lane_id()] > l.was[row][lane_id()] + 3;
        darker += l.is[row][lane_id()] < l.was[row][lane_id()] - 3;
    }
    lighter = warp_sum(lighter);
    darker = warp_sum(darker);
#pragma unroll 1
    for (int reach = 64; reach >= 2 && greater(lighter, darker) > SIDE * SIDE * 3 / 5; reach /= 2) {
        float n = 0, x = 0, y = 0, xx = 0, xy = 0;

#pragma unroll 4
        for (int row = 0; row < SIDE; row++) {
            const float was = l.was[row][lane_id()], is = l.is[row][lane_id()];
            const float w = 1 / (1 + square((is - mad(was, light.gain, light.offset)) / reach));

            n += w;
            x += w * was;
            y += w * is;
            xx += w * was * was;
            xy += w * was * is;
        }
        n = warp_sum(n);
        x = warp_sum(x) / n;
        y = warp_sum(y) / n;
        // In a flat picture, the gain is the ratio of the means.
        light.gain = clamp((warp_sum(xy) / n - x * y + 9 * (y + FLARE) / (x + FLARE)) / (warp_sum(xx) / n - x * x + 9),
                           0.25F, 4.0F);
        light.offset = y - light.gain * x;
    }
    if (!lane_id())
        *a.light = light;
}

KERNEL(model_classify, ModelArgs, CUDA_THREADS)
{
    const int x = cell_x(), y = cell_y(), i = index_near(a, x, y);

    if (y >= a.height)
        return;

    const ModelLight light = *a.light;
    const ModelColour is = a.frame[i], was = in_light(a.background[i], light);
    const ModelNoise limit = thresholds(a, a.noise[i]);
    const float ratio = (is.y + FLARE) / (was.y + FLARE), shade = lesser(ratio, 1.0F),
                contrast = lesser(ratio, 1.5F) * light.gain;
    const auto slope = [&](int from, int to) {
        return square(a.frame[to].y - a.frame[from].y - contrast * (a.background[to].y - a.background[from].y));
    };
    const ModelNoise d = {square(is.y - was.y), square(is.u - was.u * shade) + square(is.v - was.v * shade),
                          slope(index_near(a, x - 1, y), index_near(a, x + 1, y)) +
                              slope(index_near(a, x, y - 1), index_near(a, x, y + 1)),
                          0};
    const float by_surface = d.chroma / limit.chroma + d.slope / limit.slope, by_all = by_surface + d.luma / limit.luma;
    const bool may_be_light = a.hides_shadows && ratio > DARKEST && ratio < BRIGHTEST;
    const uint32_t changed = lanes_where(x < a.width && by_all > 1),
                   object = lanes_where(x < a.width && (may_be_light ? by_surface : by_all) > 1);

    if (x < a.width) // what stands out is learnt as noise only by degrees
        a.deviation[i] = {lesser(d.luma, 4 * limit.luma), lesser(d.chroma, 4 * limit.chroma),
                          lesser(d.slope, 4 * limit.slope), 0};
    if (lane_id() < LABELS_PER_WORD)
        a.ghostliness[(y * a.changed.words + block_x()) * LABELS_PER_WORD + lane_id()] = 0;
    if (!lane_id()) {
        a.changed.bits[y * a.changed.words + block_x()] = changed;
        a.object.bits[y * a.changed.words + block_x()] = object;
    }
}

DEVICE float contrast_of(const ModelColour &p, const ModelColour &q)
{
    return magnitude(p.y - q.y) + magnitude(p.u - q.u) + magnitude(p.v - q.v);
}

/// A thing has its outline in the frame. The place that a thing has left has it in the background.
KERNEL(model_find_ghosts, ModelArgs, CUDA_THREADS)
{
    const CUDAMask &mask = a.covered.mask;
    const int x = cell_x(), y = cell_y();
    int vote = 0;

    if (x >= a.width || y >= a.height || !is_set(mask, x, y))
        return;
#pragma unroll
    for (int side = 0; side < 4; side++) {
        const int dx = side < 2 ? 2 * side - 1 : 0, dy = side < 2 ? 0 : 2 * side - 5;
        const int outside = index_near(a, x + 2 * dx, y + 2 * dy), inside = index_near(a, x - 3 * dx, y - 3 * dy);

        if (!is_set(mask, clamp(x + dx, 0, a.width - 1), clamp(y + dy, 0, a.height - 1)))
            vote += (int)(contrast_of(a.background[outside], a.background[inside]) -
                          1.4F * contrast_of(a.frame[outside], a.frame[inside]));
    }
    if (vote)
        atomic_add(&a.ghostliness[region_at(mask, a.covered.parent, x, y)], vote);
}

KERNEL(model_learn, ModelArgs, CUDA_THREADS)
{
    const int x = cell_x(), y = cell_y(), i = index_near(a, x, y);

    if (x >= a.width || y >= a.height)
        return;

    const ModelColour is = a.frame[i];
    const float elapsed = a.elapsed;
    ModelColour background = in_light(a.background[i], *a.light), rival = in_light(a.candidate[i], *a.light);
    ModelNoise noise = a.noise[i];

    const ModelNoise limit = thresholds(a, noise);
    const bool is_covered = is_set(a.covered.mask, x, y);
    const bool stays =
        square(is.y - rival.y) / limit.luma + (square(is.u - rival.u) + square(is.v - rival.v)) / limit.chroma < 1;

    // Water and leaves that move from the start look covered, but by nothing that stays.
    noise.unrest = clamp(mad(elapsed, is_covered && !stays ? 1 : -2, noise.unrest), 0.0F, 2 * UNREST_TIME);
    if (!is_covered || noise.unrest > UNREST_TIME) {
        const ModelNoise d = a.deviation[i];
        const float share = elapsed / (lesser(lesser(background.seen, a.age) + 1, NOISE_TIME) + elapsed);

        noise = {mad(d.luma - noise.luma, share, noise.luma), mad(d.chroma - noise.chroma, share, noise.chroma),
                 mad(d.slope - noise.slope, share, noise.slope), noise.unrest};
    }
    if (!is_covered) {
        background = towards(background, is, elapsed / (lesser(background.seen, MEAN_TIME) + elapsed));
        background.seen = lesser(background.seen + elapsed, LONGEST_MEMORY);
        rival.seen = greater(rival.seen - elapsed / 4, 0.0F);
    } else {
        const bool is_ghost = a.ghostliness[region_at(a.covered.mask, a.covered.parent, x, y)] > 0;

        rival.seen += stays ? elapsed : -4 * elapsed;
        if (rival.seen <= 0)
            rival = {is.y, is.u, is.v, elapsed};
        else if (stays)
            rival = towards(rival, is, elapsed / greater(lesser(rival.seen, MEAN_TIME), elapsed));
        if (stays && rival.seen > GHOST_TIME + (is_ghost ? 0 : PATIENCE * background.seen)) {
            const ModelColour old = background;

            background = {rival.y, rival.u, rival.v, lesser(rival.seen, LONGEST_MEMORY)};
            rival = {old.y, old.u, old.v, lesser(old.seen, rival.seen)};
        }
    }
    a.background[i] = background;
    a.candidate[i] = rival;
    a.noise[i] = noise;
}
