/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * NPP's nearest operations, in a library of their own so that nothing else links with NPP.
 */

#ifndef TESTS_BENCH_NPP_H
#define TESTS_BENCH_NPP_H

#include <stdint.h>

/// All on 8 bits: luma alone, but packed BGR for Lab.
enum NppJob { NPP_NONE, NPP_ROW_BLUR, NPP_BLUR, NPP_DIFFERENCE, NPP_LAB };

/// Queues a job; src and dst have room for three bytes a pixel. Returns 0 on success.
typedef int NppRun(enum NppJob job, void *stream, uint8_t *src, uint8_t *dst, int width, int height, int radius);

#endif /* TESTS_BENCH_NPP_H */
