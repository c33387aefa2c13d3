/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * framediff_cuda's metadata.
 */

#include "libavutil/avstring.h"
#include "libavutil/timestamp.h"

#include "diff_report.h"
#include "filter.h"

void ff_cuda_report_scene(AVFilterContext *ctx, AVFrame *frame, double mean, double *last_mafd)
{
    const double mafd = 100 * mean;

    ff_cuda_filter_metadata(ctx, frame, "mafd", "%.3f", mafd);
    ff_cuda_filter_metadata(ctx, frame, "score", "%.3f", (float)FFMIN(mafd, fabs(mafd - *last_mafd)));
    *last_mafd = mafd;
}

void ff_cuda_report_changes(AVFilterContext *ctx, AVFrame *frame, const DiffBox *box, double fraction)
{
    ff_cuda_filter_metadata(ctx, frame, "changed", "%.9f", fraction);
    if (!box->area)
        return;
    ff_cuda_filter_metadata(ctx, frame, "x1", "%u", ~box->not_x1);
    ff_cuda_filter_metadata(ctx, frame, "y1", "%u", ~box->not_y1);
    ff_cuda_filter_metadata(ctx, frame, "x2", "%u", box->x2);
    ff_cuda_filter_metadata(ctx, frame, "y2", "%u", box->y2);
}

void ff_cuda_report_regions(AVFilterContext *ctx, AVFrame *frame, const RegionList *list)
{
    char text[DIFF_MAX_REGIONS * sizeof("16383,16383,16383,16383")] = "";
    int count;

    for (count = 0; count < DIFF_MAX_REGIONS && list->box[count].area; count++) {
        const DiffBox *box = &list->box[count];

        av_strlcatf(text, sizeof(text), "%s%u,%u,%u,%u", count ? "|" : "", ~box->not_x1, ~box->not_y1, box->x2,
                    box->y2);
    }
    ff_cuda_filter_metadata(ctx, frame, "nb_regions", "%d", count);
    if (count)
        ff_cuda_filter_metadata(ctx, frame, "regions", "%s", text);
}

static void announce(AVFilterContext *ctx, AVFrame *frame, const char *key, int64_t time, AVRational time_base)
{
    const char *text = av_ts2timestr(time, &time_base);

    av_log(ctx, AV_LOG_INFO, "%s%s: %s\n", ((const CUDAFilter *)ctx->priv)->key_prefix, key, text);
    ff_cuda_filter_metadata(ctx, frame, key, "%s", text);
}

void ff_cuda_report_freeze(AVFilterContext *ctx, AVFrame *frame, DiffFreeze *freeze, int frozen)
{
    AVFilterLink *inlink = ctx->inputs[0];
    const FilterLink *l  = ff_filter_link(inlink);
    int64_t lasted       = 0;

    if (freeze->pts != AV_NOPTS_VALUE && frame->pts != AV_NOPTS_VALUE && frame->pts >= freeze->pts)
        lasted = av_rescale_q(frame->pts - freeze->pts, inlink->time_base, AV_TIME_BASE_Q);
    else if (l->frame_rate.num > 0)
        lasted = av_rescale_q(l->frame_count_out - freeze->number, av_inv_q(l->frame_rate), AV_TIME_BASE_Q);

    if (freeze->number && (lasted >= freeze->duration || freeze->reported)) {
        if (!freeze->reported)
            announce(ctx, frame, "freeze_start", freeze->pts, inlink->time_base);
        if (!frozen) {
            announce(ctx, frame, "freeze_duration", lasted, AV_TIME_BASE_Q);
            announce(ctx, frame, "freeze_end", frame->pts, inlink->time_base);
        }
        freeze->reported = frozen;
    }
    if (!frozen) {
        freeze->pts    = frame->pts;
        freeze->number = l->frame_count_out;
    }
}
