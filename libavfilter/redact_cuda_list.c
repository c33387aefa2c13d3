/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * redact_cuda's file of boxes.
 */

#include <math.h>
#include <string.h>

#include "filters.h"
#include "redact_cuda_list.h"

#define DIGITS "0123456789"

int ff_redact_list_check_places(AVFilterContext *ctx, const RedactList *l, int width, int height)
{
    const float right = l->are_fractions ? 1 : width, bottom = l->are_fractions ? 1 : height;
    const int count = l->tracks.count;
    int outside = 0, tiny = 0;

    for (int i = 0; i < count; i++) {
        const float *box = l->tracks.at[i].box;

        outside += box[0] >= right || box[1] >= bottom || box[2] <= 0 || box[3] <= 0;
        tiny += !l->are_fractions && box[2] <= 1 && box[3] <= 1;
    }
    if (count && (outside == count || tiny == count)) {
        av_log(
            ctx, AV_LOG_ERROR,
            "The boxes of %s all miss the picture of %dx%d. They must be in its pixels, so scale after this filter.\n",
            l->path, width, height);
        return AVERROR(EINVAL);
    }
    if (outside)
        av_log(ctx, AV_LOG_WARNING,
               "%d of the %d boxes lie outside the picture of %dx%d. Were they found at another size?\n", outside,
               count, width, height);
    return 0;
}

/// Labels can match only what frames carry.
static int lacks_numbers(const char *classes, int is_alone)
{
    return is_alone ? classes[strspn(classes, DIGITS "|,")] : !strpbrk(classes, DIGITS);
}

int ff_redact_list_load(AVFilterContext *ctx, RedactList *l, const CUDABoxChoice *choice, int is_alone)
{
    CUDABoxReader reader = {ctx, choice, FFMIN(l->first_frame, 1), &l->tracks};
    const int ret        = ff_cuda_read_boxes(&reader, l->path);

    if (ret < 0)
        return ret;
    l->are_fractions = reader.is_yolo;
    if (!reader.nb_read && is_alone) {
        av_log(ctx, AV_LOG_ERROR,
               "%s has no boxes, as after a failed export. If the detector may find nothing, give carried=1.\n",
               l->path);
        return AVERROR(EINVAL);
    }
    if (reader.has_classes && lacks_numbers(choice->classes, is_alone)) {
        av_log(ctx, AV_LOG_ERROR, "The classes in %s are numbers. Give them so, as in classes=0|2.\n", l->path);
        return AVERROR(EINVAL);
    }
    if (!l->tracks.count)
        av_log(ctx, AV_LOG_WARNING, "%s has %d boxes, of which none is to be hidden.\n", l->path, reader.nb_read);
    return 0;
}

/// The boxes may well have been found in the same frames, so these are no errors.
static void warn_of_timing(AVFilterContext *ctx, const RedactList *l, int64_t count)
{
    if (l->frame_rate.num ? l->timing.loses_times : l->timing.is_selected || l->timing.has_new_rate)
        av_log(
            ctx, AV_LOG_WARNING,
            "An earlier filter may drop or add frames. If the boxes are for the clip's own, they will miss: put it after this filter.\n");
    if (l->timing.is_trimmed && l->number - count <= 1)
        av_log(
            ctx, AV_LOG_WARNING,
            "The start may be cut off, yet the first frame gets the file's first boxes. If those are for the whole clip, they will miss: put -ss after -i, or give first_frame.\n");
}

int ff_redact_list_number(AVFilterContext *ctx, RedactList *l, const AVFrame *frame, int64_t count)
{
    const double time     = TS2T(frame->pts, ctx->inputs[0]->time_base);
    const int64_t skipped = l->skipped;
    const int is_first    = !l->is_numbering;
    const RedactTiming *t = &l->timing;

    if (l->frame_rate.num && isnan(time)) {
        av_log(ctx, AV_LOG_ERROR, "frame_rate needs frames with timestamps.\n");
        return AVERROR(EINVAL);
    }
    if (l->frame_rate.num)
        l->skipped = llrint(av_clipd(time * av_q2d(l->frame_rate), INT_MIN, INT_MAX)) - count;
    l->number       = l->first_frame + count + l->skipped;
    l->is_numbering = 1;
    if (is_first) {
        l->timing = ff_redact_timing(ctx);
        warn_of_timing(ctx, l, count);
    }
    if (l->skipped == skipped || t->is_selected || (is_first && t->is_trimmed) || (count && t->has_new_rate))
        return 0;
    av_log(
        ctx, AV_LOG_ERROR,
        "frame_rate gives the frame at %g s the number %" PRId64 " and not %" PRId64
        ", though no filter has left frames out. The clip starts late, or its rate differs or varies. Leave out frame_rate, so that frames are counted from first_frame; or if you seek, leave out -noaccurate_seek.\n",
        time, l->number, l->first_frame + count + skipped);
    return AVERROR(EINVAL);
}

int ff_redact_list_end(AVFilterContext *ctx, const RedactList *l)
{
    const CUDATracks *t = &l->tracks;

    if (!t->count || !l->is_numbering || t->at[t->count - 1].frame <= l->number)
        return 0;
    av_log(
        ctx, t->at[0].frame > l->number ? AV_LOG_ERROR : AV_LOG_WARNING,
        "The video ends at frame %" PRId64
        ", and the boxes are for frames %d to %d. They count every frame of the clip, so put -ss after -i, and fps after this filter.\n",
        l->number, t->at[0].frame, t->at[t->count - 1].frame);
    return t->at[0].frame > l->number ? AVERROR(EINVAL) : 0;
}
