/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Drives filters through libavfilter's API.
 */

#include <string.h>

#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"
#include "libavutil/mem.h"

#include "graph.h"

static int note(Graph *g, int ret)
{
    if (ret < 0 && g->error >= 0)
        g->error = ret;
    return g->error >= 0;
}

static void free_graph(void *pointer) { close_graph(*(Graph **)pointer); }

static void add_source(Graph *g, int i, const AVFrame *like)
{
    AVBufferSrcParameters *p = av_buffersrc_parameters_alloc();
    const AVFrame *frame     = g->in_software[i] || like->hw_frames_ctx ? like : upload_plainly(like);

    CHECK(p && (g->source[i] = avfilter_graph_alloc_filter(g->graph, avfilter_get_by_name("buffer"), NULL)));
    p->format              = frame->format;
    p->width               = frame->width;
    p->height              = frame->height;
    p->color_space         = frame->colorspace;
    p->color_range         = frame->color_range;
    p->hw_frames_ctx       = frame->hw_frames_ctx;
    p->sample_aspect_ratio = frame->sample_aspect_ratio;
    p->time_base           = (AVRational){1, 25};
    p->frame_rate          = (AVRational){25, 1};
    CHECK(av_buffersrc_parameters_set(g->source[i], p) >= 0 && avfilter_init_str(g->source[i], NULL) >= 0);
    av_free(p);
}

Graph *parse_graph(const char *filters, const AVFrame *first, const AVFrame *second)
{
    Graph *g              = scratch(1, sizeof(*g));
    AVFilterInOut *inputs = NULL, *outputs = NULL;
    int i = 0;

    describe(first ? text("%s on %s %dx%d", filters, desc_of(first)->name, first->width, first->height) : filters);
    g->in_software[0] = !strstr(filters, "_cuda") || strstr(filters, "@software");
    g->in_software[1] = g->in_software[0] || strstr(filters, "palette=input");
    if (strstr(filters, "@software"))
        test_device();
    CHECK(g->graph = avfilter_graph_alloc());
    g->graph->nb_threads = 1;
    if (first)
        add_source(g, 0, first);
    if (second)
        add_source(g, 1, second);
    CHECK(avfilter_graph_create_filter(&g->sink, avfilter_get_by_name("buffersink"), NULL, NULL, NULL, g->graph) >= 0);
    own(g, free_graph);

    if (note(g, avfilter_graph_parse2(g->graph, filters, &inputs, &outputs))) {
        for (int n = 0; n < g->graph->nb_filters; n++) // a device of its own would take long to open
            if (g->graph->filters[n]->name && strstr(g->graph->filters[n]->name, "@software"))
                CHECK(g->graph->filters[n]->hw_device_ctx = av_buffer_ref(test_device()));
        for (const AVFilterInOut *in = inputs; in; in = in->next, i++)
            CHECK(i < 2 && g->source[i] && avfilter_link(g->source[i], 0, in->filter_ctx, in->pad_idx) >= 0);
        CHECK(avfilter_link(outputs->filter_ctx, outputs->pad_idx, g->sink, 0) >= 0);
    }
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    return g;
}

Graph *configure_graph(Graph *g)
{
    if (g->error >= 0)
        note(g, avfilter_graph_config(g->graph, NULL));
    return g;
}

Graph *open_graph(const char *filters, const AVFrame *first, const AVFrame *second)
{
    return configure_graph(parse_graph(filters, first, second));
}

/// The test driver poisons new memory, so what lies past a row's last vector must still be poison.
static void check_padding(const AVFrame *frame, const AVFrame *picture)
{
    for (int c = 0; c < components(picture); c++) {
        const AVComponentDescriptor *comp = &desc_of(picture)->comp[c];
        const int pitch = frame->linesize[comp->plane], end = FFALIGN(width_of(picture, c) * comp->step, 16);

        for (int y = 0; end < pitch && y < height_of(picture, c); y++)
            CHECKF(frame->data[comp->plane][(ptrdiff_t)y * pitch + end] == 0xa5,
                   "row %d of component %d is written past its end", y, c);
    }
}

static void collect(Graph *g)
{
    while (g->error >= 0) {
        AVFrame *frame = av_frame_alloc(), *picture;
        int ret        = frame ? av_buffersink_get_frame(g->sink, frame) : AVERROR(ENOMEM);

        if (ret < 0) {
            av_frame_free(&frame);
            note(g, ret == AVERROR(EAGAIN) || ret == AVERROR_EOF ? 0 : ret);
            return;
        }
        if (g->discard) {
            av_frame_free(&frame);
            continue;
        }
        CHECK(g->count < MAX_FRAMES - 1);
        if (!frame->hw_frames_ctx || g->keep_on_device) {
            g->out[g->count++] = own_frame(frame);
            continue;
        }
        picture = download(frame, &ret);
        if (note(g, ret)) {
            if (!on_gpu() && frame->opaque != frame->data[0])
                check_padding(frame, picture);
            g->out[g->count++] = picture;
        }
        av_frame_free(&frame);
    }
}

