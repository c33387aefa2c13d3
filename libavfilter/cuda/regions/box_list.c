/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A file of boxes, and which of them each frame gets.
 */

#include <math.h>
#include <string.h>

#include "libavutil/common.h"
#include "libavutil/log.h"

#include "regions/box_list.h"

#define DIGITS "0123456789"

/// Frames after the last box that suggest a detector which skipped frames, if they are also half of the video.
#define LONG_TAIL 16

/// Labels can match only the boxes that frames carry.
static int lacks_numbers(const char *classes, int is_alone)
{
    return is_alone ? classes[strspn(classes, DIGITS "|,")] : !strpbrk(classes, DIGITS);
}

int ff_cuda_box_list_load(void *log, CUDABoxList *l, const CUDABoxChoice *choice, int may_be_empty, int grows)
{
    CUDABoxReader r = {
        log,       choice, FFMIN(l->first_frame, 1), l->frame_step, l->first_pixel < 0 && !grows ? 1 : l->first_pixel,
        &l->tracks};
    const int ret = ff_cuda_read_boxes(&r, l->path), level = may_be_empty ? AV_LOG_WARNING : AV_LOG_ERROR;
    int with_area = 0;

    if (ret < 0)
        return ret;
    l->are_fractions = r.is_yolo;
    l->has_grown     = r.has_grown;
    l->notes         = r.notes;
    if (r.notes.size[0] && !r.notes.has_count) {
        av_log(log, AV_LOG_ERROR,
               "%s lacks its line with frames=N, so it is cut short, or the search for faces did not finish.\n",
               l->path);
        return AVERROR_INVALIDDATA;
    }
    if (r.has_classes && lacks_numbers(choice->classes, !may_be_empty)) {
        av_log(log, AV_LOG_ERROR, "The classes in %s are numbers. Give them so, as in classes=0|2.\n", l->path);
        return AVERROR(EINVAL);
    }
    for (const CUDASighting *s = l->tracks.at; s < l->tracks.at + l->tracks.count; s++)
        with_area += s->box[0] < s->box[2] && s->box[1] < s->box[3];
    if (with_area)
        return 0;
    if (!r.nb_read && r.notes.has_count) {
        av_log(log, AV_LOG_WARNING, "%s lists no face, so nothing of it is hidden.\n", l->path);
        return 0;
    }
    if (!r.nb_read)
        av_log(log, level,
               "%s has no boxes, as after a failed export. If the detector may find nothing, give carried=1.\n",
               l->path);
    else if (l->tracks.count)
        av_log(log, level, "Nothing would be hidden: no box of %s has an area.\n", l->path);
    else if (r.nb_of_class)
        av_log(log, level, "Nothing would be hidden: min_confidence is %g, and the highest in %s is %g.\n",
               choice->min_confidence, l->path, r.most_confidence);
    else
        av_log(log, level, "Nothing would be hidden: no box of %s is in classes=%s. Its last has the class %.0f.\n",
               l->path, choice->classes, r.last_class);
    return may_be_empty ? 0 : AVERROR(EINVAL);
}

int ff_cuda_box_list_check_places(void *log, const CUDABoxList *l, int width, int height)
{
    const float right = l->are_fractions ? 1 : width, bottom = l->are_fractions ? 1 : height;
    const int count = l->tracks.count;
    int outside = 0, tiny = 0;

    for (int i = 0; i < count; i++) {
        const float *box = l->tracks.at[i].box;

        outside += box[0] >= right || box[1] >= bottom || box[2] <= 0 || box[3] <= 0;
        tiny +=
            !l->are_fractions && box[2] <= 1 + l->has_grown && box[3] <= 1 + l->has_grown; // fractions, taken as pixels
    }
    if (count && (outside == count || tiny == count)) {
        av_log(log, AV_LOG_ERROR,
               "The boxes of %s all miss the picture of %dx%d. They must be in its pixels, or give boxes_size.\n",
               l->path, width, height);
        return AVERROR(EINVAL);
    }
    if (outside)
        av_log(
            log, AV_LOG_WARNING,
            "%d of the %d boxes lie outside the picture of %dx%d. If they were found at another size, give boxes_size.\n",
            outside, count, width, height);
    return 0;
}

