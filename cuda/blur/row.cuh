/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A box blur along a row.
 */

#ifndef AVFILTER_CUDA_BLUR_ROW_CUH
#define AVFILTER_CUDA_BLUR_ROW_CUH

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

    /// The pixels that enter and leave the windows of the vector at x. Making this starts their loads.
    struct Ends {
        MirroredVector<Pixel> ahead, behind;

        DEVICE Ends(const BlurJob &job, const uint8_t *src, int x)
            : ahead(src, x + job.radius, job.src.width), behind(src, x - job.radius - 1, job.src.width)
        {
        }
    };

    /// A blurred vector, where a group of lanes has consecutive ones. carry is the window before the group's, and then
    /// after it.
    template <int LANES>
    static DEVICE Vector blur_vector(const BlurJob &job, int shift, const Ends &ends, Sum (&carry)[CHANNELS])
    {
        const Vector entering = Window::clean(ends.ahead.get(), shift),
                     leaving = Window::clean(ends.behind.get(), shift);
        Sum change[SAMPLES], start[CHANNELS];
        Vector out = {};

#pragma unroll
        for (int i = 0; i < SAMPLES; i++) {
            const Sum before = i < CHANNELS ? Sum{} : change[greater(i - CHANNELS, 0)];
            change[i] = Window::add(Window::add(before, entering, i, 1), leaving, i, -1);
        }
#pragma unroll
        for (int c = 0; c < CHANNELS; c++) {
            const Sum own = change[SAMPLES - CHANNELS + c], end = carry[c] + warp_prefix<LANES>(own);
            start[c] = end - own;
            carry[c] = shuffle(end, lane_id() | (LANES - 1));
        }
#pragma unroll
        for (int i = 0; i < SAMPLES; i++)
            set_sample<Sample>(out, i, Window::mean(start[i % CHANNELS] + change[i], job, shift));
        return out;
    }

    static DEVICE void run(const BlurJob &job, int shift, const uint8_t *src, uint8_t *dst)
    {
        const int width = job.src.width, vectors = vectors_in(job.src);
        Sum carry[CHANNELS];

        sum_head(job, shift, src, carry);
        for (int first = 0; first < vectors; first += 32) {
            const int v = first + lane_id(), x = v < vectors ? v * PIXELS : first * PIXELS;
            const Ends ends(job, src, x);
            prefetch(&((const Pixel *)src)[lesser(x + job.radius + 32 * PIXELS, width - 1)]);
            Vector out = blur_vector<32>(job, shift, ends, carry);

            if (v >= vectors)
                break;
            if (CHANNELS == 4 && ~job.blurred)
                out = blend(splat(job.blurred), out, ((const Vector *)src)[v]);
            ((Vector *)dst)[v] = out;
        }
    }
};

#endif /* AVFILTER_CUDA_BLUR_ROW_CUH */
