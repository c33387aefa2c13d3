/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The stamp that says which picture a frame's boxes were measured on.
 */

#include <math.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/detection_bbox.h"

#include "core/orientation.h"
#include "regions/stamp.h"

#define MAP_UNIT 1e9 ///< the map is written in whole numbers of this part, which no locale changes
#define FAR      1e9 ///< coordinates up to this fit an int, and so do their differences

static const char *const keys[CUDA_NB_BOX_KINDS] = {"lavfi.stamp.regions", "lavfi.stamp.detections"};

static int write_stamp(AVFrame *frame, enum CUDABoxKind kind, const CUDAStamp *s)
{
    char *text = av_asprintf("%dx%d %d %d %.0f %.0f %.0f %.0f %s", s->width, s->height, s->orientation,
                             s->map.transposes, s->map.scale[0] * MAP_UNIT, s->map.scale[1] * MAP_UNIT,
                             s->map.offset[0] * MAP_UNIT, s->map.offset[1] * MAP_UNIT, s->producer);

    return text ? av_dict_set(&frame->metadata, keys[kind], text, AV_DICT_DONT_STRDUP_VAL) : AVERROR(ENOMEM);
}

int ff_cuda_stamp_new(AVFrame *frame, enum CUDABoxKind kind, const char *producer)
{
    return write_stamp(frame, kind,
                       &(CUDAStamp){frame->width, frame->height, ff_cuda_orientation_of(frame), CUDA_SAME_PLACE,
                                    producer ? producer : ""});
}

int ff_cuda_stamp_read(CUDAStamp *s, const AVFrame *frame, enum CUDABoxKind kind)
{
    const AVDictionaryEntry *entry = av_dict_get(frame->metadata, keys[kind], NULL, 0);
    long long n[4];
    int transposes, used = 0;

    *s = (CUDAStamp){.map = CUDA_SAME_PLACE, .producer = ""};
    if (!entry)
        return 0;
    if (av_sscanf(entry->value, "%5dx%5d %9d %1d %18lld %18lld %18lld %18lld %n", &s->width, &s->height,
                  &s->orientation, &transposes, &n[0], &n[1], &n[2], &n[3], &used) < 8) {
        s->width = 0;
        return 1;
    }
    s->map      = (CUDABoxMap){{n[0] / MAP_UNIT, n[1] / MAP_UNIT}, {n[2] / MAP_UNIT, n[3] / MAP_UNIT}, !!transposes};
    s->producer = entry->value + used;
    return 1;
}

int ff_cuda_stamp_fits(const CUDAStamp *s, const AVFrame *frame)
{
    return s->width == frame->width && s->height == frame->height && s->orientation == ff_cuda_orientation_of(frame);
}

void ff_cuda_map_box(const CUDABoxMap *map, double box[4])
{
    const double from[4] = {box[0], box[1], box[2], box[3]};

    for (int i = 0; i < 4; i++) // a flip swaps the sides
        box[i ^ (map->scale[i & 1] < 0) << 1] = map->offset[i & 1] + map->scale[i & 1] * from[i ^ map->transposes];
}

void ff_cuda_place_box(const CUDABoxMap *map, const float box[4], int place[4])
{
    double mapped[4] = {box[0], box[1], box[2], box[3]};

    ff_cuda_map_box(map, mapped);
    for (int i = 0; i < 2; i++) {
        place[i]     = lrint(av_clipd(mapped[i], -FAR, FAR));
        place[i + 2] = FFMAX(lrint(av_clipd(mapped[i + 2], -FAR, FAR)) - place[i], 1);
    }
}

static CUDABoxMap one_after_other(const CUDABoxMap *first, const CUDABoxMap *second)
{
    CUDABoxMap both = {.transposes = first->transposes ^ second->transposes};

    for (int i = 0; i < 2; i++) {
        both.scale[i]  = second->scale[i] * first->scale[i ^ second->transposes];
        both.offset[i] = second->scale[i] * first->offset[i ^ second->transposes] + second->offset[i];
    }
    return both;
}

/// The side data is the frame's own copy.
static void move_detections(AVFrame *frame, const CUDABoxMap *map)
{
    const AVFrameSideData *data       = av_frame_get_side_data(frame, AV_FRAME_DATA_DETECTION_BBOXES);
    const AVDetectionBBoxHeader *list = data ? (const AVDetectionBBoxHeader *)data->data : NULL;

    for (int n = 0; list && n < list->nb_bboxes; n++) {
        AVDetectionBBox *b = av_get_detection_bbox(list, n);
        double box[4]      = {b->x, b->y, (double)b->x + b->w, (double)b->y + b->h};

        ff_cuda_map_box(map, box);
        for (int i = 0; i < 4; i++) // outwards, but not for the error of a double
            box[i] = av_clipd(i < 2 ? floor(box[i] + 1e-6) : ceil(box[i] - 1e-6), -FAR, FAR);
        b->x = box[0];
        b->y = box[1];
        b->w = box[2] - box[0];
        b->h = box[3] - box[1];
    }
}

int ff_cuda_stamps_move(AVFrame *out, const AVFrame *in, const CUDABoxMap *map)
{
    int ret = 0;

    move_detections(out, map);
    for (int kind = 0; kind < CUDA_NB_BOX_KINDS && ret >= 0; kind++) {
        CUDAStamp s;

        if (!ff_cuda_stamp_read(&s, in, kind))
            continue;
        // A stamp that does not fit must not come to fit by chance, so it loses its size.
        s   = (CUDAStamp){ff_cuda_stamp_fits(&s, in) ? out->width : 0, out->height, ff_cuda_orientation_of(out),
                        kind == CUDA_DETECTIONS ? s.map : one_after_other(&s.map, map), s.producer};
        ret = write_stamp(out, kind, &s);
    }
    return ret;
}
