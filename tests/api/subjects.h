/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * One use of each filter, and of each path within it, for the tests that apply to all.
 * Each family lists its own in families/.
 */

#ifndef TESTS_API_SUBJECTS_H
#define TESTS_API_SUBJECTS_H

#include "check/graph.h"

typedef struct Subject {
    const char *filter;
    int inputs;
    int has_memory; ///< its output depends on earlier frames
    int changes_format;
    int keeps_first_size; ///< its output has a size, format and pixel shape of its own
    int waits;            ///< how often, at most, the host waits for the device in a frame
    int keeps_pool;       ///< its output is from the input's pool, which here may be one that NVENC would not take
    int delay;            ///< how many frames, at most, it keeps back
} Subject;

extern Subject subjects[64];
extern int nb_subjects;

void register_subjects(const Subject *list, int count);
void register_tour(void (*tour)(void));

/// Adds a family's subjects.
#define SUBJECTS(...)                                           \
    __attribute__((constructor)) static void add_subjects(void) \
    {                                                           \
        static const Subject list[] = {__VA_ARGS__};            \
        register_subjects(list, FF_ARRAY_ELEMS(list));          \
    }

/// Starts the function that launches those of a family's kernels that its subjects do not.
#define KERNEL_TOUR()                                                                \
    static void tour(void);                                                          \
    __attribute__((constructor)) static void add_tour(void) { register_tour(tour); } \
    static void tour(void)

/// Runs every subject, and then every tour.
void run_tours(void);

/// Runs a filter on two pictures of noise.
void launch(const char *filter, int inputs, enum AVPixelFormat format, int width, int height);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared
#define FOR_SUBJECTS(s) for (const Subject *s = subjects; s < subjects + nb_subjects; s++)

/// One format for each kind of loader.
#define FOR_LOADERS(f)                                                                                             \
    for (const int *f = (const int[]){AV_PIX_FMT_NV12, AV_PIX_FMT_P010, AV_PIX_FMT_RGB32, AV_PIX_FMT_GBRPF32, -1}; \
         *f >= 0 && (*f != AV_PIX_FMT_GBRPF32 || has_fixes()); f++)
// NOLINTEND(bugprone-macro-parentheses)

#endif /* TESTS_API_SUBJECTS_H */
