/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Joins faces into tracks. Where it is in doubt it covers more: a box that is inferred grows with the time since the
 * face was seen, and at a track's end it holds both the last place and the one that the face was heading for.
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/avutil.h"
#include "libavutil/mem.h"

#include "faces/tracker.h"

#define MOST_STEP   1.0 ///< face sizes between where a face is expected and where it is found
#define MOST_GROWTH 2.0 ///< the ratio of its heights then
#define STALENESS   1.0 ///< face sizes that a second unseen counts as, when tracks compete for a face
#define DOUBT       0.4 ///< face sizes a second by which an inferred box grows on each side

/// Speed is taken over at most the first of these, and never over less than the second, in which it would be jitter.
#define SPEED_SPAN       300000
#define LEAST_SPEED_SPAN 100000

/// Frames past the lookahead, which confirm a cut and tell how a new face moves.
#define SETTLING CUT_NEIGHBOURS

typedef struct Sight {
    FaceMoment at;
    CUDASighting face;
} Sight;

typedef struct FaceTrack {
    Sight *sights; ///< those that still matter; at least one
    int count;
    unsigned allocated;
    int64_t first_seen, from, until; ///< frames; the last two bound its shot
} FaceTrack;

typedef struct Pairing {
    double cost;
    int track, face;
} Pairing;

static double seconds(int64_t time)
{
    return (double)time / AV_TIME_BASE;
}

static const Sight *last_of(const FaceTrack *track)
{
    return &track->sights[track->count - 1];
}

/// A track ends at anything that may be a cut, so that no id passes to someone else.
static int is_open(const CUDAFaceTracker *t, const FaceTrack *track)
{
    return track->first_seen >= t->suspect && t->latest.time - last_of(track)->at.time <= t->max_gap;
}

static double centre_of(const CUDASighting *face, int axis)
{
    return (face->box[axis] + face->box[axis + 2]) / 2.0;
}

static double size_of(const CUDASighting *face, int axis)
{
    return face->box[axis + 2] - face->box[axis];
}

/// How far the face has moved at a time outside the track, if it goes on as it does at that end.
static void drift_of(const FaceTrack *track, int64_t time, double drift[2])
{
    const int inwards = time < track->sights->at.time ? 1 : -1;
    const Sight *end = inwards > 0 ? track->sights : last_of(track), *other = end;

    for (int n = 1; n < track->count && (n == 1 || llabs(other[inwards].at.time - end->at.time) <= SPEED_SPAN); n++)
        other += inwards;
    for (int i = 0; i < 2; i++)
        drift[i] = (centre_of(&end->face, i) - centre_of(&other->face, i)) * llabs(time - end->at.time) /
                   FFMAX(llabs(other->at.time - end->at.time), LEAST_SPEED_SPAN);
}

/// In face sizes, from where it was or where it was heading; infinite for what cannot be the same face.
static double distance_of(const CUDASighting *was, const double drift[2], const CUDASighting *is)
{
    const double growth = size_of(is, 1) / size_of(was, 1);
    double still = 0, moved = 0;

    if (!(growth < MOST_GROWTH && growth > 1 / MOST_GROWTH))
        return INFINITY;
    for (int i = 0; i < 2; i++) {
        const double size = (size_of(was, i) + size_of(is, i)) / 2, step = centre_of(is, i) - centre_of(was, i);

        still += step * step / (size * size);
        moved += (step - drift[i]) * (step - drift[i]) / (size * size);
    }
    return fmin(still, moved) <= MOST_STEP * MOST_STEP ? (sqrt(moved) + sqrt(fmin(still, moved))) / 2 : INFINITY;
}

static int by_cost(const void *first, const void *second)
{
    const Pairing *a = first, *b = second;

    return a->cost != b->cost     ? FFDIFFSIGN(a->cost, b->cost)
           : a->track != b->track ? a->track - b->track
                                  : a->face - b->face;
}

static int add_sight(const CUDAFaceTracker *t, FaceTrack *track, CUDASighting *face, int id)
{
    Sight *list = av_fast_realloc(track->sights, &track->allocated, (track->count + 1) * sizeof(*list));

    if (!list)
        return AVERROR(ENOMEM);
    face->id             = id;
    track->sights        = list;
    list[track->count++] = (Sight){t->latest, *face};
    return 0;
}

