/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Runs a launch, a block at a time, with a fiber for each CUDA thread. Blocks,
 * warps and lanes run in an order that HOSTCUDA_SEED chooses. Barriers and warp
 * operations that only some threads reach are errors.
 */

#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "hostcuda.h"

#define MAX_THREADS 1024
#define STACK_SIZE  (128 << 10)
#define STAGGER     384 ///< between the lanes' stacks, whose tops would otherwise share a few sets of the CPU's cache
#define MAX_SHARED  (48 << 10)

enum State { READY, AT_WARP, AT_BARRIER, DONE };

HostThread hostcuda_thread;

static void fiber_main(void);

#ifdef __x86_64__
// swapcontext() makes a system call, which would take most of the tests' time.
typedef void *Context;

void hostcuda_switch(Context *from, Context *to);
__asm__(".text\n"
        "hostcuda_switch:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi); mov (%rsi), %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n");

static void start_context(Context *context, char *stack)
{
    void (**top)(void) = (void (**)(void))(stack + STACK_SIZE);

    top[-2]  = fiber_main;
    *context = top - 8;
}
#else
typedef ucontext_t Context;

#define hostcuda_switch swapcontext

static void start_context(Context *context, char *stack)
{
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    makecontext(context, fiber_main, 0);
}
#endif

static struct {
    Context context;
    char *stack;
    enum State state;
} fibers[MAX_THREADS];

static struct {
    const void *key;
    void *data;
    size_t size;
} variables[16];

static Context scheduler;
static const void *arguments;
static int nb_variables;
static int order; ///< a lane's turn in its warp is its number, exclusive-or this
static uint32_t offered[32], exchanged[32];

/// A lane hands over to the next, which mostly resumes in the same calls, so that the CPU predicts their returns.
static void pause_fiber(enum State state)
{
    const int id = hostcuda_thread.id, turn = (id & 31) ^ order;

    fibers[id].state   = state;
    hostcuda_thread.id = (id & ~31) + ((turn + 1) ^ order);
    hostcuda_switch(&fibers[id].context, turn < 31 ? &fibers[hostcuda_thread.id].context : &scheduler);
}

static void fiber_main(void)
{
    for (;;) {
        hostcuda_thread.launch->kernel->run(arguments);
        pause_fiber(DONE);
    }
}

void hostcuda_sync_block(void) { pause_fiber(AT_BARRIER); }

const uint32_t *hostcuda_exchange(uint32_t value)
{
    offered[hostcuda_thread.id & 31] = value;
    pause_fiber(AT_WARP);
    return exchanged;
}

void *hostcuda_shared(const void *key, size_t size)
{
    size_t total = size;

    for (int i = 0; i < nb_variables; i++) {
        if (variables[i].key == key)
            return variables[i].data;
        total += variables[i].size;
    }
    if (total > MAX_SHARED || nb_variables == sizeof(variables) / sizeof(*variables) ||
        posix_memalign(&variables[nb_variables].data, 16, size))
        hostcuda_die("a block uses %zu bytes of shared memory", total);
    variables[nb_variables].key  = key;
    variables[nb_variables].size = size;
    return memset(variables[nb_variables++].data, HOSTCUDA_POISON, size);
}

static uint32_t random_number(void)
{
    static uint64_t state;

    if (!state) {
        const char *seed = getenv("HOSTCUDA_SEED");

        state = 2 * strtoull(seed ? seed : "0", NULL, 0) + 1;
    }
    state *= 0xd1342543de82ef95;
    return state >> 32;
}

/// Runs a warp until it ends or reaches a barrier, and returns which.
static enum State run_warp(int first)
{
    order = random_number() & 31;
    for (;;) {
        hostcuda_thread.id = first + order;
        hostcuda_switch(&scheduler, &fibers[hostcuda_thread.id].context);
        for (int lane = 1; lane < 32; lane++)
            if (fibers[first + lane].state != fibers[first].state)
                hostcuda_die("only some lanes of a warp reach a barrier or warp operation");
        if (fibers[first].state != AT_WARP)
            return fibers[first].state;
        memcpy(exchanged, offered, sizeof(exchanged));
    }
}

static void run_block(int warps)
{
    int done = 0;

    for (int i = 0; i < nb_variables; i++)
        memset(variables[i].data, HOSTCUDA_POISON, variables[i].size);
    while (warps && !done) {
        const int start = random_number() % warps, step = random_number() & 1 ? 1 : warps - 1;

        for (int n = 0; n < warps; n++)
            done += run_warp((start + n * step) % warps * 32) == DONE;
    }
    if (done != warps)
        hostcuda_die("only some warps of a block reach a barrier");
}

void hostcuda_run(const HostLaunch *launch, const void *args)
{
    const uint64_t blocks = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    const uint64_t start  = random_number();
    const uint64_t step   = random_number() & 1 ? 2147483647 : 4294967291; // primes, so every block comes once

    for (int i = 0; i < launch->threads; i++) {
        if (fibers[i].stack)
            continue;
        if (!(fibers[i].stack = malloc(STACK_SIZE + 32 * STAGGER)))
            hostcuda_die("out of memory");
        start_context(&fibers[i].context, fibers[i].stack + i % 32 * STAGGER);
    }
    arguments              = args;
    hostcuda_thread.launch = launch;
    for (uint64_t n = 0; n < blocks; n++) {
        const uint64_t block = (start + n * step) % blocks;

        hostcuda_thread.block[0] = block % launch->grid[0];
        hostcuda_thread.block[1] = block / launch->grid[0] % launch->grid[1];
        hostcuda_thread.block[2] = block / launch->grid[0] / launch->grid[1];
        run_block(launch->threads / 32);
    }
    while (nb_variables)
        free(variables[--nb_variables].data);
}