void send_frame(Graph *g, int input, const AVFrame *frame)
{
    AVFrame *sent = NULL;
    int ret;

    if (g->error < 0)
        return;
    if (frame) {
        sent = g->in_software[input] || frame->hw_frames_ctx ? av_frame_clone(frame) : upload(frame);
        if (!note(g, sent ? 0 : AVERROR(ENOMEM)))
            return;
        if (!g->own_timestamps) {
            sent->pts      = g->sent[input];
            sent->duration = 1;
        }
        g->sent[input]++;
        sent->opaque = sent->data[0]; // tells a frame that passes through from a new one
    }
    ret = av_buffersrc_add_frame(g->source[input], sent);
    note(g, ret == AVERROR_EOF ? 0 : ret); // a filter may close its input
    av_frame_free(&sent);
    collect(g);
}

int send_command(Graph *g, const char *option, const char *value)
{
    int ret = AVERROR(ENOSYS);

    for (int i = 0; i < g->graph->nb_filters; i++)
        if (strstr(g->graph->filters[i]->filter->name, "_cuda"))
            ret = avfilter_process_command(g->graph->filters[i], option, value, NULL, 0, 0);
    return ret;
}

Graph *end_graph(Graph *g)
{
    for (int i = 0; i < 2 && g->source[i]; i++)
        send_frame(g, i, NULL);
    return g;
}

void close_graph(Graph *g) { avfilter_graph_free(&g->graph); }

Graph *run_clips(const char *filters, AVFrame *const *first, AVFrame *const *second)
{
    Graph *g = open_graph(filters, first[0], second ? second[0] : NULL);

    while (*first || (second && *second)) {
        if (second && *second)
            send_frame(g, 1, *second++);
        if (*first)
            send_frame(g, 0, *first++);
    }
    close_graph(end_graph(g));
    CHECKF(g->error >= 0, "%s", av_err2str(g->error));
    return g;
}

AVFrame *run_pair(const char *filters, AVFrame *first, AVFrame *second)
{
    const Graph *g = run_clips(filters, CLIP(first), second ? CLIP(second) : NULL);

    CHECK(g->count == 1);
    return g->out[0];
}

AVFrame *run(const char *filters, AVFrame *picture) { return run_pair(filters, picture, NULL); }

static tcuDeviceGetAttribute *real_attribute;
static int double_ratio;

static CUresult CUDAAPI with_double_ratio(int *value, CUdevice_attribute attribute, CUdevice device)
{
    *value = double_ratio;
    return attribute == 87 ? CUDA_SUCCESS : real_attribute(value, attribute, device);
}

const AVFrame *run_with_ratio(const char *filter, AVFrame *in, int ratio)
{
    CudaFunctions *cu = test_hwctx()->internal->cuda_dl;
    const AVFrame *out;

    double_ratio             = ratio;
    real_attribute           = cu->cuDeviceGetAttribute;
    cu->cuDeviceGetAttribute = with_double_ratio;
    out                      = run(filter, in);
    cu->cuDeviceGetAttribute = real_attribute;
    return out;
}

static const char *keys_of(const AVFrame *f)
{
    char *keys = NULL;

    CHECK(av_dict_get_string(f->metadata, &keys, '=', ' ') >= 0);
    return own(keys, av_freep);
}

void check_same_output(const Graph *g, const Graph *expected)
{
    CHECK(g->error >= 0 && expected->error >= 0 && g->count == expected->count && g->count);
    for (int i = 0; i < g->count; i++) {
        const AVFrame *a = g->out[i], *b = expected->out[i];

        check_same(a, b);
        CHECK(a->pts == b->pts && a->colorspace == b->colorspace && a->color_range == b->color_range);
        CHECKF(!strcmp(keys_of(a), keys_of(b)), "frame %d has %s, not %s", i, keys_of(a), keys_of(b));
    }
}

void check_refused(const char *filters, const AVFrame *first, const AVFrame *second, const char *message)
{
    const int before = logged(message);
    Graph *g         = open_graph(filters, first, second);

    if (second)
        send_frame(g, 1, second);
    send_frame(g, 0, first);
    close_graph(end_graph(g));
    CHECKF(g->error < 0 && !g->count, "it was not refused");
    CHECKF(logged(message) > before, "the log lacks '%s'", message);
}

AVFrame *const *read_clip(const char *path, const char *filters, int frames)
{
    Graph *g = open_graph(text("movie=%s,trim=end_frame=%d,%s", path, frames, filters), NULL, NULL);

    collect(g);
    close_graph(g);
    CHECK(g->error >= 0 && g->count == frames);
    return g->out;
}