/// The nearest pairs go first.
static int continue_tracks(CUDAFaceTracker *t, CUDATracks *faces)
{
    Pairing *pairs = NULL;
    int count = 0, ret = 0;

    for (int n = 0; n < t->nb_tracks; n++) {
        const Sight *last = last_of(&t->tracks[n]);
        double drift[2];

        drift_of(&t->tracks[n], t->latest.time, drift);
        for (int i = 0; i < faces->count && is_open(t, &t->tracks[n]); i++) {
            const Pairing pair = {distance_of(&last->face, drift, &faces->at[i]) +
                                      STALENESS * seconds(t->latest.time - last->at.time),
                                  n, i};

            if (isfinite(pair.cost) && !av_dynarray2_add((void **)&pairs, &count, sizeof(pair), (const uint8_t *)&pair))
                return AVERROR(ENOMEM);
        }
    }
    if (count)
        qsort(pairs, count, sizeof(*pairs), by_cost);
    for (int n = 0; n < count && ret >= 0; n++) {
        FaceTrack *track   = &t->tracks[pairs[n].track];
        CUDASighting *face = &faces->at[pairs[n].face];

        if (face->id < 0 && last_of(track)->at.frame < t->latest.frame)
            ret = add_sight(t, track, face, track->sights->face.id);
    }
    av_free(pairs);
    return ret;
}

static int start_track(void *log, CUDAFaceTracker *t, CUDASighting *face)
{
    FaceTrack *list;

    if (t->nb_tracks == CUDA_MAX_FRAME_BOXES) {
        av_log(log, AV_LOG_ERROR, "More than %d faces are followed at once. Raise min_confidence.\n", t->nb_tracks);
        return AVERROR(EINVAL);
    }
    if (!(list = av_realloc_array(t->tracks, t->nb_tracks + 1, sizeof(*list))))
        return AVERROR(ENOMEM);
    t->tracks          = list;
    list[t->nb_tracks] = (FaceTrack){.first_seen = t->latest.frame, .from = t->shot_start, .until = INT64_MAX};
    if (add_sight(t, &list[t->nb_tracks], face, t->last_id % INT_MAX + 1) < 0)
        return AVERROR(ENOMEM);
    t->last_id = face->id;
    t->nb_tracks++;
    return 0;
}

static void read_luma(void *opaque, float *points, int of_previous)
{
    const CUDAFaceTracker *t = opaque;

    memcpy(points, t->luma[of_previous], sizeof(*t->luma));
}

/// Only a cut that is certain takes cover away.
static void follow_cuts(CUDAFaceTracker *t, const float *luma, int is_first)
{
    double difference = 0;

    memcpy(t->luma[1], is_first ? luma : t->luma[0], sizeof(*t->luma));
    memcpy(t->luma[0], luma, sizeof(*t->luma));
    for (int i = 0; i < FF_ARRAY_ELEMS(*t->luma); i++)
        difference += fabsf(luma[i] - t->luma[1][i]) / (CUT_LATTICE * CUT_LATTICE);
    t->cuts.ratio = CUT_USUAL_RATIO;
    switch (ff_cuda_cuts_step(&t->cuts, difference, &(CutPictures){read_luma, t})) {
    case CUT_SUSPECT:
        t->suspect = t->latest.frame;
        break;
    case CUT_FOUND:
        t->shot_start = t->suspect;
        for (int n = 0; n < t->nb_tracks; n++) {
            FaceTrack *track = &t->tracks[n];

            if (track->first_seen < t->shot_start)
                track->until = FFMIN(track->until, t->shot_start);
            else
                track->from = t->shot_start;
        }
        break;
    default:
        break;
    }
}

int ff_cuda_tracker_add(void *log, CUDAFaceTracker *t, FaceMoment now, CUDATracks *faces,
                        const float luma[CUT_LATTICE * CUT_LATTICE])
{
    const int is_first = !t->latest.frame;
    int ret;

    t->waiting[t->nb_waiting++] = t->latest = now;
    follow_cuts(t, luma, is_first);
    for (int i = 0; i < faces->count; i++)
        faces->at[i].id = -1;
    ret = continue_tracks(t, faces);
    for (int i = 0; i < faces->count && ret >= 0; i++)
        if (faces->at[i].id < 0)
            ret = start_track(log, t, &faces->at[i]);
    return ret;
}

