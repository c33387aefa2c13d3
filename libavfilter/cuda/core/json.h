/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Text as a JSON string.
 */

#ifndef AVFILTER_CUDA_CORE_JSON_H
#define AVFILTER_CUDA_CORE_JSON_H

#include "libavutil/bprint.h"

/// Adds the text in quotes. Bytes that are not UTF-8 become U+FFFD.
void ff_cuda_json_string(AVBPrint *out, const char *text);

#endif /* AVFILTER_CUDA_CORE_JSON_H */
