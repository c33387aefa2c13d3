/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Uses a CUDA filter through libavfilter: blurs a row with one bright pixel, and prints it.
 *
 *     cc blur.c $(pkg-config --static --cflags --libs libavfilter)
 */

#include <stdio.h>
#include <string.h>

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

#define WIDTH 8

int main(void)
{
    const char *filters  = "buffer@in=video_size=8x1:pix_fmt=yuv444p:time_base=1/25,"
                           "hwupload_cuda,boxblur_row_cuda=1:1,hwdownload,format=yuv444p,buffersink@out";
    AVFilterGraph *graph = avfilter_graph_alloc();
    AVFrame *frame       = av_frame_alloc();
    int ret              = AVERROR(ENOMEM);

    if (!graph || !frame || (ret = avfilter_graph_parse_ptr(graph, filters, NULL, NULL, NULL)) < 0 ||
        (ret = avfilter_graph_config(graph, NULL)) < 0)
        goto end;

    frame->format = AV_PIX_FMT_YUV444P;
    frame->width  = WIDTH;
    frame->height = 1;
    if ((ret = av_frame_get_buffer(frame, 0)) < 0)
        goto end;
    for (int plane = 0; plane < 3; plane++)
        memset(frame->data[plane], 0, WIDTH);
    frame->data[0][3] = 240;

    if ((ret = av_buffersrc_add_frame(avfilter_graph_get_filter(graph, "buffer@in"), frame)) < 0 ||
        (ret = av_buffersink_get_frame(avfilter_graph_get_filter(graph, "buffersink@out"), frame)) < 0)
        goto end;
    for (int x = 0; x < WIDTH; x++)
        printf("%d%c", frame->data[0][x], x < WIDTH - 1 ? ' ' : '\n');

end:
    if (ret < 0)
        fprintf(stderr, "%s\n", av_err2str(ret));
    av_frame_free(&frame);
    avfilter_graph_free(&graph);
    return ret < 0;
}