int ff_cuda_tracker_is_ready(const CUDAFaceTracker *t)
{
    const int settled = t->nb_waiting - 1 - (t->lookahead ? SETTLING : 0);

    return t->nb_waiting == TRACKER_MOST_WAITING ||
           (settled >= 0 && t->waiting[settled].time - t->waiting[0].time >= t->lookahead);
}

static CUDASighting in_doubt(CUDASighting face, int64_t unseen)
{
    const double growth[2] = {DOUBT * seconds(unseen) * size_of(&face, 0), DOUBT * seconds(unseen) * size_of(&face, 1)};

    for (int i = 0; i < 4; i++)
        face.box[i] += i < 2 ? -growth[i] : growth[i - 2];
    face.is_inferred = 1;
    return face;
}

static CUDASighting between(const Sight *a, const Sight *b, int64_t time)
{
    CUDASighting face = a->face;

    for (int i = 0; i < 4; i++)
        face.box[i] += (b->face.box[i] - a->face.box[i]) * (double)(time - a->at.time) / (b->at.time - a->at.time);
    face.confidence = FFMAX(a->face.confidence, b->face.confidence);
    return in_doubt(face, FFMIN(time - a->at.time, b->at.time - time));
}

static CUDASighting beyond(const FaceTrack *track, const Sight *end, int64_t time)
{
    CUDASighting face = in_doubt(end->face, llabs(time - end->at.time));
    double drift[2];

    drift_of(track, time, drift);
    for (int i = 0; i < 2; i++)
        face.box[i + 2 * (drift[i] > 0)] += drift[i];
    return face;
}

/// Whether the face's cover has ended for good.
static int is_over(const CUDAFaceTracker *t, const FaceTrack *track, FaceMoment now)
{
    const int64_t unseen = now.time - last_of(track)->at.time;
    // What may be a cut may also be a flash, so it does not shorten the gap.
    const int may_return = t->latest.time - last_of(track)->at.time <= t->max_gap;

    return now.frame >= track->until || (unseen > t->lookahead && !may_return);
}

/// Returns whether the track has a box in the oldest frame.
static int find_box(const CUDAFaceTracker *t, const FaceTrack *track, CUDASighting *box)
{
    const FaceMoment now = t->waiting[0];
    const Sight *next    = track->sights;

    while (next < last_of(track) && next->at.frame < now.frame)
        next++;
    if (next->at.frame == now.frame)
        *box = next->face;
    else if (next->at.frame < now.frame || next == track->sights)
        *box = beyond(track, next, now.time);
    else
        *box = between(next - 1, next, now.time);
    // A frame is shown until the next one.
    return now.frame >= track->first_seen ||
           (now.frame >= track->from && next->at.time - t->waiting[1].time < t->lookahead);
}

/// Forgets what is too far before the latest sight that is not in the future.
static void forget_sights(FaceTrack *track, int64_t time)
{
    int latest = track->count - 1, first = 0;

    while (latest && track->sights[latest].at.time > time)
        latest--;
    while (first < latest - 1 && track->sights[latest].at.time - track->sights[first].at.time > SPEED_SPAN)
        first++;
    memmove(track->sights, track->sights + first, (track->count -= first) * sizeof(Sight));
}

int ff_cuda_tracker_take(CUDAFaceTracker *t, CUDATracks *boxes)
{
    int kept = 0, ret = 0;

    boxes->count = 0;
    for (int n = 0; n < t->nb_tracks; n++) {
        FaceTrack *track = &t->tracks[n];
        CUDASighting box;

        if (is_over(t, track, t->waiting[0])) {
            av_free(track->sights);
            continue;
        }
        if (find_box(t, track, &box) && ret >= 0)
            ret = ff_cuda_tracks_add(boxes, box);
        forget_sights(track, t->waiting[0].time);
        t->tracks[kept++] = *track;
    }
    t->nb_tracks = kept;
    memmove(t->waiting, t->waiting + 1, --t->nb_waiting * sizeof(*t->waiting));
    return ret;
}

void ff_cuda_tracker_free(CUDAFaceTracker *t)
{
    while (t->nb_tracks)
        av_free(t->tracks[--t->nb_tracks].sights);
    av_freep(&t->tracks);
}
