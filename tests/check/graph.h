/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Drives filters through libavfilter's API. Graphs live until release().
 */

#ifndef TESTS_CHECK_GRAPH_H
#define TESTS_CHECK_GRAPH_H

#include "libavfilter/avfilter.h"

#include "upload.h"

#define MAX_FRAMES 256

typedef struct Graph {
    AVFilterGraph *graph;
    AVFilterContext *source[2], *sink;
    int in_software[2];
    int64_t sent[2];
    int own_timestamps; ///< else each input's frames are numbered, at 25 a second
    int keep_on_device; ///< whether CUDA output stays as it is
    int discard;        ///< whether output is dropped
    int error;          ///< the first

    AVFrame *out[MAX_FRAMES];
    int count;
} Graph;

/**
 * Configures filters for inputs like these, the second of which may be NULL.
 * Pictures are uploaded if the filters' text has "_cuda" in it, except for
 * palette=input's, or for a filter called NAME@software. CUDA frames go in as they are.
 */
Graph *open_graph(const char *filters, const AVFrame *first, const AVFrame *second);

/// The same in two steps.
Graph *parse_graph(const char *filters, const AVFrame *first, const AVFrame *second);
Graph *configure_graph(Graph *g);

/// Sends a frame, or with NULL ends the input; and collects what comes out.
void send_frame(Graph *g, int input, const AVFrame *frame);

int send_command(Graph *g, const char *option, const char *value);

/// Ends the inputs. Returns the graph.
Graph *end_graph(Graph *g);
void close_graph(Graph *g);

/// Runs clips, which end with NULL, through filters. That must succeed.
Graph *run_clips(const char *filters, AVFrame *const *first, AVFrame *const *second);

#define CLIP(...) ((AVFrame *const[]){__VA_ARGS__, NULL})

/// The one output for one picture, or for a pair.
AVFrame *run(const char *filters, AVFrame *picture);
AVFrame *run_pair(const char *filters, AVFrame *first, AVFrame *second);

/// As on a card whose double precision is so many times slower than single.
const AVFrame *run_with_ratio(const char *filter, AVFrame *in, int ratio);

/// Both must have given the same frames, with the same times, tags and keys.
void check_same_output(const Graph *g, const Graph *expected);

/// The filters must fail on these pictures, and log the message.
void check_refused(const char *filters, const AVFrame *first, const AVFrame *second, const char *message);

/// The first frames of a file, decoded and then filtered in software; ending with NULL.
AVFrame *const *read_clip(const char *path, const char *filters, int frames);

#endif /* TESTS_CHECK_GRAPH_H */
