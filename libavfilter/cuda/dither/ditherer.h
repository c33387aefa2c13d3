/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Dithers ARGB planes to a palette, and writes the results to frames. Pictures
 * are queued, because error diffusion takes no longer for several than for one.
 */

#ifndef AVFILTER_CUDA_DITHER_DITHERER_H
#define AVFILTER_CUDA_DITHER_DITHERER_H

#include "dither/faithful.h"
#include "palette/argb.h"
#include "palette/palette.h"

/// A picture on its way. The buffers serve the next picture too.
typedef struct DitherJob {
    CUDAARGB argb;
    AVFrame *out;    ///< tagged already; pal8 or packed gray in software, or else
    CUDAImage image; ///< its CUDA picture
    CUDAPlane indices;
    CUDABuffer index_plane, aims;
} DitherJob;

typedef struct CUDADitherer {
    int pack; ///< option: bits of an index in gray output

    CUDAPalette palette;
    DitherSettings settings;
    PaletteNodes nodes;
    PaletteLookup lookup;
    int pixels_searched; ///< without the table, since the palette changed
    int plan_size;
    uint32_t plan_capacity;
    int is_fresh; ///< nothing has been dithered with this palette and these settings

    DitherJob *queued[DIFFUSE_FRAMES];
    int nb_queued;
    CUDABuffer device_palette, oklab, table, map, handoff, mse, packed;
    CUDABuffer gamma, pairs, slots, plan_colours, plans, counters;
    CUDAFaithful faithful;
} CUDADitherer;

/// Does nothing if the palette and settings are those in use. Otherwise it first finishes with the old ones.
int ff_cuda_ditherer_set(CUDADevice *dev, CUDADitherer *d, const CUDAPalette *palette, const DitherSettings *settings);

/// Whether the mode and the output allow ff_cuda_ditherer_direct().
int ff_cuda_ditherer_can_go_direct(const CUDADitherer *d, const DitherJob *job);

/// Does the whole job in one kernel. The job needs no argb.
int ff_cuda_ditherer_direct(CUDADevice *dev, CUDADitherer *d, const DitherJob *job, const CUDAImage *src,
                            const AVFrame *from);

/// The jobs in the queue have one size. With a rectangle, each must be finished before the next, in the same DitherJob.
void ff_cuda_ditherer_queue(CUDADevice *dev, CUDADitherer *d, DitherJob *job);

/// Dithers the queued pictures, and writes their frames.
int ff_cuda_ditherer_finish(CUDADevice *dev, CUDADitherer *d);

/// For each job, the mean squared RGB distance from its pixels to their nearest colours.
int ff_cuda_ditherer_mse(CUDADevice *dev, CUDADitherer *d, const DitherJob *jobs, int count, double *mse);

#endif /* AVFILTER_CUDA_DITHER_DITHERER_H */
