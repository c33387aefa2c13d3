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
    if (v->state && (frame->time < v->start ||
                     (!(v->is_moving && frame->has_motion) && frame->time - frame->suspense - v->end >= e->gap)))
        news = ff_cuda_events_end(e);
    if (!(v->is_moving = frame->has_motion))
        return news;
    if (!v->state)
        *v = (MotionEvent){EVENT_BRIEF, 1, frame->time - frame->lead};
    v->end = frame->time + frame->duration;
    v->box = ff_cuda_box_union(v->box, frame->extent);
    v->zones |= frame->zones;
    if (frame->changed > v->peak.changed)
        v->peak = *frame;
    if ((news.has_started = v->state == EVENT_BRIEF && v->end - v->start >= e->least_duration))
        v->state = EVENT_CONFIRMED;
    else
        news.goes_on = v->state == EVENT_CONFIRMED && e->interval && frame->time - v->told >= e->interval;
    if (news.has_started || news.goes_on)
        v->told = frame->time;
    return news;
}
