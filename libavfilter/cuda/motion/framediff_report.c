/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda's metadata.
 */

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/mathematics.h"

#include "motion/framediff_report.h"

void ff_cuda_report_scene(const CUDAKeys *keys, AVFrame *frame, double mean, double *last_mafd)
{
    const double mafd = 100 * mean;

    ff_cuda_set_key(keys, frame, "mafd", "%.3f", mafd);
    ff_cuda_set_key(keys, frame, "score", "%.3f", (float)FFMIN(mafd, fabs(mafd - *last_mafd)));
    *last_mafd = mafd;
}

void ff_cuda_report_changes(const CUDAKeys *keys, AVFrame *frame, const CUDABox *box, double fraction)
{
    ff_cuda_set_key(keys, frame, "changed", "%.9f", fraction);
    if (!box->area)
        return;
    ff_cuda_set_key(keys, frame, "x1", "%u", ~box->not_x1);
    ff_cuda_set_key(keys, frame, "y1", "%u", ~box->not_y1);
    ff_cuda_set_key(keys, frame, "x2", "%u", box->x2);
    ff_cuda_set_key(keys, frame, "y2", "%u", box->y2);
}

void ff_cuda_report_regions(const CUDAKeys *keys, AVFrame *frame, const RegionList *list)
{
    char text[LABEL_MAX_REGIONS * sizeof("16383,16383,16383,16383")] = "";
    int count;

    for (count = 0; count < LABEL_MAX_REGIONS && list->box[count].area; count++) {
        const CUDABox *box = &list->box[count];

        av_strlcatf(text, sizeof(text), "%s%u,%u,%u,%u", count ? "|" : "", ~box->not_x1, ~box->not_y1, box->x2,
                    box->y2);
    }
    ff_cuda_set_key(keys, frame, "nb_regions", "%d", count);
    if (count)
        ff_cuda_set_key(keys, frame, "regions", "%s", text);
    if (list->rest.area)
        ff_cuda_set_key(keys, frame, "more_regions", "%u,%u,%u,%u", ~list->rest.not_x1, ~list->rest.not_y1,
                        list->rest.x2, list->rest.y2);
}

int64_t ff_cuda_report_freeze(const CUDAKeys *keys, AVFrame *frame, FrameDiffFreeze *freeze, const FrameClock *clock,
                              int frozen)
{
    int64_t lasted = 0;

    if (freeze->pts != AV_NOPTS_VALUE && frame->pts != AV_NOPTS_VALUE && frame->pts >= freeze->pts)
        lasted = av_rescale_q(frame->pts - freeze->pts, clock->time_base, AV_TIME_BASE_Q);
    else if (clock->frame_rate.num > 0)
        lasted = av_rescale_q(clock->number - freeze->number, av_inv_q(clock->frame_rate), AV_TIME_BASE_Q);

    if (freeze->number && (lasted >= freeze->duration || freeze->reported)) {
        if (!freeze->reported)
            ff_cuda_announce_time(keys, frame, "freeze_start", freeze->pts, clock->time_base);
        if (!frozen) {
            ff_cuda_announce_time(keys, frame, "freeze_duration", lasted, AV_TIME_BASE_Q);
            ff_cuda_announce_time(keys, frame, "freeze_end", frame->pts, clock->time_base);
        }
        freeze->reported = frozen;
    } else {
        lasted = -1;
    }
    if (!frozen) {
        freeze->pts    = frame->pts;
        freeze->number = clock->number;
    }
    return lasted;
}
