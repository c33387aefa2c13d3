/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Warnings that are given once.
 */

#include "core/orientation.h"
#include "core/warnings.h"

#define SQUARE_ENOUGH 0.01 ///< scaling to whole pixels leaves a sample aspect ratio about this far from 1

void ff_cuda_warn_once(void *log, CUDAWarnings *warnings, const char *text)
{
    for (int i = 0; i < FF_ARRAY_ELEMS(warnings->given) && warnings->given[i] != text; i++) {
        if (!warnings->given[i]) {
            av_log(log, AV_LOG_WARNING, "%s\n", warnings->given[i] = text);
            return;
        }
    }
}

void ff_cuda_warn_of_geometry(void *log, CUDAWarnings *warnings, const AVFrame *frame)
{
    if (ff_cuda_orientation_of(frame))
        ff_cuda_warn_once(log, warnings,
                          "The video has rotation metadata, which the output loses. Put convert_cuda first.");
    if (fabs(ff_cuda_display_aspect(1, 1, frame->sample_aspect_ratio) - 1) > SQUARE_ENOUGH)
        ff_cuda_warn_once(log, warnings,
                          "The sample aspect ratio is not square, and the output loses it. Put convert_cuda first.");
}
