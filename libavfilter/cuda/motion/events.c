/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Motion events.
 */

#include "libavutil/common.h"

#include "motion/events.h"

EventNews ff_cuda_events_end(MotionEvents *e)
{
    const EventNews news = {e->event};

    e->event = (MotionEvent){0};
    return news;
}

EventNews ff_cuda_events_step(MotionEvents *e, const MotionFigures *frame)
{
    MotionEvent *v = &e->event;
    EventNews news = {0};

    if (v->is_moving && !frame->has_motion && frame->time > v->start)
        v->end = frame->time;
    if (v->state &&
        (frame->time < v->start || (!(v->is_moving && frame->has_motion) && frame->time - v->end >= e->gap)))
        news = ff_cuda_events_end(e);
    if (!(v->is_moving = frame->has_motion))
        return news;
    if (!v->state)
        *v = (MotionEvent){EVENT_BRIEF, 1, frame->time};
    v->end = frame->time + frame->duration;
    v->box = (CUDABox){FFMAX(v->box.not_x1, frame->box.not_x1), FFMAX(v->box.not_y1, frame->box.not_y1),
                       FFMAX(v->box.x2, frame->box.x2), FFMAX(v->box.y2, frame->box.y2)};
    if (frame->changed > v->peak.changed)
        v->peak = *frame;
    if ((news.has_started = v->state == EVENT_BRIEF && v->end - v->start >= e->least_duration))
        v->state = EVENT_CONFIRMED;
    return news;
}
