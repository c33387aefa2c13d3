/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Dithering that keeps light and hue.
 */

#ifndef AVFILTER_CUDA_DITHER_FAITHFUL_H
#define AVFILTER_CUDA_DITHER_FAITHFUL_H

#include "dither/faithful_args.h"
#include "dither/modes.h"

/// A first picture gets only the mixes that it needs, since it may be the only one.
enum MadeMixes { MIXES_NONE, MIXES_OF_ONE_PICTURE, MIXES_ALL };

typedef struct CUDAFaithful {
    FaithfulArgs args;
    int nb_inks;
    enum MadeMixes made;
    CUDABuffer inks, reach, state, mixes, map;
} CUDAFaithful;

void ff_cuda_faithful_set(CUDADevice *dev, CUDAFaithful *f, const PaletteNodes *nodes, const PaletteLookup *lookup,
                          const DitherSettings *settings);

/// For diffusion: a plane of each pixel's Aim.
CUDAPlane ff_cuda_faithful_aims(CUDADevice *dev, const CUDAFaithful *f, CUDABuffer *buffer, const CUDAPlane *argb);

/// For the other modes: the whole job.
void ff_cuda_faithful_mix(CUDADevice *dev, CUDAFaithful *f, const DitherSettings *settings, const CUDAPlane *argb,
                          const CUDAPlane *indices);

#endif /* AVFILTER_CUDA_DITHER_FAITHFUL_H */
