/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Finds the faces in one picture.
 */

#ifndef AVFILTER_CUDA_FACES_FINDER_H
#define AVFILTER_CUDA_FACES_FINDER_H

#include "faces/network.h"
#include "regions/tracks.h"
#include "resample/converter.h"
#include "shots/cuts.h"

typedef struct CUDAFaceFinder {
    int longer_side;       ///< option
    double min_confidence; ///< option

    CUDATracks faces;                      ///< the result, in fractions of the upright picture
    float luma[CUT_LATTICE * CUT_LATTICE]; ///< and that picture, for finding cuts

    CUDANetwork network;
    CUDAConverter converters[YUNET_VIEWS + 1];
    CUDAScratch views[YUNET_VIEWS];
    CUDABuffer device_result;
    struct FinderResult *result;
    unsigned allocated;
} CUDAFaceFinder;

/// The network sees the picture as a viewer does: upright, with square pixels, and in SDR. The frame gives its tags.
int ff_cuda_find_faces(CUDADevice *dev, CUDAFaceFinder *f, const YuNet *net, const CUDAImage *image,
                       const AVFrame *frame);

void ff_cuda_face_finder_uninit(CUDAFaceFinder *f);

#endif /* AVFILTER_CUDA_FACES_FINDER_H */
