/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The stamp that says which picture a frame's boxes were measured on.
 *
 * A filter that finds boxes stamps each frame, even where it finds none. convert_cuda keeps the stamp true. Any other
 * filter that changes the size or the rotation leaves a stamp that no longer fits its frame, and that shows.
 * It is frame metadata: lavfi.stamp.regions for framediff_cuda's keys, lavfi.stamp.detections for detection side data.
 */

#ifndef AVFILTER_CUDA_REGIONS_STAMP_H
#define AVFILTER_CUDA_REGIONS_STAMP_H

#include "libavutil/frame.h"

enum CUDABoxKind { CUDA_REGIONS, CUDA_DETECTIONS, CUDA_NB_BOX_KINDS };

/// From one picture to another: along the other's axis i, a point is at offset[i] + scale[i] * at[i ^ transposes].
typedef struct CUDABoxMap {
    double scale[2], offset[2];
    int transposes;
} CUDABoxMap;

#define CUDA_SAME_PLACE ((CUDABoxMap){{1, 1}})

typedef struct CUDAStamp {
    int width, height, orientation; ///< of the picture that the map leads to
    CUDABoxMap map;                 ///< from the boxes as the frame has them
    const char *producer;           ///< the filter instance's name, in the frame's memory
} CUDAStamp;

/// Says that the frame's boxes of this kind are for its picture as it is.
int ff_cuda_stamp_new(AVFrame *frame, enum CUDABoxKind kind, const char *producer);

/// Returns whether the frame has the stamp. One that cannot be read fits no frame.
int ff_cuda_stamp_read(CUDAStamp *stamp, const AVFrame *frame, enum CUDABoxKind kind);

int ff_cuda_stamp_fits(const CUDAStamp *stamp, const AVFrame *frame);

/// For a frame with the properties of in, whose picture has been moved: moves its detections, and renews its stamps.
int ff_cuda_stamps_move(AVFrame *out, const AVFrame *in, const CUDABoxMap *map);

/// @param box left, top, right and bottom
void ff_cuda_map_box(const CUDABoxMap *map, double box[4]);

/// The same to the nearest whole pixels, and at least one. @param place x, y, width and height
void ff_cuda_place_box(const CUDABoxMap *map, const float box[4], int place[4]);

#endif /* AVFILTER_CUDA_REGIONS_STAMP_H */
