/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The CUDA driver API that FFmpeg and the filters use, on the host. Work waits
 * in its stream until something synchronises with it, and every misuse aborts.
 */

#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ffnvcodec/dynlink_cuda.h>

#include "hostcuda.h"

#define OUT_OF_MEMORY   ((CUresult)2)
#define INVALID_CONTEXT ((CUresult)201)
#define NOT_FOUND       ((CUresult)500)

/// Whatever the driver hands out.
typedef struct Object {
    struct Object *next;
    enum Kind { CONTEXT, MEMORY, MODULE, STREAM, EVENT } kind;
    struct Object *context;
    char *data; ///< memory, or PTX
    size_t size;
} Object;

/// The work that a stream was given before some moment.
typedef struct Mark {
    CUstream stream;
    uint64_t moment;
} Mark;

typedef struct Work {
    struct Work *next;
    CUstream stream;
    uint64_t moment;
    Mark awaited;       ///< nothing, if its moment is 0
    HostLaunch launch;  ///< if it has a kernel
    CUDA_MEMCPY2D copy; ///< else, with host pointers; without a source it is a fill
    int value;
    void *staged; ///< arguments or host data
} Work;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Object *objects;
static size_t memory_used;
static Work *queue, **queue_end = &queue;
static uint64_t now;
static int push_has_failed; ///< from then on, a missing context is no misuse
static _Thread_local Object *stack[16];
static _Thread_local int depth;

static void unlock(const int *held) { pthread_mutex_unlock(&lock); }

#define API(name, ...) __attribute__((visibility("default"))) CUresult name(__VA_ARGS__)

/// Starts a call that does its work even when it reports failure, as those that release something do.
#define ENTER_RELEASE()                                                          \
    __attribute__((cleanup(unlock))) const int held = pthread_mutex_lock(&lock); \
    const CUresult result                           = hostcuda_call_fails(__func__) ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS

#define ENTER()      \
    ENTER_RELEASE(); \
    if (result)      \
    return result

#define NEED_CONTEXT() \
    if (!depth)        \
    return no_context(__func__)

static CUresult no_context(const char *function)
{
    if (!push_has_failed)
        hostcuda_die("%s without a current context", function);
    return INVALID_CONTEXT;
}

static void *need(void *allocated)
{
    if (!allocated)
        hostcuda_die("out of memory");
    return allocated;
}

static Object *create(enum Kind kind, void *data, size_t size)
{
    Object *object = need(malloc(sizeof(*object)));

    *object = (Object){objects, kind, kind == CONTEXT ? object : stack[depth - 1], data, size};
    memory_used += size;
    return objects = object;
}

/// Memory is found by any address in it, the rest by their handles.
static Object **find(enum Kind kind, const void *handle, size_t size)
{
    for (Object **link = &objects; *link; link = &(*link)->next) {
        const Object *o = *link;
        const char *at  = handle;

        if (o->kind != kind || (kind == MEMORY ? at < o->data || at >= o->data + o->size : o != handle))
            continue;
        if (kind == MEMORY && at + size > o->data + o->size)
            hostcuda_die("a copy runs past the end of its allocation");
        if (kind != CONTEXT && depth && o->context != stack[depth - 1])
            hostcuda_die("an object is used in another context than its own");
        return link;
    }
    hostcuda_die("%p is not a live %s", handle,
                 (const char *[]){"context", "allocation", "module", "stream", "event"}[kind]);
}

static void destroy(Object **link)
{
    Object *object = *link;

    *link = object->next;
    memory_used -= object->size;
    free(object->data);
    free(object);
}

/// FFmpeg's transfers take a row's padding along, which is guarded only against kernels.
static void copy_row(char *dst, const char *src, size_t size)
{
#ifdef __SANITIZE_ADDRESS__
    const char *guard = __asan_region_is_poisoned((void *)src, size);

    size = guard ? guard - src : size;
#endif
    memcpy(dst, src, size);
}

static void perform(const Work *work)
{
    const CUDA_MEMCPY2D *c = &work->copy;

    if (work->launch.kernel)
        hostcuda_run(&work->launch, work->staged);
    for (size_t y = 0; y < c->Height; y++) {
        char *dst = (char *)c->dstHost + y * c->dstPitch;

        if (c->srcHost)
            copy_row(dst, (const char *)c->srcHost + y * c->srcPitch, c->WidthInBytes);
        else
            memset(dst, work->value, c->WidthInBytes);
    }
}