/// The boxes may well have been found in the same frames, so these are no errors.
static void warn_of_timing(void *log, const CUDABoxList *l, int64_t count)
{
    if (l->frame_rate.num ? l->timing.may_retime : l->timing.may_skip)
        av_log(log, AV_LOG_WARNING,
               "An earlier filter may drop or add frames. If the boxes are for the clip's own, they will miss: "
               "put it after this filter.\n");
    else if (l->timing.may_cut_start && !l->timing.is_explained && !l->timing.is_chunk && l->number - count <= 1)
        av_log(log, AV_LOG_WARNING,
               "The start may be cut off, yet the first frame gets the file's first boxes. If those are for the "
               "whole clip, they will miss: put -ss after -i, or give first_frame.\n");
}

int ff_cuda_box_list_number(void *log, CUDABoxList *l, double time, int64_t count)
{
    const int64_t skipped = l->skipped;
    const int is_first    = !l->is_numbering;

    if (l->timing.is_chunk && !l->frame_rate.num) {
        av_log(log, AV_LOG_ERROR, "Frames cannot be counted in a chunk. Give frame_rate, or filter from the start.\n");
        return CUDA_NEEDS_WHOLE_VIDEO;
    }
    if (l->frame_rate.num && isnan(time)) {
        av_log(log, AV_LOG_ERROR, "frame_rate needs frames with timestamps.\n");
        return AVERROR(EINVAL);
    }
    if (l->frame_rate.num)
        l->skipped = llrint(av_clipd(time * av_q2d(l->frame_rate), INT_MIN, INT_MAX)) - count;
    l->number       = l->first_frame + count + l->skipped;
    l->is_numbering = 1;
    if (is_first)
        warn_of_timing(log, l, count);
    if (l->notes.has_count && l->number > l->notes.nb_frames) {
        av_log(log, AV_LOG_ERROR,
               "%s is for %" PRId64 " frames, and the video has more. It was made from another clip, or from a part.\n",
               l->path, l->notes.nb_frames);
        return AVERROR(EINVAL);
    }
    if (l->skipped == skipped || (is_first ? l->timing.may_cut_start : l->timing.is_explained))
        return 0;
    av_log(log, AV_LOG_ERROR,
           "frame_rate gives the frame at %g s the number %" PRId64 " and not %" PRId64
           ", though no filter has left frames out. The clip starts late, or its rate differs or varies. Leave out "
           "frame_rate, so that frames are counted from first_frame; or if you seek, leave out -noaccurate_seek.\n",
           time, l->number, l->first_frame + count + skipped);
    return AVERROR(EINVAL);
}

int ff_cuda_box_list_end(void *log, const CUDABoxList *l)
{
    const CUDATracks *t = &l->tracks;
    const int first = t->count ? t->at[0].frame : 0, last = t->count ? t->at[t->count - 1].frame : 0;

    if (l->notes.has_count && l->number < l->notes.nb_frames && !l->timing.is_cut_by_user) {
        av_log(log, AV_LOG_ERROR,
               "%s is for %" PRId64 " frames, and the video ends at frame %" PRId64
               ". Give both passes the same clip; put -ss after -i, and fps after this filter.\n",
               l->path, l->notes.nb_frames, l->number);
        return AVERROR(EINVAL);
    }
    if (!t->count || !l->is_numbering || l->notes.has_count)
        return 0;
    if (l->number >= FFMAX(2LL * last, last + LONG_TAIL))
        av_log(log, AV_LOG_WARNING,
               "The boxes end at frame %d, and the video at frame %" PRId64
               ". If the detector skipped frames, as with vid_stride, give frame_step.\n",
               last, l->number);
    if (last <= l->number || l->timing.is_cut_by_user)
        return 0;
    av_log(log, first > l->number ? AV_LOG_ERROR : AV_LOG_WARNING,
           "The video ends at frame %" PRId64 ", and the boxes are for frames %d to %d. They count every frame of "
           "the clip, so put -ss after -i, and fps after this filter.\n",
           l->number, first, last);
    return first > l->number ? AVERROR(EINVAL) : 0;
}
