/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The record of a redaction.
 */

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "libavutil/common.h"
#include "libavutil/mem.h"
#include "libavutil/opt.h"
#include "libavutil/tree.h"

#include "blur/audit.h"
#include "core/json.h"

/// Its times are those of its first and last frame.
typedef struct Span {
    int64_t first_frame, last_frame;
    double first_time, last_time;
} Span;

typedef struct Track {
    int id, is_spared;
    Span whole, unseen; ///< the latter since it was last seen
    int64_t nb_seen;
    float least_confidence;
    Span *gaps;
    int nb_gaps;
} Track;

typedef struct Printer {
    AVBPrint *out;
    int count;
} Printer;

/// A track starts with its id.
static int by_id(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const int *)a, *(const int *)b);
}

static void extend(Span *span, const CUDAAudit *a)
{
    *span = (Span){span->first_frame ? span->first_frame : a->nb_frames, a->nb_frames,
                   span->first_frame ? span->first_time : a->time, a->time};
}

static Track *track_of(CUDAAudit *a, int id)
{
    Track *track = av_tree_find(a->tracks, &id, by_id, NULL);
    struct AVTreeNode *node;

    if (track || !(node = av_tree_node_alloc()))
        return track;
    if ((track = av_memdup(&(Track){id, .least_confidence = NAN}, sizeof(*track))))
        av_tree_insert(&a->tracks, track, by_id, &node);
    av_free(node);
    return track;
}

int ff_cuda_audit_box(CUDAAudit *a, const CUDASighting *box, int is_spared)
{
    Track *t = box->id < 0 ? NULL : track_of(a, box->id);

    a->nb_untracked += box->id < 0;
    if (!t)
        return box->id < 0 ? 0 : AVERROR(ENOMEM);
    t->is_spared = is_spared;
    extend(&t->whole, a);
    if (box->is_inferred) {
        extend(&t->unseen, a);
        return 0;
    }
    if (t->nb_seen++ && t->unseen.first_frame &&
        !av_dynarray2_add((void **)&t->gaps, &t->nb_gaps, sizeof(Span), (const uint8_t *)&t->unseen))
        return AVERROR(ENOMEM);
    t->unseen           = (Span){0};
    t->least_confidence = fminf(t->least_confidence, box->confidence);
    return 0;
}

int ff_cuda_audit_has(const CUDAAudit *a, int id)
{
    return !!av_tree_find(a->tracks, &id, by_id, NULL);
}

static void print_number(AVBPrint *out, const char *key, const char *format, double value)
{
    av_bprintf(out, ", \"%s\": ", key);
    av_bprintf(out, isfinite(value) ? format : "null", value);
}

static void print_span(AVBPrint *out, const Span *span)
{
    av_bprintf(out, "\"first_frame\": %" PRId64 ", \"last_frame\": %" PRId64, span->first_frame, span->last_frame);
    print_number(out, "first_time", "%f", span->first_time);
    print_number(out, "last_time", "%f", span->last_time);
}

static int print_track(void *opaque, void *element)
{
    Printer *p     = opaque;
    const Track *t = element;

    av_bprintf(p->out, "%s\n    {\"id\": %d, \"spared\": %s, ", p->count++ ? "," : "", t->id,
               t->is_spared ? "true" : "false");
    print_span(p->out, &t->whole);
    av_bprintf(p->out, ", \"seen\": %" PRId64, t->nb_seen);
    print_number(p->out, "least_confidence", "%.3f", t->least_confidence);
    av_bprintf(p->out, ", \"gaps\": [");
    for (int i = 0; i < t->nb_gaps; i++) {
        av_bprintf(p->out, i ? ", {" : "{");
        print_span(p->out, &t->gaps[i]);
        av_bprintf(p->out, "}");
    }
    av_bprintf(p->out, "]}");
    return 0;
}

/// The name that a user would write, if the value has one.
static const char *name_of(void *options, const AVOption *option)
{
    int64_t value;

    if (option->unit && av_opt_get_int(options, option->name, 0, &value) >= 0)
        for (const AVOption *o = NULL; (o = av_opt_next(options, o));)
            if (o->type == AV_OPT_TYPE_CONST && !strcmp(o->unit, option->unit) && o->default_val.i64 == value)
                return o->name;
    return NULL;
}

static int print_options(AVBPrint *out, void *options)
{
    int count = 0;

    for (const AVOption *o = NULL; (o = av_opt_next(options, o));) {
        uint8_t *value = NULL;
        int ret;

        // No confidence is too low by default, and that number has 309 digits.
        if (o->type == AV_OPT_TYPE_CONST ||
            (o->type == AV_OPT_TYPE_DOUBLE && o->default_val.dbl < INT_MIN && av_opt_is_set_to_default(options, o)))
            continue;
        if ((ret = av_opt_get(options, o->name, AV_OPT_ALLOW_NULL, &value)) < 0)
            return ret;
        if (!value)
            continue;
        av_bprintf(out, "%s\"%s\": ", count++ ? ", " : "", o->name);
        ff_cuda_json_string(out, name_of(options, o) ? name_of(options, o) : (const char *)value);
        av_free(value);
    }
    return 0;
}

int ff_cuda_audit_print(const CUDAAudit *a, AVBPrint *out, void *options, int is_finished, int hides)
{
    int ret;

    av_bprintf(out, "{\n  \"finished\": %s,\n  \"hides\": %s,\n  \"options\": {", is_finished ? "true" : "false",
               hides ? "true" : "false");
    ret = print_options(out, options);
    av_bprintf(out,
               "},\n  \"frames\": %" PRId64 ",\n  \"frames_changed\": %" PRId64 ",\n  \"untracked_boxes\": %" PRId64
               ",\n  \"tracks\": [",
               a->nb_frames, a->nb_changed, a->nb_untracked);
    av_tree_enumerate(a->tracks, &(Printer){out}, NULL, print_track);
    av_bprintf(out, "\n  ]\n}\n");
    return av_bprint_is_complete(out) ? ret : AVERROR(ENOMEM);
}

static int free_track(void *opaque, void *element)
{
    av_free(((Track *)element)->gaps);
    av_free(element);
    return 0;
}

void ff_cuda_audit_free(CUDAAudit *a)
{
    av_tree_enumerate(a->tracks, NULL, NULL, free_track);
    av_tree_destroy(a->tracks);
    a->tracks = NULL;
}