/**
 * Ends the work of one stream or of all. After a fault it is lost instead of done.
 * Another stream stands still until it is waited for, and then runs ahead up to its own next wait.
 */
static void drain_to(Mark mark, int all, int faulted)
{
    int has_stopped = 0;

    for (queue_end = &queue; *queue_end;) {
        Work *work        = *queue_end;
        const int is_ours = all || work->stream == mark.stream;

        has_stopped |= is_ours && work->awaited.moment && work->moment >= mark.moment;
        if (!is_ours || has_stopped) {
            queue_end = &work->next;
            continue;
        }
        if (work->awaited.moment) {
            drain_to(work->awaited, 0, faulted);
            work->awaited.moment = 0;
            queue_end            = &queue;
            continue;
        }
        if (!faulted || work->launch.kernel || work->copy.dstMemoryType != CU_MEMORYTYPE_HOST)
            perform(work);
        *queue_end = work->next;
        free(work->staged);
        free(work);
    }
}

static void drain(CUstream stream, int all, int faulted) { drain_to((Mark){stream, now}, all, faulted); }

static CUresult enqueue(Work work)
{
    work.moment = now++;
    if (work.stream)
        find(STREAM, work.stream, 0);
    *queue_end  = need(malloc(sizeof(work)));
    **queue_end = work;
    queue_end   = &(*queue_end)->next;
    return CUDA_SUCCESS;
}

API(cuInit, unsigned flags)
{
    ENTER();
    return CUDA_SUCCESS;
}

API(cuDeviceGet, CUdevice *device, int ordinal)
{
    ENTER();
    *device = ordinal;
    return ordinal ? NOT_FOUND : CUDA_SUCCESS;
}

API(cuDeviceGetCount, int *count)
{
    ENTER();
    *count = 1;
    return CUDA_SUCCESS;
}

API(cuDeviceGetName, char *name, int size, CUdevice device)
{
    const char *card = hostcuda_card()->name;

    ENTER();
    snprintf(name, size, "the test driver%s%s", *card ? " as " : "", card);
    return CUDA_SUCCESS;
}

API(cuDeviceComputeCapability, int *major, int *minor, CUdevice device)
{
    ENTER();
    *major = hostcuda_card()->major;
    *minor = hostcuda_card()->minor;
    return CUDA_SUCCESS;
}

