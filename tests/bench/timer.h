/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Times work on the test device's stream, with events.
 */

#ifndef TESTS_BENCH_TIMER_H
#define TESTS_BENCH_TIMER_H

#include "check/graph.h"

typedef struct Timing {
    double first;      ///< microseconds by the clock for the first call, set-up included
    double gpu;        ///< the median of the microseconds that a call's work takes on the device
    double sustained;  ///< microseconds by the clock for each call of many in a row
    char kernels[512]; ///< each kernel's mean share of a call
} Timing;

/// The context must be current.
void timer_open(void);

/**
 * Calls queue(opaque, n) for n = 0, 1, 2 and so on, in 1 + 3 * count groups of calls.
 * A group is timed as one, and each call has an equal share; first is that of a whole group.
 */
Timing timer_measure(void (*queue)(void *opaque, int n), void *opaque, int count, int group);

/// The bytes allocated since the last call, without allocations of this size.
size_t timer_take_allocated(size_t frame_size);

#endif /* TESTS_BENCH_TIMER_H */
