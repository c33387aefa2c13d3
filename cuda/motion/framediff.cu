/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Frame differences with their erosion, dilation, threshold and totals; masks
 * drawn as pictures; and the running average of a background.
 *
 * A threshold commutes with minima and maxima, so it is taken last, and one
 * tile serves both the grey difference and the mask.
 */

#include "core/tile.cuh"
#include "motion/framediff_args.h"
#include "regions/box.cuh"

/// One bit for each pixel of a vector that has a sample above the threshold.
template <class T> DEVICE uint32_t changed_pixels(const Vector &v, uint32_t threshold, int step)
{
    uint32_t tops[4], bits = 0;
#pragma unroll
    for (int i = 0; i < 4; i++)
        tops[i] = Lanes<T>::exceeds(v.w[i], threshold);
    if (!(tops[0] | tops[1] | tops[2] | tops[3]))
        return 0;
    if (step == 1) {
#pragma unroll
        for (int i = 0; i < 4; i++) // the product gathers bits 7, 15, 23 and 31 at the top
            bits |= tops[i] * 0x00204081 >> 28 << 4 * i;
    } else if (step == 2) {
#pragma unroll
        for (int i = 0; i < 4; i++)
            bits |= ((tops[i] & 0xffff ? 1 : 0) | (tops[i] >> 16 ? 2 : 0)) << 2 * i;
    } else {
#pragma unroll
        for (int i = 0; i < 4; i++)
            bits |= !!tops[i] << i;
    }
    return bits;
}

/// Repeats each of the low 16 bits.
DEVICE uint32_t double_bits(uint32_t v)
{
    v = (v | v << 8) & 0x00ff00ff;
    v = (v | v << 4) & 0x0f0f0f0f;
    v = (v | v << 2) & 0x33333333;
    return ((v | v << 1) & 0x55555555) * 3;
}

/// Sets the mask's pixels under the given ones of a plane; bit 0 is at x.
DEVICE void mark(const CUDAMask &mask, const FrameDiffJob &job, uint32_t bits, int x, int y)
{
    x <<= job.log2_w;
    bits = job.log2_w ? double_bits(bits) : bits;
    bits &= first_bits(mask.width - x);
    for (int row = y << job.log2_h; row < lesser((y + 1) << job.log2_h, mask.height); row++)
        atomic_or(&mask.bits[row * mask.words + x / 32], bits << x % 32);
}

template <class T> DEVICE void add_differences(Tile<T> &tile, const FrameDiffJob &job, uint64_t *total)
{
    const Vector valid = splat(job.valid) & tile.within;
    Vector reference[TILE_WARP_ROWS] = {};
    uint32_t sad = 0;

#pragma unroll
    for (int i = 0; i < TILE_WARP_ROWS; i++) {
        if (tile.in_plane(i))
            tile.row[i] = vector_at(job.frame, tile.x, tile.y + i);
        if (tile.in_plane(i) && job.reference.data)
            reference[i] = vector_at(job.reference, tile.x, tile.y + i);
    }
#pragma unroll
    for (int i = 0; i < TILE_WARP_ROWS; i++) {
        const Vector keep =
            job.watched.data && tile.in_plane(i) ? valid & vector_at(job.watched, tile.x, tile.y + i) : valid;
        uint32_t sum = 0;
#pragma unroll
        for (int j = 0; j < 4; j++) {
            const uint32_t d = Lanes<T>::difference(tile.row[i].w[j] & keep.w[j], reference[i].w[j] & keep.w[j]);
            sum = Lanes<T>::dot(d, 0x01010101, sum);
            tile.row[i].w[j] = d & job.compared;
        }
        sad += tile.owns(i) ? sum : 0;
    }

    struct Sums {
        uint32_t of[TILE_MAX_THREADS / 32];
    };
    SHARED(Sums, sums);
    sad = warp_sum(sad);
    if (!lane_id())
        sums.of[warp_id()] = sad;
    sync_block();
    if (!warp_id()) {
        sad = warp_sum(lane_id() < block_size() / 32 ? sums.of[lane_id()] : 0); // below 2^31 at any depth
        if (!lane_id() && sad && job.reference.data)
            atomic_add(total, (uint64_t)sad);
    }
}

template <class T> DEVICE void difference(const FrameDiffArgs &a)
{
    const FrameDiffJob &job = a.job[block_z()];
    Tile<T> tile(job.frame, job.compared ? a.erode + a.dilate : 0);
    CUDABox box = {};

    if (thread_id() < FRAMEDIFF_COMPARISONS && !(block_x() | block_y() | block_z()))
        a.clear[thread_id()] = {};
    if (!tile.exists)
        return;
    add_differences(tile, job, &a.totals->sad[block_z()]);
    if (!job.compared) {
#pragma unroll
        for (int i = 0; i < TILE_WARP_ROWS; i++)
            if (job.out.data && tile.owns(i))
                vector_at(job.out, tile.x, tile.y + i) = splat(job.fill);
        return;
    }

    if (a.erode)
        tile.erode(a.erode);
    if (a.dilate)
        tile.dilate(a.dilate);
    const int x = tile.x * (CUDA_VECTOR >> job.frame.step / 2);
#pragma unroll
    for (int i = 0; i < TILE_WARP_ROWS; i++) {
        if (!tile.owns(i))
            continue;
        Vector v = tile.row[i] & tile.within;
        if (job.watched.data)
            v = v & vector_at(job.watched, tile.x, tile.y + i);
        if (job.out.data)
            vector_at(job.out, tile.x, tile.y + i) = v ^ splat(job.fill);
        const uint32_t bits = changed_pixels<T>(v, a.threshold, job.frame.step);
        if (bits && a.mask.bits)
            mark(a.mask, job, bits, x, tile.y + i);
        if (bits)
            add_bits(box, bits, x, tile.y + i);
    }
    if (a.count)
        block_merge(&a.totals->changed, box);
}