API(cuDeviceGetAttribute, int *value, CUdevice_attribute attribute, CUdevice device)
{
    ENTER();
    if (attribute == CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT)
        *value = 512;
    else if (attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
        *value = hostcuda_card()->multiprocessors;
    else if (attribute == 38) // the L2's size
        *value = hostcuda_card()->l2_size;
    else if (attribute == 81) // a multiprocessor's shared memory
        *value = hostcuda_card()->shared_size;
    else if (attribute == 87) // units of single precision for one of double
        *value = 32;
    else if (attribute == 111) // what each block takes of that beyond its own, which is none before Ampere
        *value = 0;
    else
        hostcuda_die("attribute %d is not implemented", attribute);
    return CUDA_SUCCESS;
}

API(cuGetErrorName, CUresult error, const char **text)
{
    *text = error == OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY"
            : error == NOT_FOUND   ? "CUDA_ERROR_NOT_FOUND"
                                   : "CUDA_ERROR_UNKNOWN";
    return CUDA_SUCCESS;
}

API(cuGetErrorString, CUresult error, const char **text)
{
    *text = "reported by the test driver";
    return CUDA_SUCCESS;
}

API(cuCtxCreate_v2, CUcontext *context, unsigned flags, CUdevice device)
{
    ENTER();
    *context = (CUcontext)(stack[depth++] = create(CONTEXT, NULL, 0));
    return CUDA_SUCCESS;
}

API(cuCtxDestroy_v2, CUcontext context)
{
    ENTER_RELEASE();
    drain(NULL, 1, 0);
    for (Object **link = &objects; *link;) {
        if ((*link)->context != (Object *)context || (*link)->kind == CONTEXT)
            link = &(*link)->next;
        else if (push_has_failed)
            destroy(link);
        else
            hostcuda_die("%s was leaked", (*link)->kind == MEMORY ? "device memory" : "a module or stream");
    }
    if (depth && stack[depth - 1] == (Object *)context)
        hostcuda_die("a context is destroyed while it is pushed");
    destroy(find(CONTEXT, context, 0));
    push_has_failed = 0;
    return result;
}

API(cuCtxPushCurrent_v2, CUcontext context)
{
    ENTER_RELEASE();
    if (depth == sizeof(stack) / sizeof(stack[0]))
        hostcuda_die("contexts are pushed and not popped");
    if (result)
        push_has_failed = 1;
    else
        stack[depth++] = *find(CONTEXT, context, 0);
    return result;
}

API(cuCtxPopCurrent_v2, CUcontext *context)
{
    ENTER_RELEASE();
    NEED_CONTEXT();
    *context = (CUcontext)stack[--depth];
    return result;
}

static CUresult allocate(CUdeviceptr *address, size_t size)
{
    void *data;

    if (!size)
        hostcuda_die("an allocation of no bytes");
    if (memory_used + size > hostcuda_card()->memory || posix_memalign(&data, 512, size))
        return OUT_OF_MEMORY;
    *address = (uintptr_t)create(MEMORY, memset(data, HOSTCUDA_POISON, size), size)->data;
    return CUDA_SUCCESS;
}

API(cuMemAlloc_v2, CUdeviceptr *address, size_t size)
{
    ENTER();
    NEED_CONTEXT();
    return allocate(address, size);
}

/// Under ASan, the padding after each row's last element is out of bounds.
API(cuMemAllocPitch_v2, CUdeviceptr *address, size_t *pitch, size_t width, size_t height, unsigned element)
{
    const size_t used = (width + element - 1) / element * element;

    ENTER();
    NEED_CONTEXT();
    *pitch = (used + 512) / 512 * 512;
    if (allocate(address, *pitch * height))
        return OUT_OF_MEMORY;
    for (size_t y = 0; y < height; y++)
        ASAN_POISON_MEMORY_REGION(objects->data + y * *pitch + used, *pitch - used);
    return CUDA_SUCCESS;
}

API(cuMemFree_v2, CUdeviceptr address)
{
    Object **link;

    ENTER_RELEASE();
    NEED_CONTEXT();
    drain(NULL, 1, 0);
    link = find(MEMORY, (void *)address, 0);
    if ((uintptr_t)(*link)->data != address)
        hostcuda_die("freeing from the middle of an allocation");
    destroy(link);
    return result;
}

API(cuMemsetD8Async, CUdeviceptr dst, unsigned char value, size_t size, CUstream stream)
{
    ENTER();
    NEED_CONTEXT();
    find(MEMORY, (void *)dst, size);
    return enqueue(
        (Work){.stream = stream, .value = value, .copy = {.dstHost = (void *)dst, .WidthInBytes = size, .Height = 1}});
}

API(cuMemcpy2DAsync_v2, const CUDA_MEMCPY2D *copy, CUstream stream)
{
    Work work         = {.stream = stream, .copy = *copy};
    CUDA_MEMCPY2D *c  = &work.copy;
    const size_t from = c->srcPitch * (c->Height - 1) + c->WidthInBytes,
                 to   = c->dstPitch * (c->Height - 1) + c->WidthInBytes;

    ENTER();
    NEED_CONTEXT();
    if (c->srcPitch > INT32_MAX || c->dstPitch > INT32_MAX) // as a negative one is
        return CUDA_ERROR_UNKNOWN;
    if (!c->Height) // as an unfixed FFmpeg asks for the chroma of a single row
        return CUDA_SUCCESS;
    if (c->WidthInBytes > c->srcPitch || c->WidthInBytes > c->dstPitch || c->srcXInBytes || c->srcY || c->dstXInBytes ||
        c->dstY)
        hostcuda_die("a copy is wider than its pitch, or has offsets, which are not implemented");
    if (c->dstMemoryType == CU_MEMORYTYPE_DEVICE)
        find(MEMORY, c->dstHost = (void *)c->dstDevice, to);
    if (c->srcMemoryType == CU_MEMORYTYPE_DEVICE)
        find(MEMORY, c->srcHost = (void *)c->srcDevice, from);
    else
        c->srcHost = work.staged = memcpy(need(malloc(from)), c->srcHost, from);
    return enqueue(work);
}

API(cuMemcpyHtoDAsync_v2, CUdeviceptr dst, const void *src, size_t size, CUstream stream)
{
    return cuMemcpy2DAsync_v2(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                                               .srcHost       = src,
                                               .srcPitch      = size,
                                               .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                               .dstDevice     = dst,
                                               .dstPitch      = size,
                                               .WidthInBytes  = size,
                                               .Height        = 1},
                              stream);
}

