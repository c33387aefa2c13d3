/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Checks that the filters before redact_cuda have not moved the picture from under the boxes. Each logs what it
 * refuses.
 */

#ifndef AVFILTER_REDACT_CUDA_UPSTREAM_H
#define AVFILTER_REDACT_CUDA_UPSTREAM_H

#include "avfilter.h"

/**
 * For boxes in pixels. Warns of a change of size, and refuses one that makes the pixels square: a user
 * may not know that the size which players show is not the stored one, which most detectors use.
 */
int ff_redact_check_size(AVFilterContext *ctx);

/// Warns of convert_cuda's bars; and of cropping and padding, for fractions, which scaling would leave right.
void ff_redact_check_framing(AVFilterContext *ctx, int in_fractions);

/// For boxes in the picture as it is stored.
int ff_redact_check_stored(AVFilterContext *ctx);

/// For framediff_cuda's regions, which no filter moves along with the picture.
int ff_redact_check_motion(AVFilterContext *ctx);

/// What the filters have done to the sequence of frames.
typedef struct RedactTiming {
    int is_trimmed; ///< at its start
    int is_selected;
    int has_new_rate;
    int loses_times; ///< frames are selected, and then given new times
} RedactTiming;

RedactTiming ff_redact_timing(AVFilterContext *ctx);

#endif /* AVFILTER_REDACT_CUDA_UPSTREAM_H */
