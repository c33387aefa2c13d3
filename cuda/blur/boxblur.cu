/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Box blur whose cost hardly depends on the radius r.
 *
 * From one position to the next, sample x + r enters the window and sample
 * x - r - 1 leaves it. So the window at x is the one before the start (the "head")
 * plus a prefix sum of those differences, which threads scan together.
 * With mirrored edges a row's head holds samples 0 to r - 1 twice and sample r once.
 */

#include "blur/mirror.cuh"
#include "blur/window.cuh"

/// A warp's pass along one row, whose pixels interleave one or more channels.
template <class Window, class Pixel> struct RowPass {
    using Sum = typename Window::Sum;
    using Sample = typename Window::Sample;
    static constexpr int SAMPLES = CUDA_VECTOR / sizeof(Sample), PIXELS = CUDA_VECTOR / sizeof(Pixel);
    static constexpr int CHANNELS = SAMPLES / PIXELS;

    static DEVICE void sum_head(const BlurJob &job, int shift, const uint8_t *src, Sum (&head)[CHANNELS])
    {
        const Vector middle = Window::clean({{((const Pixel *)src)[job.radius]}}, shift);
        Sum twice[CHANNELS] = {};

        for (int v = lane_id(); v * PIXELS < job.radius; v += 32) {
            const Vector part = Window::clean(((const Vector *)src)[v], shift) &
                                first_bytes((job.radius - v * PIXELS) * (int)sizeof(Pixel));
#pragma unroll
            for (int i = 0; i < SAMPLES; i++)
                twice[i % CHANNELS] = Window::add(twice[i % CHANNELS], part, i, 1);
        }
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            head[c] = Window::add(warp_sum(twice[c] + twice[c]) + Window::empty(job, shift), middle, c, 1);
    }

    static DEVICE void run(const BlurJob &job, int shift, const uint8_t *src, uint8_t *dst)
    {
        const int width = job.src.width, vectors = vectors_in(job.src);
        Sum carry[CHANNELS];

        sum_head(job, shift, src, carry);
        for (int first = 0; first < vectors; first += 32) {
            const int v = first + lane_id(), x = v < vectors ? v * PIXELS : first * PIXELS;
            const MirroredVector<Pixel> ahead(src, x + job.radius, width), behind(src, x - job.radius - 1, width);
            prefetch(&((const Pixel *)src)[lesser(x + job.radius + 32 * PIXELS, width - 1)]);
            const Vector entering = Window::clean(ahead.get(), shift), leaving = Window::clean(behind.get(), shift);
            Sum change[SAMPLES], start[CHANNELS];
            Vector out = {};

#pragma unroll
            for (int i = 0; i < SAMPLES; i++) {
                const Sum before = i < CHANNELS ? Sum{} : change[greater(i - CHANNELS, 0)];
                change[i] = Window::add(Window::add(before, entering, i, 1), leaving, i, -1);
            }
#pragma unroll
            for (int c = 0; c < CHANNELS; c++) {
                const Sum own = change[SAMPLES - CHANNELS + c], end = carry[c] + warp_prefix(own);
                start[c] = end - own;
                carry[c] = shuffle(end, 31);
            }
#pragma unroll
            for (int i = 0; i < SAMPLES; i++)
                set_sample<Sample>(out, i, Window::mean(start[i % CHANNELS] + change[i], job, shift));
            if (v >= vectors)
                break;
            if (CHANNELS == 4 && ~job.blurred)
                out = blend(splat(job.blurred), out, ((const Vector *)src)[v]);
            ((Vector *)dst)[v] = out;
        }
    }
};

/// Whether FixedWindow cannot take a vector of floats, of which so many are in the row.
DEVICE bool needs_doubles(const BlurJob &job, const Vector &v, int count)
{
    bool any = false;

#pragma unroll
    for (int i = 0; i < 4; i++)
        any |= i < count && !FixedWindow::holds(v.w[i], job);
    return any;
}

