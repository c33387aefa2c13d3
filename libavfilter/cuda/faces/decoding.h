/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Makes faces of the network's cells.
 */

#ifndef AVFILTER_CUDA_FACES_DECODING_H
#define AVFILTER_CUDA_FACES_DECODING_H

#include "faces/yunet_args.h"
#include "regions/tracks.h"

/// The least that each logit of a cell with this score can be.
float ff_cuda_faces_least_logit(double score);

/**
 * Adds the faces to an empty list, in fractions of the picture. The order of the cells is immaterial, and is changed.
 *
 * @param views give the sizes
 */
int ff_cuda_faces_decode(void *log, CUDATracks *faces, YuNetCell *cells, int count, const CUDAPlane views[YUNET_VIEWS],
                         double least_score);

#endif /* AVFILTER_CUDA_FACES_DECODING_H */
