/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The first pass of scaling, along the stored columns. A warp makes a stretch
 * of one row, so its taps are the same in every lane.
 */

#include "resample/sampling.cuh"

/// Calls add(row, weight) for each tap of output row y, a group at a time.
template <class Add> DEVICE void for_taps(const Taps &taps, int y, int height, Add add)
{
    const int first = taps.first[y];

    for_groups(taps, [&](int group) {
        const Float4 w = weights_of(taps, group, y);
#pragma unroll
        for (int n = 0; n < TAP_GROUP; n++)
            add(lesser(first + group * TAP_GROUP + n, height - 1), w.f[n]);
    });
}

/**
 * A thread takes four samples of a plane, which may belong to different components.
 * An integer is read as a subnormal float, 2^-149 times its value, which saves a slow conversion.
 */
template <class T> DEVICE void scale_plane(const ConvertSource &a)
{
    const CUDAPlane &plane = a.image.plane[block_z()];
    const int x = (block_x() * 32 + lane_id()) * 4, y = run_y(), channels = plane.step / sizeof(T);
    int first = 0;

    // The plane's first component has the taps of all in it.
    while (first < 3 && (uintptr_t)(a.component[first].stored.data - plane.data) >= (uintptr_t)plane.step)
        first++;
    const Taps &taps = a.component[first].vertical;
    if (x >= plane.width * channels || y >= taps.count)
        return;

    Float4 sum = {};
    float total = 0;
    for_taps(taps, y, plane.height, [&](int row, float weight) {
        const auto samples = *(const Words<sizeof(T)> *)&pixel_at<T>(plane, x, row);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const uint32_t bits = sample_of<T>(samples, i);
            sum.f[i] = sizeof(T) == 4 ? mad(finite(bits), weight, sum.f[i])
                                      : mad(bit_cast<float>(bits >> (sizeof(T) == 2 ? a.image.shift : 0)),
                                            weight * 0x1p126F, sum.f[i]);
        }
        total += weight;
    });
#pragma unroll 1
    for (int k = 0; k < 4; k++) {
        const Component &c = a.component[k];
        const uintptr_t channel = (uintptr_t)(c.stored.data - plane.data) / sizeof(T);
        if (channel >= (uintptr_t)channels)
            continue;
        const auto value = [&](float s) { return mad(s, c.scale * (sizeof(T) == 4 ? 1 : 0x1p23F), total * c.offset); };
        const float first_of_two = channel & 1 ? sum.f[1] : sum.f[0], second_of_two = channel & 1 ? sum.f[3] : sum.f[2];

        if (channels == 1)
            pixel_at<Float4>(c.columns, x / 4,
                             y) = {{value(sum.f[0]), value(sum.f[1]), value(sum.f[2]), value(sum.f[3])}};
        else if (channels == 2)
            pixel_at<Words<2>>(c.columns, x / 4, y) = {
                {bit_cast<uint32_t>(value(first_of_two)), bit_cast<uint32_t>(value(second_of_two))}};
        else
            pixel_at<float>(c.columns, x / 4, y) = value(channel & 2 ? second_of_two : first_of_two);
    }
}

KERNEL(scale_columns_8, ConvertSource, CUDA_THREADS) { scale_plane<uint8_t>(a); }
KERNEL(scale_columns_16, ConvertSource, CUDA_THREADS) { scale_plane<uint16_t>(a); }
KERNEL(scale_columns_float, ConvertSource, CUDA_THREADS) { scale_plane<uint32_t>(a); }

/// Colours count by their alpha, so this takes whole pixels.
KERNEL(scale_columns_weighted, ConvertSource, CUDA_THREADS)
{
    const Taps &taps = a.component[0].vertical;
    const int x = run_x(), y = run_y(), height = a.image.plane[0].height;
    Colours<> sum = {};

    if (x >= a.image.plane[0].width || y >= taps.count)
        return;
#pragma unroll 1
    for (int n = 0; n < taps.groups * TAP_GROUP; n++) {
        const Run run = load_run<true>(a.image, x, lesser(taps.first[y] + n, height - 1));
        const float tap = taps.weights[(n / TAP_GROUP * TAPS_SLOTS(taps.count) + TAPS_SLOT(taps.count, y)) * TAP_GROUP +
                                       n % TAP_GROUP];
        Float3 rgb[CUDA_RUN];

        to_float_rgb(a.image, a.to_rgb, run, rgb);
#pragma unroll
        for (int i = 0; i < CUDA_RUN; i++) {
            const float weight = tap * (saturate(real_alpha(a.image, run, i)) + LEAST_WEIGHT);
#pragma unroll
            for (int k = 0; k < 4; k++)
                sum.c[k][i] = mad(k < 3 ? rgb[i].c[k] : 1, weight, sum.c[k][i]);
        }
    }
#pragma unroll
    for (int n = 0; n < 4 * CUDA_RUN; n++)
        pixel_at<float>(a.component[n / CUDA_RUN].columns, x + n % CUDA_RUN, y) = sum.c[n / CUDA_RUN][n % CUDA_RUN];
}
