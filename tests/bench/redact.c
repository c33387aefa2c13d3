/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The benchmark's rows for redact_cuda. Its files of boxes are made in the current folder.
 */

#include <stdio.h>

#include "libavutil/time.h"

#include "bench.h"

// clang-format off
BENCH_CASES(
    { "redact_cuda=100.txt",                           NV12, P2160, 3 },
    { "redact_cuda=100.txt:margin=0:hold=0",           NV12, P2160, 3 },
    { "redact_cuda=100.txt:mode=mosaic:shape=ellipse", NV12, P2160, 3 },
    { "redact_cuda=1.txt",                             NV12, P2160, 3 },
    { "redact_cuda=carried=1",                         NV12, P2160, 3 },
)
// clang-format on

/// People of 100x200 who walk across a 4K frame.
static void write_boxes(const char *name, int people, int frames)
{
    FILE *file = fopen(name, "w");

    CHECK(file);
    for (int n = 0; n < people * frames; n++)
        fprintf(file, "%d,%d,%.2f,%d,100,200,0.9,-1,-1,-1\n", n / people + 1, n % people,
                (n % people * 1481 + n / people * 3) % 3740 + 0.25, n % people * 797 % 1960 + 1);
    CHECK(!fclose(file));
}

void make_bench_files(void)
{
    write_boxes("1.txt", 1, 1000);
    write_boxes("100.txt", 100, 1000);
}

TEST(bench_box_file)
{
    const AVFrame *picture = new_picture(NV12, 3840, 2160);
    int64_t began;

    if (!wants("redact_cuda file"))
        return;
    write_boxes("million.txt", 100, 10000);
    picture = upload_plainly(picture); // which also opens the device
    began   = av_gettime_relative();
    CHECK(open_graph("redact_cuda=million.txt", picture, NULL)->error >= 0);
    printf("%-48s %6.0f ms\n", "redact_cuda file of a million lines", (av_gettime_relative() - began) / 1e3);
}
