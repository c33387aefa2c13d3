/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The boxes that a frame carries: a detector's side data, and framediff_cuda's regions.
 */

#ifndef AVFILTER_CUDA_REGIONS_CARRIED_H
#define AVFILTER_CUDA_REGIONS_CARRIED_H

#include "libavutil/frame.h"

#include "regions/box_file.h"
#include "regions/stamp.h"

/// Whether the frame has a report of this kind, even an empty one.
int ff_cuda_carries(const AVFrame *frame, enum CUDABoxKind kind);

/// Adds them under this frame number. Returns the number of detections, chosen or not.
int ff_cuda_carried_boxes(void *log, CUDATracks *tracks, const CUDABoxChoice *choice, const AVFrame *frame, int number);

/**
 * Gives a frame detection side data, if there are boxes, and the stamp. Each box's classify_labels are "track N" and,
 * if it is so, "inferred".
 *
 * @param boxes in fractions of the upright picture
 */
int ff_cuda_carry_detections(AVFrame *frame, const CUDATracks *boxes, const char *label, const char *producer);

#endif /* AVFILTER_CUDA_REGIONS_CARRIED_H */
