/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The weights of a scaling filter along one axis.
 */

#include <math.h>
#include <string.h>

#include "libavutil/common.h"
#include "libavutil/mathematics.h"
#include "libavutil/mem.h"

#include "resample/taps.h"

#define LOBES 3
#define TINY  1e-9 ///< of a sample: less is rounding

static double sinc(double x)
{
    return x ? sin(M_PI * x) / (M_PI * x) : 1;
}

/// The distance from a place within which inputs count.
static double reach(const TapsPlan *p)
{
    const double width = fabs(p->step);

    if (p->scaler == SCALER_NEAREST || (fabs(width - 1) < TINY && fabs(remainder(p->start, 1)) < TINY))
        return 0.5;
    return p->scaler == SCALER_AREA ? (width + 1) / 2 : LOBES * FFMAX(width, 1);
}

static double weight(const TapsPlan *p, double distance)
{
    const double width = fabs(p->step), x = distance / FFMAX(width, 1);

    if (p->scaler == SCALER_AREA)
        return FFMIN3((width + 1) / 2 - fabs(distance), width, 1);
    return p->scaler == SCALER_NEAREST ? 1 : sinc(x) * sinc(x / LOBES);
}

/// The first and last inputs of output i, before mirroring.
static void span(const TapsPlan *p, int i, int *low, int *high)
{
    const double at = p->start + i * p->step + TINY;

    *low  = floor(at - reach(p)) + 1;
    *high = floor(at + reach(p));
}

static int mirror(int i, int size)
{
    i = (i < 0 ? ~i : i) % (2 * size);
    return i < size ? i : 2 * size - 1 - i;
}

/// @return the number of taps that the output needs
static int find_first(const TapsPlan *p, int i, int *first)
{
    int low, high, last = 0;

    span(p, av_clip(i, p->begin, p->end - 1), &low, &high);
    *first = p->inputs;
    for (int n = low; n <= high; n++) {
        *first = FFMIN(*first, mirror(n, p->inputs));
        last   = FFMAX(last, mirror(n, p->inputs));
    }
    *first -= *first % p->alignment;
    return last + 1 - *first;
}

static void fill_weights(const TapsPlan *p, int i, int first, float *weights)
{
    const double at = p->start + i * p->step;
    double total    = 0;
    int low, high;

    span(p, i, &low, &high);
    for (int n = low; n <= high; n++)
        total += weight(p, n - at);
    for (int n = low; n <= high; n++) {
        const size_t tap = mirror(n, p->inputs) - first;

        weights[(tap / TAP_GROUP * TAPS_SLOTS(p->outputs) + TAPS_SLOT(p->outputs, i)) * TAP_GROUP + tap % TAP_GROUP] +=
            weight(p, n - at) / total;
    }
}

static int is_same(const TapsPlan *a, const TapsPlan *b)
{
    return a->start == b->start && a->step == b->step &&
           !memcmp(&a->inputs, &b->inputs, sizeof(*a) - offsetof(TapsPlan, inputs));
}

Taps ff_cuda_taps(CUDADevice *dev, CUDATaps *t, const TapsPlan *plan)
{
    float *weights = NULL;
    int *first, count = 0;
    size_t size;

    if (is_same(plan, &t->plan))
        return t->taps;
    first = av_malloc_array(plan->outputs, sizeof(*first));
    for (int i = 0; first && i < plan->outputs; i++) {
        const int needed = find_first(plan, i, &first[i]);

        count = FFMAX(count, needed);
    }
    size = sizeof(*weights) * FFALIGN(count, TAP_GROUP) * TAPS_SLOTS(plan->outputs);
    if (!first || !(weights = av_mallocz(size)))
        ff_cuda_fail(dev, AVERROR(ENOMEM));
    for (int i = plan->begin; weights && i < plan->end; i++)
        fill_weights(plan, i, first[i], weights);
    t->plan = *plan;
    t->taps = (Taps){ff_cuda_upload(dev, &t->first, first, plan->outputs * sizeof(*first)),
                     ff_cuda_upload(dev, &t->weights, weights, size), ff_cuda_blocks(count, TAP_GROUP), plan->outputs};
    av_free(first);
    av_free(weights);
    return t->taps;
}