KERNEL(framediff_8, FrameDiffArgs, TILE_MAX_THREADS) { difference<uint8_t>(a); }
KERNEL(framediff_16, FrameDiffArgs, TILE_MAX_THREADS) { difference<uint16_t>(a); }

template <class T> DEVICE void drift(const DriftArgs &a)
{
    const FrameDiffJob &job = a.sums.job[block_z()];
    Tile<T> tile(job.frame, 0);
    uint64_t before = 0;

    if (!tile.exists)
        return;
#pragma unroll
    for (const uint64_t sad : a.before->sad)
        before += sad >> a.shift;
#pragma unroll
    for (int i = 0; i < TILE_WARP_ROWS; i++)
        if (before > a.most_still && tile.owns(i))
            vector_at(job.reference, tile.x, tile.y + i) =
                vector_at(a.previous[block_z()], tile.x, tile.y + i) ^ splat(0);
    add_differences(tile, job, &a.sums.totals->sad[block_z()]);
}

KERNEL(sum_drift_8, DriftArgs, CUDA_THREADS) { drift<uint8_t>(a); }
KERNEL(sum_drift_16, DriftArgs, CUDA_THREADS) { drift<uint16_t>(a); }

KERNEL(measure_mask, MeasureArgs, CUDA_THREADS)
{
    const int i = global_id();
    CUDABox box = {};

    if (i < a.mask.words * a.mask.height && a.mask.bits[i])
        add_bits(box, a.mask.bits[i], i % a.mask.words * 32, i / a.mask.words);
    block_merge(a.changed, box);
}

KERNEL(paint_mask, PaintArgs, CUDA_THREADS)
{
    const PaintJob &job = a.job[block_z()];
    const int x = block_x() * 32 + lane_id(), y = block_y() * (CUDA_THREADS / 32) + warp_id();

    if (x >= vectors_in(job.out) || y >= job.out.height)
        return;
    const int log2_step = job.out.step / 2, left = (x * CUDA_VECTOR >> log2_step) << job.log2_w;
    const uint32_t bits = a.mask.bits[(y << job.log2_h) * a.mask.words + left / 32] >> left % 32;
    Vector out = job.source.data ? vector_at(job.source, x, y) : splat(job.off);

    if (bits) {
        Vector set = {}, on = splat(job.on);
#pragma unroll
        for (int i = 0; i < CUDA_VECTOR; i++)
            set_sample<uint8_t>(set, i, (bits >> (i >> log2_step << job.log2_w) & 1) * 0xff);
        if (job.source.data) {
#pragma unroll
            for (int i = 0; i < 4; i++)
                on.w[i] = a.bytes == 1 ? Lanes<uint8_t>::average(job.on, out.w[i])
                                       : Lanes<uint16_t>::average(job.on, out.w[i]);
        }
        out = blend(set & splat(job.painted), on, out);
    }
    vector_at(job.out, x, y) = out;
}

template <class T> DEVICE void follow(const BackgroundArgs &a, int x, int y)
{
    constexpr int SAMPLES = 4 / sizeof(T);
    const CUDAPlane &plane = a.frame.plane[block_z()];
    const int fraction = 32 - 8 * (int)sizeof(T) + a.frame.shift;
    const Words<1> in = pixel_at<Words<1>>(plane, x, y);
    auto &stored = ((Words<SAMPLES> *)a.average[block_z()])[(int64_t)y * vectors_in(plane) * 4 + x];
    Words<SAMPLES> average = a.rate >> 30 ? Words<SAMPLES>{} : stored;
    Words<1> out = {};

#pragma unroll
    for (int i = 0; i < SAMPLES; i++) {
        const int64_t gap = (int64_t)(sample_of<T>(in, i) >> a.frame.shift << fraction) - average.w[i];
        average.w[i] += (uint32_t)((gap * a.rate + (1 << 29)) >> 30);
        set_sample<T>(out, i, (average.w[i] + (1 << (fraction - 1))) >> fraction << a.frame.shift);
    }
    stored = average;
    pixel_at<Words<1>>(a.rounded.plane[block_z()], x, y) = out;
}

/// A thread takes one word of the frame, which is up to a vector of the average.
KERNEL(follow_background, BackgroundArgs, CUDA_THREADS)
{
    const CUDAPlane &plane = a.frame.plane[block_z()];

    if (global_id() >= vectors_in(plane) * 4 || block_y() >= plane.height)
        return;
    if (a.frame.bytes == 1)
        follow<uint8_t>(a, global_id(), block_y());
    else
        follow<uint16_t>(a, global_id(), block_y());
}
