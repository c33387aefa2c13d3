/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The device's tables for integer OkLab. palette.c keeps its own private, and
 * its cube root is not always the nearest integer, so the same approximation
 * is tabulated here. A test compares the two over all colours.
 */

#include <math.h>

#include "libavutil/common.h"

#include "oklab.h"

/// A cubic first guess and two steps of Halley's method, in units of 1/OKLAB_ONE.
static int cube_root(int64_t x)
{
    const int64_t one = OKLAB_ONE;
    int64_t root      = 14379 + x * (132114 + x * (x - 144107) / one) / one;

    for (int step = 0; step < 2; step++) {
        const int64_t cube = root * root * root;

        root = ROUNDED_DIV(root * (2 * x + ROUNDED_DIV(cube, one * one)), x + ROUNDED_DIV(2 * cube, one * one));
    }
    return root;
}

static void fill(void *data)
{
    OkLabTables *tables = data;

    for (int i = 0; i < 256; i++) {
        const double v = i / 255.0;

        tables->light[i] = lrint(OKLAB_ONE * (v < 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4)));
    }
    for (int i = 1; i < OKLAB_ONE; i++)
        tables->cube_root[i] = cube_root(i);
    tables->cube_root[OKLAB_ONE] = OKLAB_ONE;
}

const OkLabTables *ff_cuda_oklab_tables(CUDADevice *dev, CUDABuffer *buffer)
{
    return ff_cuda_table(dev, buffer, sizeof(OkLabTables), fill);
}
