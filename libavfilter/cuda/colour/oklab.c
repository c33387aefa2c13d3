/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * OkLab in 16-bit integers, with paletteuse's values. Its cube root is not always the
 * nearest integer, so the same approximation is used here. A test compares the two over all colours.
 */

#include <math.h>

#include "libavutil/common.h"

#include "colour/oklab.h"

/// A cubic first guess and two steps of Halley's method, in units of 1/OKLAB_ONE.
static int cube_root(int64_t x)
{
    const int64_t one = OKLAB_ONE;
    int64_t root      = 14379 + x * (132114 + x * (x - 144107) / one) / one;

    if (x <= 0 || x >= one)
        return av_clip64(x, 0, one);
    for (int step = 0; step < 2; step++) {
        const int64_t cube = root * root * root;

        root = ROUNDED_DIV(root * (2 * x + ROUNDED_DIV(cube, one * one)), x + ROUNDED_DIV(2 * cube, one * one));
    }
    return root;
}

double ff_cuda_srgb_light(int code)
{
    const double v = code / 255.0;

    return v < 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4);
}

static int light(int code)
{
    return lrint(OKLAB_ONE * ff_cuda_srgb_light(code));
}

static int dot(const int64_t row[3], const int v[3])
{
    const int64_t sum = row[0] * v[0] + row[1] * v[1] + row[2] * v[2];

    return ROUNDED_DIV(sum, OKLAB_ONE);
}

OkLab ff_cuda_oklab(uint32_t rgb)
{
    static const int64_t cones[3][3] = OKLAB_CONES, axes[3][3] = OKLAB_AXES;
    const int linear[3] = {light(rgb >> 16 & 0xff), light(rgb >> 8 & 0xff), light(rgb & 0xff)};
    int root[3];

    for (int k = 0; k < 3; k++)
        root[k] = cube_root(dot(cones[k], linear));
    return (OkLab){dot(axes[0], root), dot(axes[1], root), dot(axes[2], root)};
}

static void fill(void *data)
{
    OkLabTables *tables = data;

    for (int i = 0; i < 256; i++)
        tables->light[i] = light(i);
    for (int i = 0; i <= OKLAB_ONE; i++)
        tables->cube_root[i] = cube_root(i);
}

const OkLabTables *ff_cuda_oklab_tables(CUDADevice *dev, CUDABuffer *buffer)
{
    return ff_cuda_table(dev, buffer, sizeof(OkLabTables), fill);
}
