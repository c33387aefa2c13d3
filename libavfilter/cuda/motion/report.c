/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda's findings as frame metadata and as lines of JSON.
 */

#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "libavutil/common.h"
#include "libavutil/log.h"
#include "libavutil/time.h"
#include "libavutil/time_internal.h"

#include "core/json.h"
#include "motion/report.h"

#define SECONDS(time) ((time) / (double)AV_TIME_BASE)
#define SPAN          "\"start\":%.6f,\"end\":%.6f,\"duration\":%.6f"
#define CORNERS(box)  ~(box).not_x1, ~(box).not_y1, (box).x2, (box).y2

int ff_cuda_report_check_name(void *log, const char *name)
{
    const uint8_t *at = name, *end = name ? name + strlen(name) : NULL;

    for (int32_t code; at != end;) {
        if (av_utf8_decode(&code, &at, end, 0) < 0 || code < ' ') {
            av_log(log, AV_LOG_ERROR, "name must be UTF-8 text without control characters.\n");
            return AVERROR(EINVAL);
        }
    }
    return 0;
}

/// In ISO 8601 with the local zone.
static void add_wall(AVBPrint *line, const char *key, int64_t wall)
{
    const time_t seconds = wall / AV_TIME_BASE;
    struct tm local      = {0};
    char zone[8]         = "";

    strftime(zone, sizeof(zone), "%z", localtime_r(&seconds, &local));
    av_bprintf(line, ",\"%s\":\"", key);
    av_bprint_strftime(line, "%Y-%m-%dT%H:%M:%S", &local);
    av_bprintf(line, ".%03d%.3s:%s\"", (int)(wall / 1000 % 1000), zone, zone + 3);
}

/// A line goes out in one write. If the disk takes only a part of it, that part is taken back.
static void write_whole(const MotionReport *r, const AVBPrint *line)
{
    CUDADevice *dev       = r->keys->dev;
    const int descriptor  = fileno(r->events);
    const ssize_t written = fflush(r->events) ? -1 : write(descriptor, line->str, line->len);

    if (written == line->len)
        return;
    ff_cuda_fail(dev, AVERROR(written < 0 ? errno : ENOSPC));
    av_log(dev->log, AV_LOG_ERROR, "Cannot write the events file: %s\n", av_err2str(dev->error));
    if (written > 0 && ftruncate(descriptor, lseek(descriptor, 0, SEEK_CUR) - written))
        av_log(dev->log, AV_LOG_ERROR, "Its last line is not whole.\n");
}

/// @param format of the first fields @param event optional
av_printf_format(3, 4) static void write_line(const MotionReport *r, const MotionEvent *event, const char *format, ...)
{
    AVBPrint line;
    va_list args;

    if (!r->events || r->keys->dev->error < 0)
        return;
    av_bprint_init(&line, 0, AV_BPRINT_SIZE_UNLIMITED);
    va_start(args, format);
    av_vbprintf(&line, format, args);
    va_end(args);
    if (event)
        av_bprintf(&line, ",\"box\":{\"x1\":%u,\"y1\":%u,\"x2\":%u,\"y2\":%u}", CORNERS(event->box));
    if (r->is_live && event) {
        av_bprintf(&line, ",\"zones\":[");
        for (int i = 0, count = 0; i < 64; i++)
            if (event->zones >> i & 1)
                av_bprintf(&line, count++ ? ",%d" : "%d", i + 1);
        av_bprintf(&line, "]");
        add_wall(&line, "wall_start", r->wall_start);
    }
    if (r->is_live)
        add_wall(&line, "wall", av_gettime());
    if (r->name) {
        av_bprintf(&line, ",\"name\":");
        ff_cuda_json_string(&line, r->name);
    }
    av_bprintf(&line, "}\n");
    if (av_bprint_is_complete(&line))
        write_whole(r, &line);
    else
        ff_cuda_fail(r->keys->dev, AVERROR(ENOMEM));
    av_bprint_finalize(&line, NULL);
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
    r->time      = figures->time;
}

static void announce_end(const MotionReport *r, AVFrame *frame, const char *const keys[2], int64_t start, int64_t end)
{
    ff_cuda_announce_time(r->keys, frame, keys[0], end - start);
    ff_cuda_announce_time(r->keys, frame, keys[1], end);
}

void ff_cuda_report_motion(MotionReport *r, AVFrame *frame, const EventNews *news, const MotionEvent *current)
{
    const MotionEvent *v = &news->ended;

    if (v->state == EVENT_CONFIRMED) {
        announce_end(r, frame, (const char *[]){"motion_duration", "motion_end"}, v->start, v->end);
        write_line(r, v,
                   "{\"type\":\"motion\"," SPAN ",\"peak_frame\":%" PRId64 ",\"peak_time\":%.6f,\"peak_changed\":%.6f",
                   SECONDS(v->start), SECONDS(v->end), SECONDS(v->end - v->start), v->peak.number,
                   SECONDS(v->peak.time), v->peak.changed);
    }
    if (news->has_started) {
        r->wall_start = av_gettime() - av_clip64(r->time - current->start, 0, av_gettime());
        ff_cuda_announce_time(r->keys, frame, "motion_start", current->start);
    }
    if (r->is_live && (news->has_started || news->goes_on))
        write_line(r, current, "{\"type\":\"motion_%s\",\"start\":%.6f,\"time\":%.6f",
                   news->has_started ? "start" : "ongoing", SECONDS(current->start), SECONDS(current->told));
}

void ff_cuda_report_freeze(const MotionReport *r, AVFrame *frame, const FreezeNews *news)
{
    const int64_t end = news->start + news->duration;

    if (news->has_started)
        ff_cuda_announce_time(r->keys, frame, "freeze_start", news->start);
    if (news->has_ended && frame)
        announce_end(r, frame, (const char *[]){"freeze_duration", "freeze_end"}, news->start, end);
    if (news->has_ended)
        write_line(r, NULL, "{\"type\":\"freeze\"," SPAN, SECONDS(news->start), SECONDS(end), SECONDS(news->duration));
}

void ff_cuda_report_cut(const MotionReport *r, AVFrame *frame, const MotionFigures *figures, const Transition *cut)
{
    char more[128] = "";

    ff_cuda_set_key(r->keys, frame, "cut", "1");
    if (cut->kind) {
        ff_cuda_set_key(r->keys, frame, "cut_kind", "%s", cut->kind);
        ff_cuda_set_key(r->keys, frame, "cut_start", "%.6f", SECONDS(cut->start));
        ff_cuda_set_key(r->keys, frame, "cut_end", "%.6f", SECONDS(cut->end));
        snprintf(more, sizeof(more), ",\"kind\":\"%s\",\"start\":%.6f,\"end\":%.6f", cut->kind, SECONDS(cut->start),
                 SECONDS(cut->end));
    }
    write_line(r, NULL, "{\"type\":\"cut\",\"time\":%.6f,\"frame\":%" PRId64 "%s", SECONDS(figures->time),
               figures->number, more);
}
