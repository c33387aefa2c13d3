/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The boxes that a frame carries.
 */

#include <math.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/detection_bbox.h"
#include "libavutil/log.h"

#include "core/orientation.h"
#include "regions/carried.h"

#define TRACK_LABEL    "track "
#define INFERRED_LABEL "inferred"

static const char *motion_key(const AVFrame *frame, const char *name)
{
    char key[64];
    const AVDictionaryEntry *entry;

    snprintf(key, sizeof(key), "lavfi.framediff_cuda.%s", name);
    entry = av_dict_get(frame->metadata, key, NULL, 0);
    return entry ? entry->value : NULL;
}

/// @param text inclusive boxes as x1,y1,x2,y2, joined by '|'
static int add_regions(void *log, CUDATracks *tracks, const char *text, int number, const CUDABoxMap *map)
{
    int ret = 0;

    for (int x1, y1, x2, y2, used; text && *text && ret >= 0; text += used + !!text[used]) {
        double box[4];

        if (av_sscanf(text, "%5d,%5d,%5d,%5d%n", &x1, &y1, &x2, &y2, &used) < 4) {
            av_log(log, AV_LOG_ERROR, "Cannot read the frame's regions: '%.100s'.\n", text);
            return AVERROR_INVALIDDATA;
        }
        memcpy(box, (double[]){x1, y1, x2 + 1, y2 + 1}, sizeof(box));
        ff_cuda_map_box(map, box);
        ret = ff_cuda_tracks_add(tracks, (CUDASighting){number, -1, {box[0], box[1], box[2], box[3]}, NAN});
    }
    return ret;
}

static int add_motion(void *log, CUDATracks *tracks, const AVFrame *frame, int number)
{
    static const char *const edges[] = {"x1", "y1", "x2", "y2"};
    char all[64]                     = "";
    CUDAStamp stamp;
    int ret;

    ff_cuda_stamp_read(&stamp, frame, CUDA_REGIONS);
    if (motion_key(frame, "nb_regions"))
        return (ret = add_regions(log, tracks, motion_key(frame, "regions"), number, &stamp.map)) < 0
                   ? ret
                   : add_regions(log, tracks, motion_key(frame, "more_regions"), number, &stamp.map);
    for (int i = 0; i < 4 && motion_key(frame, edges[i]); i++)
        av_strlcatf(all, sizeof(all), "%s%s", i ? "," : "", motion_key(frame, edges[i]));
    return add_regions(log, tracks, all, number, &stamp.map);
}

int ff_cuda_carries(const AVFrame *frame, enum CUDABoxKind kind)
{
    return ff_cuda_stamp_read(&(CUDAStamp){0}, frame, kind) ||
           (kind == CUDA_REGIONS ? !!motion_key(frame, "changed")
                                 : !!av_frame_get_side_data(frame, AV_FRAME_DATA_DETECTION_BBOXES));
}

static CUDASighting sighting_of(const AVDetectionBBox *b, int number)
{
    CUDASighting s = {number,
                      -1,
                      {b->x, b->y, (float)b->x + b->w, (float)b->y + b->h},
                      b->detect_confidence.den ? av_q2d(b->detect_confidence) : NAN};

    for (int i = 0; i < FFMIN(b->classify_count, AV_NUM_DETECTION_BBOX_CLASSIFY); i++) {
        av_sscanf(b->classify_labels[i], TRACK_LABEL "%10d", &s.id);
        s.is_inferred |= !strcmp(b->classify_labels[i], INFERRED_LABEL);
    }
    return s;
}

int ff_cuda_carried_boxes(void *log, CUDATracks *tracks, const CUDABoxChoice *choice, const AVFrame *frame, int number)
{
    const AVFrameSideData *data       = av_frame_get_side_data(frame, AV_FRAME_DATA_DETECTION_BBOXES);
    const AVDetectionBBoxHeader *list = data ? (const AVDetectionBBoxHeader *)data->data : NULL;
    int ret                           = add_motion(log, tracks, frame, number);

    if (list && list->nb_bboxes > CUDA_MAX_FRAME_BOXES) {
        av_log(log, AV_LOG_ERROR, "Frame %d has more than %d boxes.\n", number, CUDA_MAX_FRAME_BOXES);
        return AVERROR(EINVAL);
    }
    for (int i = 0; list && i < list->nb_bboxes && ret >= 0; i++) {
        const AVDetectionBBox *b = av_get_detection_bbox(list, i);

        if (ff_cuda_box_is_chosen(choice, b->detect_confidence.den ? av_q2d(b->detect_confidence) : NAN,
                                  *b->detect_label ? b->detect_label : NULL))
            ret = ff_cuda_tracks_add(tracks, sighting_of(b, number));
    }
    return ret < 0 || !list ? ret : list->nb_bboxes;
}

static CUDABoxMap upright_to_stored(const AVFrame *frame)
{
    const int orientation = ff_cuda_orientation_of(frame), size[2] = {frame->width, frame->height};
    CUDABoxMap map = {.transposes = !!(orientation & CUDA_TRANSPOSE)};

    for (int axis = 0; axis < 2; axis++) {
        const int flips = !!(orientation & CUDA_FLIP_X << axis);

        map.scale[axis]  = flips ? -size[axis] : size[axis];
        map.offset[axis] = flips * size[axis];
    }
    return map;
}

int ff_cuda_carry_detections(AVFrame *frame, const CUDATracks *boxes, const char *label, const char *producer)
{
    AVDetectionBBoxHeader *list = boxes->count ? av_detection_bbox_create_side_data(frame, boxes->count) : NULL;
    const CUDABoxMap map        = upright_to_stored(frame);

    if (boxes->count && !list)
        return AVERROR(ENOMEM);
    for (int n = 0; n < boxes->count; n++) {
        const CUDASighting *s = &boxes->at[n];
        AVDetectionBBox *b    = av_get_detection_bbox(list, n);
        int place[4];

        ff_cuda_place_box(&map, s->box, place);
        *b = (AVDetectionBBox){place[0],
                               place[1],
                               place[2],
                               place[3],
                               .detect_confidence    = {s->confidence * 1000000, 1000000},
                               .classify_count       = 1 + s->is_inferred,
                               .classify_confidences = {{1, 1}, {1, 1}}};
        av_strlcpy(b->detect_label, label, sizeof(b->detect_label));
        snprintf(b->classify_labels[0], sizeof(*b->classify_labels), TRACK_LABEL "%d", s->id);
        if (s->is_inferred)
            av_strlcpy(b->classify_labels[1], INFERRED_LABEL, sizeof(*b->classify_labels));
    }
    if (list)
        av_strlcpy(list->source, producer ? producer : "", sizeof(list->source));
    return ff_cuda_stamp_new(frame, CUDA_DETECTIONS, producer);
}
