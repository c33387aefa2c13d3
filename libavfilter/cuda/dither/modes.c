/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The table of dithering modes.
 */

#include "libavutil/common.h"

#include "colour/threshold_map.h"
#include "dither/dither_args.h"
#include "dither/modes.h"

#define DECLARE(ID, name, kind, kernel, faithful, needs, help) \
    CUDA_KERNEL_PTX(kernel);                                   \
    CUDA_KERNEL_PTX(faithful);
#define ROW(ID, name, kind, kernel, faithful, needs, help) \
    {#name, CUDA_KERNEL_OF(kernel), CUDA_KERNEL_OF(faithful), DITHER_##kind, needs},

/* Modes share kernels, so some are declared more than once. */
#pragma GCC diagnostic ignored "-Wredundant-decls"
DITHER_MODES(DECLARE) // NOLINT(readability-redundant-declaration)

const DitherMode ff_cuda_dither_modes[DITHER_NB_MODES] = {DITHER_MODES(ROW)};

int ff_cuda_dither_map(int16_t *map, const DitherSettings *s)
{
    if (ff_cuda_dither_mode(s)->kind == DITHER_PLANNED)
        return ff_cuda_threshold_map(map, s->matrix);
    return ff_cuda_threshold_map(map, s->mode == DITHER_BLUE_NOISE ? MAP_BLUE_NOISE : MAP_BAYER8);
}

int ff_cuda_dither_strength(const DitherSettings *s)
{
    return s->mode == DITHER_NONE ? 0 : lrintf(s->strength * DITHER_UNIT);
}

int ff_cuda_dither_entry(const DitherSettings *s, int threshold, int size)
{
    return av_clip(size / 2 + (threshold - size / 2) * ff_cuda_dither_strength(s) / DITHER_UNIT, 0, size - 1);
}
