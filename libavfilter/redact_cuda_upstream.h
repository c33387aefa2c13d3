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

/// For boxes in the picture as it is stored.
int ff_redact_check_stored(AVFilterContext *ctx);

/// For framediff_cuda's regions, which no filter moves along with the picture.
int ff_redact_check_motion(AVFilterContext *ctx);

#endif /* AVFILTER_REDACT_CUDA_UPSTREAM_H */
