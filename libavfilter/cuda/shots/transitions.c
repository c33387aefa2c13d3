/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Chooses among the gradual transitions that overlap, and clears those after which the scene comes back.
 */

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "libavutil/avassert.h"
#include "libavutil/common.h"

#include "shots/transitions.h"

#define FEWEST_STEPS   3    ///< fewer make a hard cut with a blended frame
#define LEAST_DISTANCE 6    ///< between two shots, in code values
#define SAME_DETAIL    0.5  ///< a correlation that two shots do not have
#define LARGEST_STEP   0.55 ///< of the distance between the ends; a larger one is a hard cut

/// Someone who passes the lens hides the scene for a moment, or is too near to show any detail.
#define PASSING_TIME AV_TIME_BASE
#define RETURN       0.4 ///< the scene is back once its distance has shrunk to this share
#define NEAR_TIME    (AV_TIME_BASE / 2)
#define LEAST_DETAIL 40 ///< in energy

static int are_one_scene(const StripPicture *a, const StripPicture *b, Likeness likeness)
{
    return likeness.distance < LEAST_DISTANCE * LEAST_DISTANCE ||
           ff_cuda_strip_correlation(a, b, likeness) > SAME_DETAIL;
}

/// Whether the scene at one end of a transition is seen again beyond its other end.
static int comes_back(const Strip *s, int64_t end, int64_t other)
{
    const StripPicture *scene = ff_cuda_strip_at(s, end), *cover = ff_cuda_strip_at(s, other);
    const double distance = ff_cuda_strip_compare(scene, cover).distance;

    for (int64_t n = other;
         n >= ff_cuda_strip_oldest(s) && n < s->count && ff_cuda_strip_span(s, other, n) <= PASSING_TIME;
         n += FFDIFFSIGN(other, end)) {
        const Likeness likeness = ff_cuda_strip_compare(scene, ff_cuda_strip_at(s, n));

        if (likeness.distance < RETURN * RETURN * distance || are_one_scene(scene, ff_cuda_strip_at(s, n), likeness))
            return 1;
    }
    return 0;
}

static int has_plain_picture(const Strip *s, const Gradual *g)
{
    for (int64_t n = ff_cuda_strip_oldest(s); n < s->count; n++)
        if (ff_cuda_strip_span(s, n, av_clip64(n, g->first, g->last)) <= NEAR_TIME &&
            ff_cuda_strip_at(s, n)->earlier->product < LEAST_DETAIL)
            return 1;
    return 0;
}

static int is_blank(const Strip *s, int64_t from, int64_t to)
{
    for (int64_t n = from; n <= to; n++)
        if (fminf(ff_cuda_strip_at(s, n)->level[0], ff_cuda_strip_at(s, n)->level[1]) > BLANK_LEVEL)
            return 0;
    return 1;
}

static int joins_two_shots(const CUDATransitions *t, const Gradual *g)
{
    const Strip *s = &t->strip;

    if (g->first < ff_cuda_strip_oldest(s) || comes_back(s, g->first, g->last) || comes_back(s, g->last, g->first))
        return 0;
    if (g->kind != KIND_FADE)
        return !has_plain_picture(s, g);
    // A film that fades in at its start, or out at its end, has no shot beyond that.
    return (ff_cuda_strip_oldest(s) || !is_blank(s, 0, g->first)) &&
           (!t->has_ended || !is_blank(s, g->last, s->count - 1));
}

static void remove_pending(CUDATransitions *t, int from, int count)
{
    t->nb_pending -= count;
    memmove(t->pending + from, t->pending + from + count, (t->nb_pending - from) * sizeof(*t->pending));
}

/// It replaces those that it overlaps, if it is better than they all are.
static void offer(CUDATransitions *t, Gradual g)
{
    int from = 0, to;

    if (!g.kind || g.first < t->taken_until)
        return;
    while (from < t->nb_pending && t->pending[from].last <= g.first)
        from++;
    for (to = from; to < t->nb_pending && t->pending[to].first < g.last; to++)
        if (t->pending[to].kind != g.kind ? t->pending[to].kind > g.kind : t->pending[to].score >= g.score)
            return;
    remove_pending(t, from, to - from);
    av_assert0(t->nb_pending < FF_ARRAY_ELEMS(t->pending));
    memmove(t->pending + from + 1, t->pending + from, (t->nb_pending++ - from) * sizeof(g));
    t->pending[from] = g;
}

