/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Each driver call and each allocation fails in turn. The run must report an
 * error or give the right frames; the test driver and ASan catch any leak.
 */

#include <errno.h>

#include "subjects.h"

static int allocations_left, allocation_failed;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets these names
int __real_posix_memalign(void **memory, size_t alignment, size_t size);
int __wrap_posix_memalign(void **memory, size_t alignment, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_realloc(void *memory, size_t size);

static int allocation_fails(void) { return allocations_left && !--allocations_left && (allocation_failed = 1); }

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size)
{
    return allocation_fails() ? ENOMEM : __real_posix_memalign(memory, alignment, size);
}

void *__wrap_realloc(void *memory, size_t size) { return allocation_fails() ? NULL : __real_realloc(memory, size); }
// NOLINTEND(bugprone-reserved-identifier)

static void fail_allocation(const char *name, int nth)
{
    allocations_left  = nth;
    allocation_failed = 0;
}

static int has_allocation_failed(void) { return allocation_failed; }

/// @return whether the run got as far as the failure
static int check_failure(const Subject *s, int nth, void (*arm)(const char *, int), int (*has_failed)(void),
                         const Graph *right, AVFrame *const *clip)
{
    AVFrame *in[2] = {upload_plainly(clip[0]), upload_plainly(clip[1])};
    Graph *g       = parse_graph(s->filter, in[0], s->inputs > 1 ? in[1] : NULL);
    int failed, error;

    describe(text("%s with failure %d", s->filter, nth));
    g->keep_on_device = 1;
    arm("*", nth);
    configure_graph(g);
    for (int i = 0; i < 2 * s->inputs; i++)
        send_frame(g, i % s->inputs, in[(i / s->inputs + i % s->inputs) & 1]);
    close_graph(end_graph(g));
    failed = has_failed();
    arm("*", 0);

    CHECK(g->error < 0 ? failed : g->count == right->count);
    for (int i = 0; i < g->count; i++) {
        const AVFrame *out = g->out[i]->hw_frames_ctx ? download(g->out[i], &error) : g->out[i];

        check_same(out, right->out[i]);
        CHECK(av_dict_count(out->metadata) == av_dict_count(right->out[i]->metadata) ||
              has_failed == has_allocation_failed);
    }
    return failed;
}

static void fail_each_in_turn(void (*arm)(const char *, int), int (*has_failed)(void))
{
    FOR_SUBJECTS(s) {
        AVFrame *a = noise_picture(AV_PIX_FMT_NV12, 10, 8), *b = noise_picture(AV_PIX_FMT_NV12, 10, 8);
        const Graph *right = run_clips(s->filter, CLIP(a, b), s->inputs > 1 ? CLIP(b, a) : NULL);
        int nth            = 0, failed;

        do {
            const void *mark = ownership_mark();

            forget_device();
            failed = check_failure(s, ++nth, arm, has_failed, right, CLIP(a, b));
            release_since(mark);
        } while (failed);
        CHECK(nth > 10);
        release();
    }
}

TEST(every_driver_call_fails)
{
    if (on_gpu())
        skip("only the test driver can be made to fail");
    fail_each_in_turn(driver_control("hostcuda_fail"), driver_control("hostcuda_has_failed"));
}

TEST(every_allocation_fails)
{
    if (on_gpu())
        skip("only the test driver reports leaks");
    fail_each_in_turn(fail_allocation, has_allocation_failed);
}
