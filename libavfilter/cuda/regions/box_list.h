/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A file of boxes, and which of them each frame of a video gets. Each function logs what it refuses.
 */

#ifndef AVFILTER_CUDA_REGIONS_BOX_LIST_H
#define AVFILTER_CUDA_REGIONS_BOX_LIST_H

#include "libavutil/frame.h"

#include "regions/box_file.h"

/// The status of a job that must be run on the whole video, and was given a part.
#define CUDA_NEEDS_WHOLE_VIDEO AVERROR(ESPIPE)

/// Whether the frame is of a video whose start is missing. The worker says so.
static inline int ff_cuda_is_chunk(const AVFrame *frame)
{
    return !!av_dict_get(frame->metadata, "lavfi.chunk", NULL, 0);
}

/// What earlier filters may have done to the sequence of frames.
typedef struct BoxTiming {
    int may_cut_start;
    int is_cut_by_user; ///< the end is not the video's own
    int may_skip;       ///< frames may have been dropped or added
    int may_retime;     ///< and those that are left may have new timestamps
    int is_explained;   ///< gaps in the timestamps are the work of a filter that is known to keep them
    int is_chunk;       ///< the start is known to be missing
} BoxTiming;

typedef struct CUDABoxList {
    char *path;                               ///< option
    int first_frame, frame_step, first_pixel; ///< options
    AVRational frame_rate;                    ///< option

    CUDATracks tracks;
    CUDABoxNotes notes;
    int are_fractions, has_grown;
    BoxTiming timing; ///< set by the caller before the first frame
    int is_numbering;
    int64_t number;  ///< the file's, for the latest frame
    int64_t skipped; ///< the numbers before it that no frame had
} CUDABoxList;

/**
 * @param may_be_empty whether a file with nothing to hide is no error
 * @param grows        whether a box whose place is in doubt may grow
 */
int ff_cuda_box_list_load(void *log, CUDABoxList *l, const CUDABoxChoice *choice, int may_be_empty, int grows);

/// @param width, height of the picture that the boxes are for
int ff_cuda_box_list_check_places(void *log, const CUDABoxList *l, int width, int height);

/// Sets number. @param time in seconds, or NaN @param count of the frames before this one
int ff_cuda_box_list_number(void *log, CUDABoxList *l, double time, int64_t count);

/// Only the video's end shows whether the boxes were for it.
int ff_cuda_box_list_end(void *log, const CUDABoxList *l);

#endif /* AVFILTER_CUDA_REGIONS_BOX_LIST_H */
