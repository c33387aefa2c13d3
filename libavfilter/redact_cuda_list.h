/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * redact_cuda's file of boxes, and which of them each frame gets. Each function logs what it refuses.
 */

#ifndef AVFILTER_REDACT_CUDA_LIST_H
#define AVFILTER_REDACT_CUDA_LIST_H

#include "redact_cuda_upstream.h"
#include "regions/box_file.h"

typedef struct RedactList {
    char *path;            ///< option
    int first_frame;       ///< option
    AVRational frame_rate; ///< option

    CUDATracks tracks;
    int are_fractions;
    int is_numbering;
    int64_t number;  ///< the file's, for the latest frame
    int64_t skipped; ///< the numbers before it that no frame had
    RedactTiming timing;
} RedactList;

/// @param is_alone whether the frames' own boxes are not to be hidden
int ff_redact_list_load(AVFilterContext *ctx, RedactList *l, const CUDABoxChoice *choice, int is_alone);

int ff_redact_list_check_places(AVFilterContext *ctx, const RedactList *l, int width, int height);

/// Sets number. @param count of the frames before this one
int ff_redact_list_number(AVFilterContext *ctx, RedactList *l, const AVFrame *frame, int64_t count);

/// Only the video's end shows whether the boxes were for it.
int ff_redact_list_end(AVFilterContext *ctx, const RedactList *l);

#endif /* AVFILTER_REDACT_CUDA_LIST_H */
