/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A filter's metadata on frames.
 */

#include <stdarg.h>

#include "libavutil/bprint.h"
#include "libavutil/timestamp.h"

#include "core/keys.h"

void ff_cuda_set_key(const CUDAKeys *keys, AVFrame *frame, const char *key, const char *format, ...)
{
    char name[64];
    AVBPrint value;
    va_list args;

    snprintf(name, sizeof(name), "%s%s", keys->prefix, key);
    av_bprint_init(&value, 0, AV_BPRINT_SIZE_UNLIMITED);
    va_start(args, format);
    av_vbprintf(&value, format, args);
    va_end(args);
    if (!av_bprint_is_complete(&value) || av_dict_set(&frame->metadata, name, value.str, 0) < 0)
        ff_cuda_fail(keys->dev, AVERROR(ENOMEM));
    av_bprint_finalize(&value, NULL);
}

void ff_cuda_announce_time(const CUDAKeys *keys, AVFrame *frame, const char *key, int64_t time)
{
    const char *text = av_ts2timestr(time, &AV_TIME_BASE_Q);

    av_log(keys->dev->log, AV_LOG_INFO, "%s%s: %s\n", keys->prefix, key, text);
    if (frame)
        ff_cuda_set_key(keys, frame, key, "%s", text);
}

void ff_cuda_clear_keys(const CUDAKeys *keys, AVFrame *frame)
{
    const AVDictionaryEntry *entry;

    while (keys->dev->error >= 0 && (entry = av_dict_get(frame->metadata, keys->prefix, NULL, AV_DICT_IGNORE_SUFFIX)))
        ff_cuda_fail(keys->dev, av_dict_set(&frame->metadata, entry->key, NULL, 0));
}
