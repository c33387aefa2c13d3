/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Shorthand for the filters' option tables.
 */

#ifndef AVFILTER_CUDA_CORE_OPTIONS_H
#define AVFILTER_CUDA_CORE_OPTIONS_H

#include "libavutil/opt.h"

#define CUDA_OPTION  (AV_OPT_FLAG_FILTERING_PARAM | AV_OPT_FLAG_VIDEO_PARAM)
#define CUDA_COMMAND (CUDA_OPTION | AV_OPT_FLAG_RUNTIME_PARAM)

/// A named value of an option.
#define CUDA_CHOICE(of, name, help, value)                                                   \
    {                                                                                        \
        name, help, 0, AV_OPT_TYPE_CONST, {.i64 = (value)}, 0, 0, CUDA_COMMAND, .unit = (of) \
    }

#endif /* AVFILTER_CUDA_CORE_OPTIONS_H */
