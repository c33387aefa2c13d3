/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda's findings as frame metadata and as lines of JSON.
 */

#include <errno.h>
#include <stdarg.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/log.h"

#include "motion/report.h"

#define SECONDS(time) ((time) / (double)AV_TIME_BASE)
#define SPAN          "\"start\":%.6f,\"end\":%.6f,\"duration\":%.6f"
#define CORNERS(box)  ~(box).not_x1, ~(box).not_y1, (box).x2, (box).y2

av_printf_format(2, 3) static void write_line(const MotionReport *r, const char *format, ...)
{
    CUDADevice *dev = r->keys->dev;
    va_list args;

    if (!r->events || dev->error < 0)
        return;
    va_start(args, format);
    vfprintf(r->events, format, args); // NOLINT(clang-analyzer-valist.Uninitialized)
    va_end(args);
    if (fflush(r->events)) {
        ff_cuda_fail(dev, AVERROR(errno));
        av_log(dev->log, AV_LOG_ERROR, "Cannot write the events file: %s\n", av_err2str(dev->error));
    }
}

static void report_regions(const CUDAKeys *keys, AVFrame *frame, const RegionList *list)
{
    char text[LABEL_MAX_REGIONS * sizeof("16383,16383,16383,16383")] = "";
    int count;

    for (count = 0; count < LABEL_MAX_REGIONS && list->box[count].area; count++)
        av_strlcatf(text, sizeof(text), "%s%u,%u,%u,%u", count ? "|" : "", CORNERS(list->box[count]));
    ff_cuda_set_key(keys, frame, "nb_regions", "%d", count);
    if (count)
        ff_cuda_set_key(keys, frame, "regions", "%s", text);
    if (list->rest.area)
        ff_cuda_set_key(keys, frame, "more_regions", "%u,%u,%u,%u", CORNERS(list->rest));
}

void ff_cuda_report_figures(MotionReport *r, AVFrame *frame, const MotionFigures *figures, const RegionList *regions)
{
    static const char *const names[] = {"x1", "y1", "x2", "y2"};
    const unsigned corners[]         = {CORNERS(figures->box)};
    const double mafd = 100 * figures->luma_difference, last = figures->is_first ? 0 : r->last_mafd;

    ff_cuda_set_key(r->keys, frame, "changed", "%.9f", figures->changed);
    for (int i = 0; i < 4 && figures->box.area; i++)
        ff_cuda_set_key(r->keys, frame, names[i], "%u", corners[i]);
    if (regions)
        report_regions(r->keys, frame, regions);
    ff_cuda_set_key(r->keys, frame, "mafd", "%.3f", mafd);
    ff_cuda_set_key(r->keys, frame, "score", "%.3f", (float)FFMIN(mafd, fabs(mafd - last)));
    r->last_mafd = mafd;
}

static void announce_end(const MotionReport *r, AVFrame *frame, const char *const keys[2], int64_t start, int64_t end)
{
    ff_cuda_announce_time(r->keys, frame, keys[0], end - start);
    ff_cuda_announce_time(r->keys, frame, keys[1], end);
}

void ff_cuda_report_motion(const MotionReport *r, AVFrame *frame, const EventNews *news, const MotionEvent *current)
{
    const MotionEvent *v = &news->ended;

    if (v->state == EVENT_CONFIRMED) {
        announce_end(r, frame, (const char *[]){"motion_duration", "motion_end"}, v->start, v->end);
        write_line(r,
                   "{\"type\":\"motion\"," SPAN ",\"peak_frame\":%" PRId64
                   ",\"peak_time\":%.6f,\"peak_changed\":%.6f,\"box\":{\"x1\":%u,\"y1\":%u,\"x2\":%u,\"y2\":%u}}\n",
                   SECONDS(v->start), SECONDS(v->end), SECONDS(v->end - v->start), v->peak.number,
                   SECONDS(v->peak.time), v->peak.changed, CORNERS(v->box));
    }
    if (news->has_started)
        ff_cuda_announce_time(r->keys, frame, "motion_start", current->start);
}

void ff_cuda_report_freeze(const MotionReport *r, AVFrame *frame, const FreezeNews *news)
{
    const int64_t end = news->start + news->duration;

    if (news->has_started)
        ff_cuda_announce_time(r->keys, frame, "freeze_start", news->start);
    if (news->has_ended && frame)
        announce_end(r, frame, (const char *[]){"freeze_duration", "freeze_end"}, news->start, end);
    if (news->has_ended)
        write_line(r, "{\"type\":\"freeze\"," SPAN "}\n", SECONDS(news->start), SECONDS(end), SECONDS(news->duration));
}

void ff_cuda_report_cut(const MotionReport *r, AVFrame *frame, const MotionFigures *figures)
{
    ff_cuda_set_key(r->keys, frame, "cut", "1");
    write_line(r, "{\"type\":\"cut\",\"time\":%.6f,\"frame\":%" PRId64 "}\n", SECONDS(figures->time), figures->number);
}
