/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A filter's metadata on frames: the keys lavfi.FILTER.KEY.
 */

#ifndef AVFILTER_CUDA_CORE_KEYS_H
#define AVFILTER_CUDA_CORE_KEYS_H

#include "libavutil/frame.h"

#include "core/device.h"

typedef struct CUDAKeys {
    CUDADevice *dev; ///< takes the failures, and its log the announcements
    char prefix[32];
} CUDAKeys;

void ff_cuda_set_key(const CUDAKeys *keys, AVFrame *frame, const char *key, const char *format, ...)
    av_printf_format(4, 5);

/// Sets a key to a time in microseconds, as seconds, and logs it. The frame is optional.
void ff_cuda_announce_time(const CUDAKeys *keys, AVFrame *frame, const char *key, int64_t time);

/// Removes all the keys with the prefix.
void ff_cuda_clear_keys(const CUDAKeys *keys, AVFrame *frame);

#endif /* AVFILTER_CUDA_CORE_KEYS_H */
