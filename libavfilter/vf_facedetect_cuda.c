/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * facedetect_cuda: finds and follows faces in CUDA frames.
 */

#include "libavutil/mem.h"
#include "libavutil/parseutils.h"

#include "core/orientation.h"
#include "faces/finder.h"
#include "faces/tracker.h"
#include "graph/filter.h"
#include "graph/stats_file.h"
#include "regions/box_list.h"
#include "regions/box_notes.h"
#include "regions/carried.h"
#include "video.h"

#define LEAST_SIZE 32
#define MOST_SIZE  8192 ///< so that a tensor's floats can be counted in an int

/// What outlives a rebuild of the graph.
typedef struct History {
    YuNet *net;
    CUDAFaceTracker tracker;
    int64_t input_time, duration; ///< of the latest frame
    int file_size[2];
} History;

typedef struct FaceDetectCUDAContext {
    CUDAFilter f;

    char *model, *size;
    CUDAStatsFile file;
    CUDAFaceFinder finder;
    History h;

    CUDATracks boxes;
} FaceDetectCUDAContext;

static int configure(AVFilterContext *ctx)
{
    FaceDetectCUDAContext *s = ctx->priv;
    int ret;

    s->f.out_format  = CUDA_PASS_THROUGH;
    s->f.finds_boxes = 1;
    if (!s->h.net) {
        if (!(s->h.net = av_mallocz(sizeof(YuNet))))
            return AVERROR(ENOMEM);
        if ((ret = ff_cuda_yunet_load(ctx, s->h.net, s->model)) < 0)
            return ret;
    }
    return ff_cuda_stats_open(ctx, &s->file);
}

static int inherit(AVFilterContext *ctx, AVFilterContext *old)
{
    FaceDetectCUDAContext *s = ctx->priv, *before = old->priv;

    FFSWAP(History, s->h, before->h);
    ff_cuda_stats_inherit(&s->file, &before->file);
    return 0;
}

/// The file is for the first picture, upright.
static int write_boxes(AVFilterContext *ctx, const AVFrame *frame, int64_t number)
{
    FaceDetectCUDAContext *s = ctx->priv;
    int *size                = s->h.file_size;

    if (!size[0]) {
        const int transposes = !!(ff_cuda_orientation_of(frame) & CUDA_TRANSPOSE);

        size[transposes]  = frame->width;
        size[!transposes] = frame->height;
        ff_cuda_write_size_note(s->file.file, size);
    }
    for (int i = 0; i < s->boxes.count; i++)
        ff_cuda_write_box(s->file.file, number, &s->boxes.at[i], size);
    return ff_cuda_stats_flush(ctx, &s->file);
}

static int release_oldest(AVFilterContext *ctx)
{
    FaceDetectCUDAContext *s = ctx->priv;
    AVFrame *frame           = s->f.held[0];
    const int64_t number     = s->h.tracker.waiting[0].frame;
    int ret;

    if ((ret = ff_cuda_tracker_take(&s->h.tracker, &s->boxes)) < 0 ||
        (ret = ff_cuda_carry_detections(frame, &s->boxes, "face", ctx->name)) < 0 ||
        (s->file.file && (ret = write_boxes(ctx, frame, number)) < 0))
        return ret;
    ff_cuda_set_key(&s->f.keys, frame, "faces", "%d", s->boxes.count);
    return ff_cuda_filter_release(ctx, 1);
}

/// Timestamps may stand still or go back, as where clips were joined; the tracker's clock only goes on.
static FaceMoment moment_of(AVFilterContext *ctx, const AVFrame *in)
{
    FaceDetectCUDAContext *s = ctx->priv;
    History *h               = &s->h;
    const int64_t time       = ff_cuda_input_time(ctx, in, h->input_time + h->duration);
    const int64_t step = av_clip64(time > h->input_time ? time - h->input_time : h->duration, 1, 3600LL * AV_TIME_BASE);

    h->input_time = time;
    h->duration   = ff_cuda_input_duration(ctx, in);
    return (FaceMoment){s->f.nb_taken, h->tracker.latest.time + step};
}

static int filter(AVFilterContext *ctx, const AVFrame *in, const AVFrame *second)
{
    FaceDetectCUDAContext *s = ctx->priv;
    CUDAFaceTracker *tracker = &s->h.tracker;
    int ret;

    if (ff_cuda_is_chunk(in)) {
        av_log(ctx, AV_LOG_ERROR, "Faces cannot be followed in a chunk. Filter from the start.\n");
        return CUDA_NEEDS_WHOLE_VIDEO;
    }
    if (av_frame_get_side_data(in, AV_FRAME_DATA_DETECTION_BBOXES)) {
        av_log(ctx, AV_LOG_ERROR,
               "The frames carry detections already. Hide those first, and then drop them with "
               "sidedata=delete:DETECTION_BOUNDING_BOXES.\n");
        return AVERROR(EINVAL);
    }
    if ((ret = ff_cuda_find_faces(&s->f.dev, &s->finder, s->h.net, &s->f.in[0], in)) < 0 ||
        (ret = ff_cuda_filter_output(ctx, in)) < 0 || (ret = ff_cuda_filter_hold(ctx)) < 0)
        return ret;
    ret = ff_cuda_tracker_add(ctx, tracker, moment_of(ctx, in), &s->finder.faces, s->finder.luma);
    while (ret >= 0 && ff_cuda_tracker_is_ready(tracker))
        ret = release_oldest(ctx);
    return ret < 0 ? ret : ff_cuda_filter_detach(ctx, in);
}