void ff_cuda_transitions_restart(CUDATransitions *t)
{
    memset(t, 0, offsetof(CUDATransitions, strip.pictures));
}

int ff_cuda_transitions_want(CUDATransitions *t, int64_t time)
{
    if (t->has_wanted && llabs(time - t->last_wanted) < AV_TIME_BASE / STRIP_RATE)
        return 0;
    t->last_wanted       = time;
    return t->has_wanted = 1;
}

void ff_cuda_transitions_add(CUDATransitions *t, const Thumbnail *thumbnail, int64_t frame, int64_t time)
{
    const Strip *s     = &t->strip;
    const int64_t last = s->count - WIPE_MARGIN;
    double step        = 0;

    t->has_ended = 0;
    ff_cuda_strip_add(&t->strip, thumbnail, frame, time);
    for (int white = 0; white < 2; white++)
        offer(t, ff_cuda_find_fade(s, white));
    for (int64_t first = last - 1;
         first >= FFMAX(last - STRIP_REACH + 1, 0) && ff_cuda_strip_span(s, first, last) <= LONGEST_TRANSITION;
         first--) {
        const Likeness ends = ff_cuda_strip_likeness(s, first, last);

        step = fmax(step, ff_cuda_strip_likeness(s, first, first + 1).distance);
        if (last - first < FEWEST_STEPS || are_one_scene(ff_cuda_strip_at(s, first), ff_cuda_strip_at(s, last), ends))
            continue;
        offer(t, ff_cuda_judge_wipe(s, first, last));
        if (step > LARGEST_STEP * LARGEST_STEP * ends.distance)
            continue;
        offer(t, ff_cuda_judge_dissolve(s, first, last));
    }
}

static Transition tell(const Strip *s, const Gradual *g)
{
    static const char *const names[] = {[KIND_DISSOLVE] = "dissolve", [KIND_WIPE] = "wipe", [KIND_FADE] = "fade"};

    return (Transition){1, names[g->kind], ff_cuda_strip_at(s, g->first)->time, ff_cuda_strip_at(s, g->last)->time};
}

/// The first pending transition in its full length. It may take in further ones, as its parts.
static Gradual whole_of_first(const CUDATransitions *t, int *parts)
{
    Gradual g = t->pending[0];

    *parts = 1;
    if (g.kind != KIND_DISSOLVE || t->is_certain)
        return g;
    g = ff_cuda_widen_dissolve(&t->strip, g, FFMAX(t->taken_until, ff_cuda_strip_oldest(&t->strip)));
    for (const Gradual *next = t->pending + 1; *parts < t->nb_pending && next->first < g.last; next++) {
        g.last = next->kind == KIND_DISSOLVE ? FFMAX(g.last, next->last) : next->first;
        *parts += next->kind == KIND_DISSOLVE;
    }
    return g;
}

Transition ff_cuda_transitions_judge(CUDATransitions *t, int64_t frame, int64_t time, int is_cut)
{
    const Strip *s = &t->strip;

    // A transition stays in doubt until a frame hangs on it, so that as much as can be is known of what follows.
    while (t->nb_pending) {
        int parts;
        const Gradual g       = whole_of_first(t, &parts);
        const StripPicture *a = ff_cuda_strip_at(s, g.first), *b = ff_cuda_strip_at(s, g.last);
        const int is_middle = frame >= b->frame || (frame > a->frame && time - a->time >= b->time - time);

        if (!is_middle && !(is_cut && frame >= a->frame))
            break;
        if (!t->is_certain && !joins_two_shots(t, t->pending)) {
            remove_pending(t, 0, 1);
            continue;
        }
        remove_pending(t, 1, parts - 1);
        t->pending[0]  = g;
        t->taken_until = g.last;
        t->taken_frame = b->frame;
        if ((t->is_certain = !is_middle))
            break;
        remove_pending(t, 0, 1);
        return tell(s, &g);
    }
    return (Transition){is_cut && frame > t->taken_frame, "hard", time, time};
}
