/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Times work on the device. A kernel that only waits holds the stream while the
 * host queues a call's work, so that the events around that work see no gaps
 * that are the host's. The time of two events with nothing between is taken off.
 */

#include <stdio.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/time.h"

#include "timer.h"

#define MAX_LAUNCHES 1024

static const char wait_ptx[] = ".version 6.3\n.target sm_61\n.address_size 64\n"
                               ".visible .entry hold() {\n"
                               "  .reg .u64 now, end; .reg .pred early;\n"
                               "  mov.u64 end, %clock64; add.u64 end, end, 1000000;\n"
                               "again: mov.u64 now, %clock64; setp.lt.u64 early, now, end; @early bra again;\n"
                               "}\n";

typedef struct Work {
    void (*queue)(void *opaque, int n);
    void *opaque;
    int group, calls;
} Work;

static CudaFunctions real;
static CUresult (*elapsed)(float *milliseconds, CUevent start, CUevent stop);
static CUstream stream;
static CUfunction hold;
static CUevent start, stop, marks[MAX_LAUNCHES][2];
static double overhead;

static struct {
    CUfunction function;
    const char *name;
} functions[1024];
static const char *launched[MAX_LAUNCHES];
static int nb_functions, nb_launched, itemize, stopped, timing;
static size_t allocations[4096];
static int nb_allocations;

static CUresult on_function(CUfunction *function, CUmodule module, const char *name)
{
    const CUresult result = real.cuModuleGetFunction(function, module, name);
    const int i           = nb_functions++ % FF_ARRAY_ELEMS(functions);

    functions[i].function = *function;
    functions[i].name     = name;
    return result;
}

static CUresult on_launch(CUfunction f, unsigned x, unsigned y, unsigned z, unsigned tx, unsigned ty, unsigned tz,
                          unsigned shared, CUstream s, void **params, void **extra)
{
    const int mark = itemize && nb_launched < MAX_LAUNCHES;
    CUresult result;

    stopped = 0;
    if (mark)
        real.cuEventRecord(marks[nb_launched][0], s);
    result = real.cuLaunchKernel(f, x, y, z, tx, ty, tz, shared, s, params, extra);
    if (mark) {
        int i = nb_functions - 1;

        while (functions[i % FF_ARRAY_ELEMS(functions)].function != f)
            i--;
        launched[nb_launched] = functions[i % FF_ARRAY_ELEMS(functions)].name;
        real.cuEventRecord(marks[nb_launched++][1], s);
    }
    return result;
}

static CUresult on_copy(const CUDA_MEMCPY2D *copy, CUstream s)
{
    stopped = 0;
    return real.cuMemcpy2DAsync(copy, s);
}

/// The device's work ends where the host starts to fetch its figures, unless more follows.
static CUresult on_fetch(void *dst, CUdeviceptr src, size_t size, CUstream s)
{
    stopped = timing && !real.cuEventRecord(stop, s);
    return real.cuMemcpyDtoHAsync(dst, src, size, s);
}

static CUresult on_alloc(CUdeviceptr *address, size_t size)
{
    CHECK(nb_allocations < FF_ARRAY_ELEMS(allocations));
    allocations[nb_allocations++] = size;
    return real.cuMemAlloc(address, size);
}

size_t timer_take_allocated(size_t frame_size)
{
    size_t total = 0;

    for (; nb_allocations; nb_allocations--)
        total += allocations[nb_allocations - 1] == frame_size ? 0 : allocations[nb_allocations - 1];
    return total;
}

static double between(CUevent a, CUevent b)
{
    float milliseconds;

    CHECK(!elapsed(&milliseconds, a, b));
    return milliseconds * 1000 - overhead;
}

static void queue_group(Work *work)
{
    for (int i = 0; i < work->group; i++)
        work->queue(work->opaque, work->calls++);
}

static double time_group(Work *work)
{
    stopped = nb_launched = 0;
    timing                = 1;
    CHECK(!real.cuLaunchKernel(hold, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL) && !real.cuEventRecord(start, stream));
    queue_group(work);
    timing = 0;
    CHECK((stopped || !real.cuEventRecord(stop, stream)) && !real.cuStreamSynchronize(stream));
    return between(start, stop);
}

static int ascending(const void *a, const void *b) { return FFDIFFSIGN(*(const double *)a, *(const double *)b); }

static double median_time(Work *work, int count)
{
    double *times = scratch(count, sizeof(*times));

    for (int i = 0; i < count; i++)
        times[i] = time_group(work);
    qsort(times, count, sizeof(*times), ascending);
    return times[count / 2];
}

static void time_kernels(Timing *t, Work *work, int count)
{
    const char *names[32] = {0};
    double sums[32]       = {0};

    itemize = 1;
    for (int n = 0; n < count; n++) {
        time_group(work);
        for (int i = 0, k = 0; i < nb_launched; i++, k = 0) {
            while (names[k] && strcmp(names[k], launched[i]) != 0)
                k++;
            names[k] = launched[i];
            sums[k] += between(marks[i][0], marks[i][1]);
        }
    }
    itemize = 0;
    for (int k = 0; names[k]; k++)
        av_strlcatf(t->kernels, sizeof(t->kernels), "%s%s %.1f", k ? ", " : "", names[k],
                    sums[k] / count / work->group);
}

static double time_by_clock(Work *work, int count)
{
    const int64_t began = av_gettime_relative();

    for (int n = 0; n < count; n++)
        queue_group(work);
    CHECK(!real.cuEventRecord(stop, stream));
    while (real.cuEventQuery(stop) == CUDA_ERROR_NOT_READY)
        ;
    return (double)(av_gettime_relative() - began) / count;
}

Timing timer_measure(void (*queue)(void *, int), void *opaque, int count, int group)
{
    Work work = {queue, opaque, group};
    Timing t  = {.first = time_by_clock(&work, 1)};

    t.gpu       = median_time(&work, count) / group;
    t.sustained = time_by_clock(&work, count) / group;
    time_kernels(&t, &work, count);
    return t;
}

void timer_open(void)
{
    CudaFunctions *cu = test_hwctx()->internal->cuda_dl;
    CUmodule module;

    real    = *cu;
    stream  = test_hwctx()->stream;
    elapsed = driver_control("cuEventElapsedTime");
    CHECK(elapsed && !cu->cuModuleLoadData(&module, wait_ptx) && !cu->cuModuleGetFunction(&hold, module, "hold"));
    CHECK(!cu->cuEventCreate(&start, 0) && !cu->cuEventCreate(&stop, 0));
    for (int i = 0; i < 2 * MAX_LAUNCHES; i++)
        CHECK(!cu->cuEventCreate(&marks[i / 2][i % 2], 0));
    cu->cuModuleGetFunction = on_function;
    cu->cuLaunchKernel      = on_launch;
    cu->cuMemcpy2DAsync     = on_copy;
    cu->cuMemcpyDtoHAsync   = on_fetch;
    cu->cuMemAlloc          = on_alloc;
    overhead                = median_time(&(Work){0}, 501);
}
