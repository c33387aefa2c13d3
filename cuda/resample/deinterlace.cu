/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Keeps a frame's earlier field, and makes the other's rows for that same moment.
 *
 * That moment lies midway between the later field of the frame before, and this frame's own. So a row is their mean,
 * give or take as much as the picture has changed there; and within that, it follows the rows around it. A still area
 * comes out exactly as it was.
 */

#include "core/vector.cuh"
#include "resample/deinterlace_args.h"

/// Rows -3, -1, 0, 1 and 3 of this frame, and -1, 0 and 1 of the one before.
DEVICE float interpolate(const float (&is)[5], const float (&was)[3], bool has_before)
{
    const float between = (9 * (is[1] + is[3]) - (is[0] + is[4])) / 16, mean = (is[2] + was[1]) / 2;
    const float change =
        greater(magnitude(is[2] - was[1]), (magnitude(is[1] - was[0]) + magnitude(is[3] - was[2])) / 2);

    return has_before ? clamp(between, mean - change, mean + change)
                      : clamp(is[2], lesser(is[1], is[3]), greater(is[1], is[3]));
}

template <class T> DEVICE Vector interpolate(const DeinterlaceArgs &a, const Vector (&rows)[8])
{
    const int shift = sizeof(T) == 2 ? a.shift : 0;
    Vector out = {};

#pragma unroll
    for (int i = 0; i < (int)(CUDA_VECTOR / sizeof(T)); i++) {
        const auto at = [&](int row) {
            return sizeof(T) == 4 ? bit_cast<float>(sample_of<T>(rows[row], i))
                                  : (float)(sample_of<T>(rows[row], i) >> shift);
        };
        const float v = interpolate({at(0), at(1), at(2), at(3), at(4)}, {at(5), at(6), at(7)}, a.has_before);

        set_sample<T>(out, i,
                      sizeof(T) == 4 ? bit_cast<uint32_t>(v) : round_scaled(clamp(v, 0.0F, (float)a.most), 1) << shift);
    }
    return out;
}

KERNEL(deinterlace, DeinterlaceArgs, CUDA_THREADS)
{
    const CUDAPlane &src = a.src[block_z()], &before = a.before[block_z()];
    const int x = block_x() * 32 + lane_id(), y = block_y() * CUDA_RUN_ROWS + warp_id();

    if (x >= vectors_in(src) || y >= src.height)
        return;

    Vector v = vector_at(a.copy[block_z()], x, y) = vector_at(src, x, y);

    if (y % 2 != a.kept_field && src.height > 1) {
        const auto row = [&](const CUDAPlane &p, int dy) { // of the kept field
            return vector_at(p, x, clamp(y + dy, a.kept_field, p.height - 1 - ((p.height - 1 - a.kept_field) & 1)));
        };
        const Vector rows[8] = {
            row(src, -3),  row(src, -1), v, row(src, 1), row(src, 3), row(before, -1), vector_at(before, x, y),
            row(before, 1)};

        v = a.bytes == 1   ? interpolate<uint8_t>(a, rows)
            : a.bytes == 2 ? interpolate<uint16_t>(a, rows)
                           : interpolate<uint32_t>(a, rows);
    }
    vector_at(a.dst[block_z()], x, y) = v;
}
