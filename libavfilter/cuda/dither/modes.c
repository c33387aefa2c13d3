/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The table of dithering modes.
 */

#include "dither/modes.h"

#define DECLARE(ID, name, kind, kernel, needs, help) CUDA_KERNEL_PTX(kernel);
#define ROW(ID, name, kind, kernel, needs, help)     {#name, DITHER_##kind, CUDA_KERNEL_OF(kernel), needs},

/* Modes share kernels, so some are declared more than once. */
#pragma GCC diagnostic ignored "-Wredundant-decls"
DITHER_MODES(DECLARE) // NOLINT(readability-redundant-declaration)

const DitherMode ff_cuda_dither_modes[DITHER_NB_MODES] = {DITHER_MODES(ROW)};
