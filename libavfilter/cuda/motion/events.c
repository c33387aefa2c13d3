/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Motion events, and the file of events.
 */

#include <errno.h>
#include <stdarg.h>

#include "libavutil/common.h"
#include "libavutil/log.h"

#include "motion/events.h"

#define SECONDS(time) ((time) / (double)AV_TIME_BASE)
#define SPAN          "\"start\":%.6f,\"end\":%.6f,\"duration\":%.6f"

av_printf_format(3, 4) static void write_line(const CUDAKeys *keys, const MotionEvents *e, const char *format, ...)
{
    va_list args;

    if (!e->file || keys->dev->error < 0)
        return;
    va_start(args, format);
    vfprintf(e->file, format, args); // NOLINT(clang-analyzer-valist.Uninitialized)
    va_end(args);
    if (fflush(e->file)) {
        ff_cuda_fail(keys->dev, AVERROR(errno));
        av_log(keys->dev->log, AV_LOG_ERROR, "Cannot write the events file: %s\n", av_err2str(keys->dev->error));
    }
}

void ff_cuda_events_end(const CUDAKeys *keys, MotionEvents *e, AVFrame *frame)
{
    const MotionEvent *v = &e->event;

    if (v->state == EVENT_CONFIRMED) {
        ff_cuda_announce_time(keys, frame, "motion_duration", v->end - v->start, AV_TIME_BASE_Q);
        ff_cuda_announce_time(keys, frame, "motion_end", v->end, AV_TIME_BASE_Q);
        write_line(keys, e,
                   "{\"type\":\"motion\"," SPAN ",\"peak_frame\":%" PRId64
                   ",\"peak_time\":%.6f,\"peak_changed\":%.6f,\"box\":{\"x1\":%u,\"y1\":%u,\"x2\":%u,\"y2\":%u}}\n",
                   SECONDS(v->start), SECONDS(v->end), SECONDS(v->end - v->start), v->peak.number,
                   SECONDS(v->peak.time), v->peak.changed, ~v->box.not_x1, ~v->box.not_y1, v->box.x2, v->box.y2);
    }
    e->event = (MotionEvent){0};
}

void ff_cuda_events_step(const CUDAKeys *keys, MotionEvents *e, AVFrame *frame, const MotionFacts *facts,
                         int64_t duration)
{
    MotionEvent *v = &e->event;

    if (v->is_moving && !facts->has_motion && facts->time > v->start)
        v->end = facts->time;
    if (v->state &&
        (facts->time < v->start || (!(v->is_moving && facts->has_motion) && facts->time - v->end >= e->gap)))
        ff_cuda_events_end(keys, e, frame);
    if (!(v->is_moving = facts->has_motion))
        return;
    if (!v->state)
        *v = (MotionEvent){EVENT_BRIEF, 1, facts->time};
    v->end = facts->time + duration;
    v->box = (CUDABox){FFMAX(v->box.not_x1, facts->box.not_x1), FFMAX(v->box.not_y1, facts->box.not_y1),
                       FFMAX(v->box.x2, facts->box.x2), FFMAX(v->box.y2, facts->box.y2)};
    if (facts->changed > v->peak.changed)
        v->peak = *facts;
    if (v->state == EVENT_BRIEF && v->end - v->start >= e->least_duration) {
        v->state = EVENT_CONFIRMED;
        ff_cuda_announce_time(keys, frame, "motion_start", v->start, AV_TIME_BASE_Q);
    }
}

void ff_cuda_events_cut(const CUDAKeys *keys, const MotionEvents *e, AVFrame *frame, const MotionFacts *facts)
{
    ff_cuda_set_key(keys, frame, "cut", "1");
    write_line(keys, e, "{\"type\":\"cut\",\"time\":%.6f,\"frame\":%" PRId64 "}\n", SECONDS(facts->time),
               facts->number);
}

void ff_cuda_events_freeze(const CUDAKeys *keys, const MotionEvents *e, int64_t start, int64_t end)
{
    write_line(keys, e, "{\"type\":\"freeze\"," SPAN "}\n", SECONDS(start), SECONDS(end), SECONDS(end - start));
}
