/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What the C tests share: registration, assertions and seeded random numbers.
 */

#ifndef TESTS_CHECK_CHECK_H
#define TESTS_CHECK_CHECK_H

#include <stdint.h>
#include <stdlib.h>

#include "libavutil/attributes.h"
#include "libavutil/common.h"

void register_test(const char *name, void (*run)(void));

#define TEST(name)                                                                                        \
    static void test_##name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void) { register_test(#name, test_##name); } \
    static void test_##name(void)

__attribute__((noreturn)) void fail(const char *file, int line, const char *format, ...) av_printf_format(3, 4);
__attribute__((noreturn)) void skip(const char *reason);

#define CHECKF(condition, ...) ((condition) ? (void)0 : fail(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK(condition)       CHECKF(condition, "%s", #condition)

/// Formats into memory that lives until release().
const char *text(const char *format, ...) av_printf_format(1, 2);

/// Zeroed memory that lives until release().
void *scratch(size_t count, size_t size);

/// Has release() call free_it(&pointer).
void *own(void *pointer, void (*free_it)(void *));

/// Frees the frames, text and memory made so far, and forgets the log.
void release(void);

/// The same for what was made after a mark.
const void *ownership_mark(void);
void release_since(const void *mark);

/// Says what is being tested, for when it fails.
void describe(const char *what);

/// Whether FFmpeg has logged this text, and how often.
int logged(const char *needle);

/// The number of random cases to try: more on a GPU, times CHECK_ROUNDS.
int rounds(int quick);

/// From low to high, inclusive. The sequence depends on CHECK_SEED.
int random_in(int low, int high);

#define ONE_OF(...) ((const int[]){__VA_ARGS__}[random_in(0, FF_ARRAY_ELEMS(((const int[]){__VA_ARGS__})) - 1)])

/// A function of the test driver, or NULL on a GPU.
void *driver_control(const char *name);

static inline int has_fixes(void)
{
    const char *fixes = getenv("FIXES");

    return !fixes || *fixes != '0';
}

static inline int on_gpu(void) { return !driver_control("hostcuda_fail"); }

static inline void need_gpu(const char *why)
{
    if (!on_gpu())
        skip(why);
}

/// The path of a real input.
const char *sample(const char *name);

#endif /* TESTS_CHECK_CHECK_H */
