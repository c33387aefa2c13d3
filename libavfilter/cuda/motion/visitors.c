/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Tells visitors from weather.
 */

#include <math.h>

#include "libavutil/avutil.h"
#include "libavutil/common.h"

#include "motion/visitors.h"

#define LEAST_FRAMES 3    ///< two blobs that happen to lie side by side are no journey
#define LEAST_TRAVEL 0.04 ///< of the picture; a branch springs back before it has gone so far
#define OWN_TRAVEL   0.7  ///< of its own shorter side; a change of shape moves a box by less
#define RIGID_TRAVEL 0.25 ///< the same if it has kept its size,
#define SAME_SIZE    0.15 ///< to within this share
#define STRAIGHTNESS 0.7  ///< the distance over the path
#define PATH_FRAMES  6    ///< in fewer, what changes its shape may follow a line by chance
#define FAR_TRAVEL   0.12 ///< of the picture: beyond a shake, which makes any path crooked
#define STAY_TIME    (3 * AV_TIME_BASE / 2)
#define STAY_FRAMES  12                 ///< at least; in a few frames far apart, a swaying branch may seem to stand
#define STAY_OVERLAP 0.6                ///< of a box with that at the start of its stay, over their union
#define TOP_SPEED    4.0                ///< of its own longer side in a second, and at most twice that side in a frame
#define BLINK_TIME   (AV_TIME_BASE / 8) ///< for which a newcomer may be missed
#define HIDDEN_TIME  AV_TIME_BASE       ///< for which a real visitor may be, as behind a post

/// Along an axis; negative for a gap.
static double overlap(const double a[4], const double b[4], int axis)
{
    return FFMIN(a[axis + 2], b[axis + 2]) - FFMAX(a[axis], b[axis]);
}

static double area_of(const double box[4])
{
    return (box[2] - box[0]) * (box[3] - box[1]);
}

/// The visitor that a region is nearest to, if it is within reach; or -1.
static int owner_of(const MotionVisitors *v, const CUDABox *region, int64_t time)
{
    double box[4], least = INFINITY;
    int owner = -1;

    ff_cuda_box_corners(box, region);
    for (int i = 0; i < v->count; i++) {
        const double *was = v->at[i].box;
        const double gap  = -FFMIN(overlap(was, box, 0), overlap(was, box, 1));
        const double side = FFMAX(was[2] - was[0], was[3] - was[1]);

        if (gap < least && gap <= side * FFMIN(TOP_SPEED * (time - v->at[i].last) / AV_TIME_BASE, 2)) {
            least = gap;
            owner = i;
        }
    }
    return owner;
}

static int is_like(const double a[4], const double b[4])
{
    const double shared = FFMAX(overlap(a, b, 0), 0) * FFMAX(overlap(a, b, 1), 0);

    return shared > STAY_OVERLAP * (area_of(a) + area_of(b) - shared);
}

static void move(Visitor *visitor, const CUDABox *seen, int64_t time, int size)
{
    double box[4], step[2], side, needed;

    ff_cuda_box_corners(box, seen);
    for (int axis = 0; axis < 2; axis++) {
        step[axis] =
            visitor->nb_seen ? (box[axis] + box[axis + 2] - visitor->box[axis] - visitor->box[axis + 2]) / 2 : 0;
        visitor->moved[axis] += step[axis];
        if (!visitor->nb_seen)
            visitor->size[axis] = box[axis + 2] - box[axis];
        visitor->has_deformed |= fabs((box[axis + 2] - box[axis]) / visitor->size[axis] - 1) > SAME_SIZE;
    }
    visitor->path += hypot(step[0], step[1]);
    if (is_like(visitor->anchor, box)) {
        visitor->steady += FFMIN(time - visitor->last, STAY_TIME / STAY_FRAMES);
    } else {
        memcpy(visitor->anchor, box, sizeof(box));
        visitor->steady = 0;
    }
    visitor->last   = time;
    visitor->extent = ff_cuda_box_union(visitor->extent, *seen);
    memcpy(visitor->box, box, sizeof(box));
    side   = FFMIN(box[2] - box[0], box[3] - box[1]);
    needed = FFMAX3(LEAST_TRAVEL * size, (visitor->has_deformed ? OWN_TRAVEL : RIGID_TRAVEL) * side,
                    STRAIGHTNESS * visitor->path);
    if ((++visitor->nb_seen < PATH_FRAMES && visitor->has_deformed) || needed > FAR_TRAVEL * size)
        needed = FAR_TRAVEL * size;
    visitor->is_real |= visitor->nb_seen >= LEAST_FRAMES &&
                        (visitor->steady >= STAY_TIME || hypot(visitor->moved[0], visitor->moved[1]) >= needed);
}

void ff_cuda_visitors_step(MotionVisitors *v, MotionFigures *frame, const CUDABox *regions, const uint64_t *zones,
                           int count, int size)
{
    const int64_t time         = frame->time;
    CUDABox seen[MAX_VISITORS] = {0};
    int total = v->count, kept = 0;

    for (int n = 0; n < count && frame->has_motion && regions[n].area; n++) {
        int i = owner_of(v, &regions[n], time);

        if (i < 0 && total < MAX_VISITORS)
            v->at[i = total++] = (Visitor){.start = time, .last = time};
        if (i >= 0) {
            seen[i] = ff_cuda_box_union(seen[i], regions[n]);
            v->at[i].zones |= zones[n];
        }
    }
    frame->has_motion = 0;
    frame->zones      = 0;
    frame->extent     = (CUDABox){0};
    for (int i = 0; i < total; i++) {
        Visitor *visitor   = &v->at[i];
        const int was_real = visitor->is_real;

        if (time < visitor->last || (!seen[i].area && time - visitor->last > (was_real ? HIDDEN_TIME : BLINK_TIME)))
            continue;
        if (seen[i].area)
            move(visitor, &seen[i], time, size);
        // What has neither travelled nor stayed by now has been flickering, and is no part of an event.
        if (!was_real)
            frame->suspense = FFMAX(frame->suspense, 1 + FFMIN(time - visitor->start, 2 * STAY_TIME));
        if (visitor->is_real && seen[i].area) {
            frame->has_motion = 1;
            frame->zones |= visitor->zones;
            frame->lead   = FFMAX(frame->lead, was_real ? 0 : FFMIN(time - visitor->start, 2 * STAY_TIME));
            frame->extent = ff_cuda_box_union(frame->extent, visitor->extent);
        }
        v->at[kept++] = *visitor;
    }
    v->count = kept;
}