/// Each row of floats chooses its window.
struct FixedIfPossible;
template <> struct RowPass<FixedIfPossible, uint32_t> {
    static DEVICE void run(const BlurJob &job, int, const uint8_t *src, uint8_t *dst)
    {
        bool is_unusual = false;

#pragma unroll 4
        for (int v = lane_id(); v < vectors_in(job.src); v += 32)
            is_unusual |= needs_doubles(job, ((const Vector *)src)[v], job.src.width - 4 * v);
        if (warp_any(is_unusual))
            RowPass<FloatWindow, uint32_t>::run(job, 0, src, dst);
        else
            RowPass<FixedWindow, uint32_t>::run(job, 0, src, dst);
    }
};

/// A warp blurs one row. Between passes the row stays in shared memory.
template <class Window, class Pixel> DEVICE void blur_row(const BlurJob &job, int shift)
{
    const int y = global_id() / 32, size = vectors_in(job.src) * CUDA_VECTOR;

    if (y >= job.src.height)
        return;
    const uint8_t *src = row_of(job.src, y);
#pragma unroll 1
    for (int pass = 0; pass < job.passes; pass++) {
        uint8_t *dst = pass == job.passes - 1 ? row_of(job.dst, y)
                                              : dynamic_shared() + (warp_id() + (pass & 1) * block_size() / 32) * size;
        RowPass<Window, Pixel>::run(job, shift, src, dst);
        src = dst;
        sync_warp();
    }
}

/**
 * A block blurs a stretch of a strip of columns. Each thread has one
 * vector's columns in a chunk of rows: it sums its chunk's changes, learns
 * from a scan the window that it starts with, and slides that down.
 *
 *              the block's head    H            all threads sum its rows together
 *     chunk 0  changes c0          starts at H
 *     chunk 1  changes c1                    H + c0
 *     chunk 2  changes c2                    H + c0 + c1
 *
 * Invariant: when slide() visits row y in its second run, window[] is the sum of the
 * mirrored rows y - r to y + r. In its first run it is that, less the chunk's start.
 */
template <class Window> DEVICE void blur_columns(const BlurJob &job, int shift)
{
    using Sum = typename Window::Sum;
    using Sample = typename Window::Sample;
    constexpr int SAMPLES = CUDA_VECTOR / sizeof(Sample), BATCH = sizeof(Sample) < 4 ? BLUR_BATCH : 1;
    struct Sums {
        Sum of[SAMPLES][CUDA_THREADS + BLUR_STRIP]; // padded so that the scan meets no bank twice
    };
    SHARED(Sums, sums);
    const int height = job.src.height, first = block_y() * BLUR_CHUNKS * job.share;

    if (block_x() * BLUR_STRIP >= vectors_in(job.src) || first >= height)
        return;
    const int x = block_x() * BLUR_STRIP + thread_id() % BLUR_STRIP, chunk = thread_id() / BLUR_STRIP;
    const bool inside = x < vectors_in(job.src);
    const int top = first + chunk * job.share, bottom = inside ? lesser(top + job.share, height) : 0;
    const bool scans = thread_id() < SAMPLES * BLUR_STRIP;
    Sum *const column = &sums.of[thread_id() / BLUR_STRIP % SAMPLES][thread_id() % BLUR_STRIP];
    Sum window[SAMPLES] = {}, running = Window::empty(job, shift);

    const auto load = [&](int y) { return Window::clean(vector_at(job.src, x, mirror(y, height)), shift); };
    const auto add = [&](const Vector &v, int sign) {
#pragma unroll
        for (int i = 0; i < SAMPLES; i++)
            window[i] = Window::add(window[i], v, i, sign);
    };
    // Moves the window down the chunk, with the loads of several rows in flight.
    const auto slide = [&](auto visit) {
        for (int y = top; y < bottom; y += BATCH) {
            Vector entering[BATCH], leaving[BATCH];
#pragma unroll
            for (int n = 0; n < BATCH; n++) {
                entering[n] = load(lesser(y + n, bottom - 1) + job.radius);
                leaving[n] = load(lesser(y + n, bottom - 1) - job.radius - 1);
            }
#pragma unroll
            for (int n = 0; n < BATCH; n++) {
                if (y + n < bottom) {
                    add(entering[n], 1);
                    add(leaving[n], -1);
                    visit(y + n);
                }
            }
        }
    };
    const auto publish = [&] {
#pragma unroll
        for (int i = 0; i < SAMPLES; i++) {
            sums.of[i][thread_id()] = window[i];
            window[i] = Sum{};
        }
        sync_block();
    };

    for (int y = first + chunk - job.radius - 1; inside && y < first + job.radius; y += BATCH * BLUR_CHUNKS) {
        Vector head[BATCH];
#pragma unroll
        for (int n = 0; n < BATCH; n++)
            head[n] = y + n * BLUR_CHUNKS < first + job.radius ? load(y + n * BLUR_CHUNKS) : Vector{};
#pragma unroll
        for (const Vector &v : head)
            add(v, 1);
    }
    publish();
    if (scans) {
#pragma unroll 8
        for (int c = 0; c < BLUR_CHUNKS; c++)
            running = running + column[c * BLUR_STRIP];
    }
    slide([](int) {});
    sync_block();
    publish();
    if (scans) {
#pragma unroll 8
        for (int c = 0; c < BLUR_CHUNKS; c++) {
            const Sum change = column[c * BLUR_STRIP];
            column[c * BLUR_STRIP] = running;
            running = running + change;
        }
    }
    sync_block();
#pragma unroll
    for (int i = 0; i < SAMPLES; i++)
        window[i] = sums.of[i][thread_id()];
    slide([&](int y) {
        Vector out = {};
#pragma unroll
        for (int i = 0; i < SAMPLES; i++)
            set_sample<Sample>(out, i, Window::mean(window[i], job, shift));
        if (sizeof(Sample) == 1 && ~job.blurred)
            out = blend(splat(job.blurred), out, vector_at(job.src, x, y));
        vector_at(job.dst, x, y) = out;
    });
}

