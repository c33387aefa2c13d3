/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Boxes by frame number, and the bridges across the gaps in their tracks.
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "libavutil/common.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "regions/tracks.h"

int ff_cuda_tracks_add(CUDATracks *t, CUDASighting sighting)
{
    CUDASighting *list = av_fast_realloc(t->at, &t->allocated, sizeof(*list) << av_ceil_log2(t->count + 1));

    if (!list)
        return AVERROR(ENOMEM);
    t->at            = list;
    list[t->count++] = sighting;
    return 0;
}

/// Also for bridges, which start with a sighting.
static int by_frame(const void *a, const void *b)
{
    return FFDIFFSIGN(((const CUDASighting *)a)->frame, ((const CUDASighting *)b)->frame);
}

/// The box settles ties, so that the order of a file's lines is immaterial.
static int by_frame_and_track(const void *a, const void *b)
{
    const CUDASighting *first = a, *second = b;
    int order = first->frame != second->frame ? by_frame(a, b) : FFDIFFSIGN(first->id, second->id);

    for (int i = 0; i < 4 && !order && first->id >= 0; i++)
        order = FFDIFFSIGN(first->box[i], second->box[i]);
    return order;
}

/// Walks the sorted sightings with a hash table of each track's latest.
static int find_bridges(CUDATracks *t)
{
    const int bits = av_log2(t->count) + 2;
    int *latest    = av_calloc(1 << bits, sizeof(*latest)); // its place + 1
    int ret        = latest ? 0 : AVERROR(ENOMEM);

    for (int i = 0; i < t->count && ret >= 0; i++) {
        const CUDASighting *s = &t->at[i];
        unsigned slot         = s->id * 0x9e3779b1U >> (32 - bits);

        if (s->id < 0)
            continue;
        while (latest[slot] && t->at[latest[slot] - 1].id != s->id)
            slot = (slot + 1) % (1 << bits);
        if (latest[slot] && s->frame - 1 > t->at[latest[slot] - 1].frame &&
            !av_dynarray2_add((void **)&t->bridges, &t->nb_bridges, sizeof(*t->bridges),
                              (const uint8_t *)&(CUDABridge){t->at[latest[slot] - 1], *s}))
            ret = AVERROR(ENOMEM);
        latest[slot] = i + 1;
    }
    av_free(latest);
    return ret;
}

int ff_cuda_tracks_sort(void *log, CUDATracks *t)
{
    int in_order = 1;

    while (in_order < t->count && by_frame_and_track(&t->at[in_order - 1], &t->at[in_order]) <= 0)
        in_order++;
    if (in_order < t->count)
        qsort(t->at, t->count, sizeof(*t->at), by_frame_and_track);
    t->last_frame = INT64_MAX;
    for (int i = CUDA_MAX_FRAME_BOXES; i < t->count; i++) {
        if (t->at[i].frame == t->at[i - CUDA_MAX_FRAME_BOXES].frame) {
            av_log(log, AV_LOG_ERROR, "Frame %d has more than %d boxes. Raise min_confidence.\n", t->at[i].frame,
                   CUDA_MAX_FRAME_BOXES);
            return AVERROR(EINVAL);
        }
    }
    return find_bridges(t);
}

int ff_cuda_tracks_find(const CUDATracks *t, int64_t frame)
{
    int low = 0, high = t->count;

    while (low < high) {
        const int middle = (low + high) / 2;

        if (t->at[middle].frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int ff_cuda_tracks_bridge(CUDATracks *t, int64_t frame, int (*visit)(void *opaque, const CUDASighting *box),
                          void *opaque)
{
    int ret = 0;

    if (frame < t->last_frame && t->nb_bridges) {
        qsort(t->bridges, t->nb_bridges, sizeof(*t->bridges), by_frame);
        t->nb_over = t->nb_begun = 0;
    }
    t->last_frame = frame;
    while (t->nb_begun < t->nb_bridges && t->bridges[t->nb_begun].from.frame < frame)
        t->nb_begun++;
    for (int i = t->nb_over; i < t->nb_begun && ret >= 0; i++) {
        const CUDABridge b = t->bridges[i];
        const double along = (double)(frame - b.from.frame) / (b.to.frame - b.from.frame);
        CUDASighting box   = {.id = b.from.id, .confidence = NAN, .is_inferred = 1};

        if (frame >= b.to.frame) {
            t->bridges[i]            = t->bridges[t->nb_over];
            t->bridges[t->nb_over++] = b;
            continue;
        }
        for (int k = 0; k < 4; k++)
            box.box[k] = b.from.box[k] + along * (b.to.box[k] - b.from.box[k]);
        box.frame = frame;
        ret       = visit(opaque, &box);
    }
    return ret;
}

void ff_cuda_tracks_forget(CUDATracks *t, int64_t before)
{
    const int first = ff_cuda_tracks_find(t, before);

    t->count -= first;
    if (first)
        memmove(t->at, t->at + first, t->count * sizeof(*t->at));
}

void ff_cuda_tracks_free(CUDATracks *t)
{
    av_free(t->at);
    av_free(t->bridges);
    *t = (CUDATracks){0};
}
