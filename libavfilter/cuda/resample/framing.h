/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Where a picture goes in the output: its rotation, cropping, size and bars. Plain geometry.
 */

#ifndef AVFILTER_CUDA_RESAMPLE_FRAMING_H
#define AVFILTER_CUDA_RESAMPLE_FRAMING_H

#include "libavutil/rational.h"

#include "core/image.h"

typedef struct CUDAFraming {
    int crop[4];     ///< option: the width, height, x and y of a part of the upright picture; 0 for all
    int orientation; ///< CUDAOrientation flags
    AVRational sar;  ///< of the input

    int window[4]; ///< that part in the stored picture: x, y, width and height
} CUDAFraming;

/// Reads W:H:X:Y or WxH+X+Y. Without X and Y, the part is in the middle.
int ff_cuda_framing_parse(void *log, CUDAFraming *f, const char *crop);

/**
 * Finds the window in a picture.
 *
 * @param is_even whether an odd last row or column is left out
 */
int ff_cuda_framing_place(void *log, CUDAFraming *f, const CUDAImage *image, int is_even);

/// The window upright and in square pixels. As in players, that changes the stored width.
void ff_cuda_framing_shown(const CUDAFraming *f, int size[2]);

/// The bars that keep the window's aspect ratio in an output that is displayed with another.
void ff_cuda_framing_bars(const CUDAFraming *f, int bars[2], const int size[2], double aspect);

/// The window of a picture. It may be a copy, since kernels need aligned rows.
CUDAImage ff_cuda_framing_view(CUDADevice *dev, const CUDAFraming *f, const CUDAImage *image, CUDAScratch *copy);

#endif /* AVFILTER_CUDA_RESAMPLE_FRAMING_H */