KERNEL(blur_rows_8, BlurArgs, BLUR_ROW_WARPS * 32)
{
    const BlurJob &job = a.job[block_z()];
    if (job.src.step == 1)
        blur_row<IntegerWindow<uint8_t>, uint8_t>(job, 0);
    else
        blur_row<IntegerWindow<uint8_t>, uint16_t>(job, 0);
}

KERNEL(blur_rows_packed, BlurArgs, BLUR_ROW_WARPS * 32) { blur_row<IntegerWindow<uint8_t>, uint32_t>(a.job[0], 0); }

KERNEL(blur_rows_16, BlurArgs, BLUR_ROW_WARPS * 32)
{
    const BlurJob &job = a.job[block_z()];
    if (job.src.step == 2)
        blur_row<IntegerWindow<uint16_t>, uint16_t>(job, a.shift);
    else
        blur_row<IntegerWindow<uint16_t>, uint32_t>(job, a.shift);
}

KERNEL(blur_rows_float, BlurArgs, BLUR_ROW_WARPS * 32) { blur_row<FloatWindow, uint32_t>(a.job[block_z()], 0); }
KERNEL(blur_rows_fixed, BlurArgs, BLUR_ROW_WARPS * 32) { blur_row<FixedIfPossible, uint32_t>(a.job[block_z()], 0); }
KERNEL(blur_columns_8, BlurArgs, CUDA_THREADS) { blur_columns<IntegerWindow<uint8_t>>(a.job[block_z()], 0); }
KERNEL(blur_columns_16, BlurArgs, CUDA_THREADS) { blur_columns<IntegerWindow<uint16_t>>(a.job[block_z()], a.shift); }
KERNEL(blur_columns_float, BlurArgs, CUDA_THREADS) { blur_columns<FloatWindow>(a.job[block_z()], 0); }

/// Each block chooses its window.
KERNEL(blur_columns_fixed, BlurArgs, CUDA_THREADS)
{
    const BlurJob &job = a.job[block_z()];
    const int x = block_x() * BLUR_STRIP + thread_id() % BLUR_STRIP, rows = BLUR_CHUNKS * job.share,
              first = block_y() * rows;
    const int end = x < vectors_in(job.src) ? lesser(first + rows + job.radius, job.src.height) : 0;
    bool is_unusual = false;

#pragma unroll 4
    for (int y = greater(first - job.radius - 1, 0) + thread_id() / BLUR_STRIP; y < end; y += BLUR_CHUNKS)
        is_unusual |= needs_doubles(job, vector_at(job.src, x, y), job.src.width - 4 * x);
    if (block_any(is_unusual))
        blur_columns<FloatWindow>(job, 0);
    else
        blur_columns<FixedWindow>(job, 0);
}