API(cuMemcpyDtoHAsync_v2, void *dst, CUdeviceptr src, size_t size, CUstream stream)
{
    return cuMemcpy2DAsync_v2(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                               .srcDevice     = src,
                                               .srcPitch      = size,
                                               .dstMemoryType = CU_MEMORYTYPE_HOST,
                                               .dstHost       = dst,
                                               .dstPitch      = size,
                                               .WidthInBytes  = size,
                                               .Height        = 1},
                              stream);
}

API(cuStreamCreate, CUstream *stream, unsigned flags)
{
    ENTER();
    NEED_CONTEXT();
    *stream = (CUstream)create(STREAM, NULL, 0);
    return CUDA_SUCCESS;
}

API(cuStreamDestroy_v2, CUstream stream)
{
    ENTER_RELEASE();
    drain(stream, 0, 0);
    destroy(find(STREAM, stream, 0));
    return result;
}

API(cuStreamSynchronize, CUstream stream)
{
    ENTER_RELEASE();
    NEED_CONTEXT();
    drain(stream, 0, result);
    return result;
}

API(cuEventCreate, CUevent *event, unsigned flags)
{
    ENTER();
    NEED_CONTEXT();
    *event = (CUevent)create(EVENT, need(calloc(1, sizeof(Mark))), 0);
    return CUDA_SUCCESS;
}

API(cuEventDestroy_v2, CUevent event)
{
    ENTER_RELEASE();
    destroy(find(EVENT, event, 0));
    return result;
}

API(cuEventRecord, CUevent event, CUstream stream)
{
    ENTER();
    *(Mark *)(*find(EVENT, event, 0))->data = (Mark){stream, now};
    return CUDA_SUCCESS;
}

API(cuStreamWaitEvent, CUstream stream, CUevent event, unsigned flags)
{
    ENTER();
    return enqueue((Work){.stream = stream, .awaited = *(Mark *)(*find(EVENT, event, 0))->data});
}

API(cuModuleLoadData, CUmodule *module, const void *ptx)
{
    ENTER();
    NEED_CONTEXT();
    *module = (CUmodule)create(MODULE, need(strdup(ptx)), 0);
    return CUDA_SUCCESS;
}

API(cuModuleUnload, CUmodule module)
{
    ENTER_RELEASE();
    NEED_CONTEXT();
    destroy(find(MODULE, module, 0));
    return result;
}

/// The PTX must have the kernel, but what runs is the same source compiled for the host.
API(cuModuleGetFunction, CUfunction *function, CUmodule module, const char *name)
{
    char text[256];
    Dl_info self;
    void *library;

    ENTER();
    NEED_CONTEXT();
    snprintf(text, sizeof(text), ".entry %s(", name);
    if (!strstr((*find(MODULE, module, 0))->data, text))
        return NOT_FOUND;
    snprintf(text, sizeof(text), "hostcuda_kernel_%s", name);
    dladdr(&lock, &self);
    library   = need(dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD));
    *function = dlsym(library, text);
    dlclose(library);
    if (!*function)
        hostcuda_die("the kernel %s is not one of this project's, and needs a GPU", name);
    return CUDA_SUCCESS;
}

API(cuLaunchKernel, CUfunction function, unsigned x, unsigned y, unsigned z, unsigned threads, unsigned threads_y,
    unsigned threads_z, unsigned shared, CUstream stream, void **params, void **extra)
{
    const HostKernel *kernel = (const HostKernel *)function;

    ENTER();
    NEED_CONTEXT();
    if (!x || x > INT32_MAX || !y || y > 65535 || !z || z > 65535 || !threads || threads % 32 ||
        threads > kernel->max_threads || threads_y != 1 || threads_z != 1 || shared > 48 << 10 ||
        kernel->args_size > 4096 || extra)
        hostcuda_die("a launch of %ux%ux%u blocks of %u threads and %u shared bytes is out of bounds", x, y, z, threads,
                     shared);
    return enqueue((Work){.stream = stream,
                          .launch = {kernel, {x, y, z}, threads, shared},
                          .staged = memcpy(need(malloc(kernel->args_size)), params[0], kernel->args_size)});
}
