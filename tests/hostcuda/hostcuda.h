/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The test driver's parts, and the controls that tests find with dlsym().
 */

#ifndef TESTS_HOSTCUDA_HOSTCUDA_H
#define TESTS_HOSTCUDA_HOSTCUDA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Exported for each kernel as hostcuda_kernel_NAME.
typedef struct HostKernel {
    void (*run)(const void *args);
    size_t args_size;
    int max_threads;
} HostKernel;

typedef struct HostLaunch {
    const HostKernel *kernel;
    int grid[3], threads;
    size_t shared;
} HostLaunch;

typedef struct HostThread {
    int id, block[3];
    const HostLaunch *launch;
} HostThread;

typedef struct HostCard {
    const char *name;
    int major, minor; ///< of its compute capability
    int multiprocessors;
    int shared_size; ///< of a multiprocessor
    int l2_size;
    size_t memory;
} HostCard;

const HostCard *hostcuda_card(void);

/// The running thread. Launches are serialised.
extern HostThread hostcuda_thread;

void hostcuda_run(const HostLaunch *launch, const void *args);
void hostcuda_sync_block(void);

/// Waits for the warp, and returns the values of all its lanes.
const uint32_t *hostcuda_exchange(uint32_t value);

/// A block's shared variable, known by a key. It is poisoned for each block.
void *hostcuda_shared(const void *key, size_t size);

/// Reports a misuse of CUDA, and aborts.
__attribute__((noreturn, format(printf, 1, 2))) void hostcuda_die(const char *format, ...);

/// Makes the nth call from now of a function, or of any if name is "*", fail. 0 cancels that.
void hostcuda_fail(const char *name, int nth);

/// Whether that failure has happened.
int hostcuda_has_failed(void);

/// Returns whether this call is to fail.
int hostcuda_call_fails(const char *name);

#define HOSTCUDA_POISON 0xa5

#ifdef __cplusplus
}
#endif

#endif /* TESTS_HOSTCUDA_HOSTCUDA_H */
