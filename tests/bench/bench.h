/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The rows of the benchmark. Each family lists its own in a file of its name. A TEST() in
 * such a file is run as well, and prints the rows that it wants().
 */

#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include "npp.h"
#include "timer.h"

#define NV12 AV_PIX_FMT_NV12

enum { P360 = 1, P1080 = 2, P2160 = 4, P4320 = 8, NOISE = 16, USUAL = P1080 | P2160, ALL = 31 };

typedef struct Case {
    const char *filter;
    enum AVPixelFormat format;
    int runs;
    double bytes; ///< that the job must read and write for a pixel
    enum NppJob npp;
    int radius;
} Case;

void register_cases(const Case *list, int count);

#define BENCH_CASES(...)                                     \
    __attribute__((constructor)) static void add_cases(void) \
    {                                                        \
        static const Case list[] = {__VA_ARGS__};            \
        register_cases(list, FF_ARRAY_ELEMS(list));          \
    }

/// The camera clip as CUDA frames, or noise; ending with NULL.
AVFrame *const *bench_frames(enum AVPixelFormat format, int width, int height, int noise);

/// Writes the files that rows name.
void make_bench_files(void);
void make_bench_model(void);

/// Whether the user's pattern picks a row of this name.
int wants(const char *row);

#endif /* TESTS_BENCH_BENCH_H */