static int drain(AVFilterContext *ctx)
{
    const FaceDetectCUDAContext *s = ctx->priv;
    int ret                        = 0;

    while (ret >= 0 && s->f.nb_held)
        ret = release_oldest(ctx);
    return ret;
}

static int end(AVFilterContext *ctx, int is_whole)
{
    FaceDetectCUDAContext *s = ctx->priv;

    if (s->h.tracker.last_id)
        av_log(ctx, AV_LOG_INFO, "%d tracks of faces in %" PRId64 " frames.\n", s->h.tracker.last_id, s->f.nb_taken);
    else
        av_log(ctx, AV_LOG_WARNING, "No face was found in %" PRId64 " frames.\n", s->f.nb_taken);
    if (!s->file.file)
        return 0;
    ff_cuda_write_count_note(s->file.file, s->f.nb_taken);
    return ff_cuda_stats_flush(ctx, &s->file);
}

static int parse_size(AVFilterContext *ctx)
{
    FaceDetectCUDAContext *s = ctx->priv;
    const char *text         = s->size ? s->size : "";
    int size[2] = {0}, used = 0;

    if ((av_sscanf(text, "%5d%n", &size[0], &used) < 1 || text[used]) &&
        av_parse_video_size(&size[0], &size[1], text) < 0)
        size[0] = size[1] = 0;
    s->finder.longer_side = FFMAX(size[0], size[1]);
    if (s->finder.longer_side >= LEAST_SIZE && s->finder.longer_side <= MOST_SIZE)
        return 0;
    av_log(ctx, AV_LOG_ERROR, "Cannot take size=%.100s. Give the longer side, from %d to %d.\n", text, LEAST_SIZE,
           MOST_SIZE);
    return AVERROR(EINVAL);
}

static av_cold int init(AVFilterContext *ctx)
{
    static const CUDAFilterOps ops = {
        .configure = configure, .filter = filter, .drain = drain, .end = end, .inherit = inherit};
    const FaceDetectCUDAContext *s = ctx->priv;
    const int ret                  = parse_size(ctx);

    if (!s->model) {
        av_log(ctx, AV_LOG_ERROR, "Give model, the path of YuNet's ONNX file. 'make models' downloads it.\n");
        return AVERROR(EINVAL);
    }
    return ret < 0 ? ret : ff_cuda_filter_init(ctx, &ops, NULL);
}

static av_cold void uninit(AVFilterContext *ctx)
{
    FaceDetectCUDAContext *s = ctx->priv;

    ff_cuda_filter_uninit(ctx);
    ff_cuda_stats_close(&s->file);
    ff_cuda_face_finder_uninit(&s->finder);
    ff_cuda_tracker_free(&s->h.tracker);
    ff_cuda_tracks_free(&s->boxes);
    av_freep(&s->h.net);
}

static int query_formats(const AVFilterContext *ctx, AVFilterFormatsConfig **cfg_in, AVFilterFormatsConfig **cfg_out)
{
    return ff_cuda_filter_formats(ctx, cfg_in, cfg_out, AV_PIX_FMT_CUDA, CUDA_AS_INPUT, CUDA_AS_INPUT);
}

// clang-format off
#define OFFSET(x) offsetof(FaceDetectCUDAContext, x)
static const AVOption facedetect_cuda_options[] = {
    { "model", "YuNet's ONNX file", OFFSET(model), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { "size", "longer side of the picture that is searched, or WxH; a larger picture is scaled down to it", OFFSET(size), AV_OPT_TYPE_STRING, { .str = "1920" }, .flags = CUDA_OPTION },
    { "min_confidence", "least score of a face; less hides more", OFFSET(finder.min_confidence), AV_OPT_TYPE_DOUBLE, { .dbl = 0.5 }, 0.05, 1, CUDA_OPTION },
    { "lookahead", "how long a face is covered before it is first found; 0 delays no frame", OFFSET(h.tracker.lookahead), AV_OPT_TYPE_DURATION, { .i64 = AV_TIME_BASE / 2 }, 0, 4 * AV_TIME_BASE, CUDA_OPTION },
    { "max_gap", "how long a face may go unfound, and stay covered and keep its id", OFFSET(h.tracker.max_gap), AV_OPT_TYPE_DURATION, { .i64 = AV_TIME_BASE }, 0, 60 * AV_TIME_BASE, CUDA_OPTION },
    { "boxes_file", "file that gets the boxes as MOT lines; - is the standard output", OFFSET(file.path), AV_OPT_TYPE_STRING, .flags = CUDA_OPTION },
    { NULL }
};

AVFILTER_DEFINE_CLASS(facedetect_cuda);

const FFFilter ff_vf_facedetect_cuda = {
    CUDA_FILTER(facedetect_cuda, FaceDetectCUDAContext, "Find and follow faces in CUDA frames.",
                AVFILTER_FLAG_SUPPORT_TIMELINE_INTERNAL),
    .uninit = uninit,
};
// clang-format on
