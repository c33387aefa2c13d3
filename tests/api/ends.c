/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What a program that calls only libavfilter learns at the end of its input.
 */

#include "libavutil/detection_bbox.h"
#include "libavutil/mastering_display_metadata.h"

#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "libavfilter/version_major.h"

#include "check/graph.h"

/// Runs three frames, and gives the error that the caller sees. All three must come out first.
static int error_at_end(const char *filters, const AVFrame *first, const AVFrame *second)
{
    Graph *g = open_graph(filters, first, second);

    for (int n = 0; n < 3; n++) {
        if (second)
            send_frame(g, 1, second);
        send_frame(g, 0, first);
    }
    CHECK(g->error >= 0);
    CHECK(end_graph(g)->count == 3);
    return g->error;
}

TEST(a_verdict_reaches_the_caller)
{
    const AVFrame *a = flat_picture(AV_PIX_FMT_NV12, 16, 16, 100), *b = flat_picture(AV_PIX_FMT_NV12, 16, 16, 150);

    CHECK(error_at_end("deltae_cuda=max_mean=2", a, a) == 0);
    CHECK(error_at_end("deltae_cuda=max_mean=2", a, b) == AVERROR(EDOM));
    CHECK(error_at_end("deltae_cuda=max_mean=2,dither_cuda=batch=1,hwdownload,format=nv12,scale", a, b) ==
          AVERROR(EDOM));
}

TEST(a_redaction_that_hid_nothing_reaches_the_caller)
{
    AVFrame *in = flat_picture(AV_PIX_FMT_NV12, 16, 16, 100);

    CHECK(error_at_end("redact_cuda", in, NULL) < 0 && logged("no frame carried boxes") == 1);
    CHECK(error_at_end("redact_cuda=carried=1", in, NULL) == 0);
    CHECK(error_at_end("framediff_cuda=output=source,redact_cuda", in, NULL) == 0);
    *av_get_detection_bbox(av_detection_bbox_create_side_data(in, 1), 0) =
        (AVDetectionBBox){2, 2, 4, 4, "face", {9, 10}};
    CHECK(error_at_end("redact_cuda", in, NULL) == 0);
    CHECK(error_at_end("redact_cuda=min_confidence=50", in, NULL) < 0 && logged("left out every detection") == 1);
}

/// The boxes were found in another graph, so only their stamp can tell.
TEST(a_stamp_outlives_its_graph)
{
    AVFrame *still = flat_picture(AV_PIX_FMT_YUV444P, 64, 32, 100), *moved = copy_picture(still), *found;

    put(moved, 0, 40, 20, 250);
    found = run_clips("framediff_cuda=output=source", CLIP(still, moved), NULL)->out[1];
    CHECK(get(run("redact_cuda=mode=fill", run("convert_cuda=128:interp_algo=nearest", found)), 0, 80, 40) == 16);
    check_refused("redact_cuda", run("crop=32:16:20:10", found), NULL, "since been cropped");
    check_refused("redact_cuda", run("convert_cuda=64:32", run("crop=32:16:20:10", found)), NULL, "since been cropped");
}

TEST(hdr_metadata_leaves_the_link_with_the_curve)
{
#if LIBAVFILTER_VERSION_MAJOR >= 11 // links have no side data before
    AVFrame *in = flat_picture(AV_PIX_FMT_P010, 16, 16, 400);

    CHECK(av_mastering_display_metadata_create_side_data(in));
    for (int is_pq = 0; is_pq < 2; is_pq++) {
        Graph *g = parse_graph(is_pq ? "convert_cuda=trc=smpte2084" : "convert_cuda=trc=arib-std-b67", in, NULL);
        AVBufferSrcParameters *p = own(av_buffersrc_parameters_alloc(), av_freep);
        int count;

        p->side_data    = in->side_data;
        p->nb_side_data = in->nb_side_data;
        CHECK(av_buffersrc_parameters_set(g->source[0], p) >= 0 && configure_graph(g)->error >= 0);
        av_buffersink_get_side_data(g->sink, &count);
        CHECK(count == is_pq);
    }
#else
    skip("links have no side data before FFmpeg 8.0");
#endif
}
