/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Conversions in which the components do not mix: other layouts, depths and
 * ranges, rotation, and the second pass of scaling. A thread writes four samples of a plane.
 */

#include "resample/sampling.cuh"

/// @param values gives the four, from the components and the columns that it is told
template <class Values> DEVICE void write_plane(const PlaneArgs &a, Values values)
{
    const CUDAPlane &plane = a.dst.plane[block_z()];
    const PlaneJob &job = a.job[block_z()];
    const int x = (block_x() * 32 + lane_id()) * 4, y = run_y(), log2_channels = plane.step / a.dst.bytes / 2;
    int columns[4], codes[4];

    if (x >> log2_channels >= plane.width || y >= plane.height)
        return;
#pragma unroll
    for (int i = 0; i < 4; i++)
        columns[i] = (x + i) >> log2_channels;
    const Float4 v = values(job.component, columns, y);
    if (a.dst.bytes == 4) {
        *(Float4 *)&pixel_at<float>(plane, x, y) = v;
        return;
    }
    const Rounder<4> round(a.dst, a.noise, x, y);
#pragma unroll
    for (int i = 0; i < 4; i++)
        codes[i] = round(mad(v.f[i], job.scale[i], job.offset[i]), i);
    store_integers(a.dst, block_z(), x, y, codes);
}

KERNEL(convert_planes, PlaneArgs, CUDA_THREADS)
{
    write_plane(a, [&](const int(&component)[4], const int(&columns)[4], int y) {
        Float4 v;
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const Component &c = a.src.component[component[i]];
            const Place at = stored_place(c.stored, a.src.orientation, columns[i], y);
            v.f[i] = c.stored.data ? value_at(a.src.image, c, at.u, at.v) : 1;
        }
        return v;
    });
}

KERNEL(scale_rows_to_planes, PlaneArgs, CUDA_THREADS)
{
    write_plane(a, [&](const int(&component)[4], const int(&columns)[4], int y) {
        RowFilter filter[4];
        Float4 v;
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const Component &c = a.src.component[component[i]];
            v.f[i] = c.stored.data ? 0 : 1;
            if (c.stored.data)
                filter[i] = RowFilter(c, a.src.orientation, columns[i], y);
        }
        for (int group = 0; group < a.src.component[component[0]].horizontal.groups; group++) {
#pragma unroll
            for (int i = 0; i < 4; i++)
                if (a.src.component[component[i]].stored.data)
                    v.f[i] = filter[i].add(v.f[i], a.src.component[component[i]], group);
        }
        return v;
    });
}
