/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Running sums of a blur's window, for each type of sample.
 */

#ifndef AVFILTER_CUDA_BLUR_WINDOW_CUH
#define AVFILTER_CUDA_BLUR_WINDOW_CUH

#include "blur/boxblur_args.h"
#include "core/vector.cuh"

template <class T> struct IntegerWindow {
    using Sample = T;
    using Sum = uint32_t;

    /// sum + sign * sample i: a dot product picks, widens and adds it in one instruction.
    static DEVICE Sum add(Sum sum, const Vector &v, int i, int sign)
    {
        constexpr int PER_WORD = 4 / sizeof(T);
        return Lanes<T>::dot(v.w[i / PER_WORD], (sign & 0xffU) << i % PER_WORD * 8, sum);
    }

    static DEVICE Vector clean(const Vector &v, int shift)
    {
        return sizeof(T) == 1 ? v : v & splat((T)(~0U << shift) * 0x10001U);
    }

    /// An empty window. At 16 bits it holds half the divisor, so that the mean is rounded.
    static DEVICE Sum empty(const BlurJob &job, int shift) { return sizeof(T) == 1 ? 0 : job.radius << shift; }

    /**
     * An 8-bit sum is below 2^23, so its bits are a subnormal float, and one
     * multiplication rounds to a whole mean. That is exact: the product is off by
     * less than 2^-16, and an odd window keeps the mean over 2^-15 from any tie.
     */
    static DEVICE uint32_t mean(Sum sum, const BlurJob &job, int shift)
    {
        static_assert(CUDA_MAX_SIDE <= 1 << 14, "the window is too wide for this rounding");
        if (sizeof(T) == 1)
            return bit_cast<uint32_t>(bit_cast<float>(sum) * job.inverse);
        return multiply_high(sum, job.reciprocal) >> job.reciprocal_shift & ~0U << shift;
    }
};

/**
 * Floats of a picture's usual sizes, as multiples of 2^-40. Most cards have one unit of double precision for
 * every 32 or 64 of single. This takes only samples that FloatWindow sums exactly too, and gives the same bits.
 */
struct FixedWindow {
    using Sample = uint32_t;
    using Sum = int64_t;

    static constexpr int FRACTION = 40;
    static constexpr uint32_t LEAST = 127 + 23 - FRACTION, OCTAVES = 25; ///< the exponents from 2^-17 to below 2^8

    /// Twice a window's sum must fit in a double's 53 bits.
    static DEVICE bool holds(uint32_t bits, const BlurJob &job)
    {
        return (bits << 1) - (LEAST << 24) < lesser(OCTAVES, 53 - 23 - 2 - job.reciprocal_shift) << 24 || !(bits << 1);
    }

    static DEVICE Sum add(Sum sum, const Vector &v, int i, int sign)
    {
        const uint32_t bits = v.w[i], below_top = LEAST + OCTAVES - 1 - (bits << 1 >> 24);
        const int scale = funnel_right(1 << (OCTAVES - 1), 0, below_top); // 0 for a zero

        return multiply_wide((bits & 0x7fffff) | 0x800000, ((int)bits < 0) != (sign < 0) ? -scale : scale, sum);
    }

    static DEVICE Vector clean(const Vector &v, int) { return v; }
    static DEVICE Sum empty(const BlurJob &, int) { return 0; }

    /// The product with the reciprocal is rounded twice, as a double and then as a float.
    static DEVICE uint32_t mean(Sum sum, const BlurJob &job, int)
    {
        const uint64_t size = sum < 0 ? -sum : sum;
        const int top = highest_bit_64(size | 1);
        const uint64_t product = multiply_high_64(size << (63 - top), job.long_reciprocal), carry = product >> 63;
        const uint64_t rounded = (product >> carry) + (1 << 9); // its top bit is 62, so a double ends with bit 10
        const float mantissa = (uint32_t)(rounded >> 32) | ((uint32_t)rounded >= 1 << 10);
        const int exponent = top + (int)carry - 31 - FRACTION - (int)job.reciprocal_shift;

        return bit_cast<uint32_t>(mantissa * bit_cast<float>((127 + exponent) << 23 | (sum < 0) << 31));
    }
};

/**
 * Any other floats. What leaves a window must leave no trace. So NaN and infinities are counted,
 * not added; and large samples, whose rounding would swamp ordinary ones, have
 * a sum of their own that is used only while the window holds one.
 */
struct FloatWindow {
    using Sample = uint32_t;

    enum { LARGE = 0, POSITIVE_INFINITY = 16, NEGATIVE_INFINITY = 32, NOT_A_NUMBER = 48 };

    struct Sum {
        double ordinary, large;
        uint64_t counts; ///< 16 bits for each of the kinds above

        DEVICE Sum operator+(const Sum &b) const { return {ordinary + b.ordinary, large + b.large, counts + b.counts}; }
        DEVICE Sum operator-(const Sum &b) const { return {ordinary - b.ordinary, large - b.large, counts - b.counts}; }
    };

    static DEVICE Sum add(Sum sum, const Vector &v, int i, int sign)
    {
        const uint32_t bits = v.w[i], size = bits & 0x7fffffff;
        const double value = bit_cast<float>(sign < 0 ? bits ^ 0x80000000 : bits);

        if (size < bit_cast<uint32_t>(65536.0F)) {
            sum.ordinary += value;
        } else if (size < 0x7f800000) {
            sum.large += value;
            sum.counts += sign;
        } else {
            const int kind = size > 0x7f800000 ? NOT_A_NUMBER : bits >> 31 ? NEGATIVE_INFINITY : POSITIVE_INFINITY;
            sum.counts += (uint64_t)sign << kind;
        }
        return sum;
    }

    static DEVICE Vector clean(const Vector &v, int) { return v; }
    static DEVICE Sum empty(const BlurJob &, int) { return {}; }

    static DEVICE uint32_t mean(const Sum &sum, const BlurJob &job, int)
    {
        const bool up = (uint16_t)(sum.counts >> POSITIVE_INFINITY), down = (uint16_t)(sum.counts >> NEGATIVE_INFINITY);

        if (sum.counts >> NOT_A_NUMBER || (up && down))
            return 0x7fc00000;
        if (up || down)
            return up ? 0x7f800000 : 0xff800000;
        const double total = sum.counts ? sum.ordinary + sum.large : sum.ordinary;
        return bit_cast<uint32_t>((float)(total * (1.0 / (2 * job.radius + 1))));
    }
};

#endif /* AVFILTER_CUDA_BLUR_WINDOW_CUH */
