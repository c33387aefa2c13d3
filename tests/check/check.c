/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The C tests' program: "check" lists them, and "check NAME..." runs them.
 */

#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "libavutil/avstring.h"
#include "libavutil/bprint.h"
#include "libavutil/lfg.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "gif_player.h"
#include "yunet_model.h"

#define SKIPPED 77

typedef struct Owned {
    struct Owned *next;
    void *pointer;
    void (*free_it)(void *);
} Owned;

static struct {
    const char *name;
    void (*run)(void);
} tests[512];
static int nb_tests;

static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static char log_text[1 << 14];
static _Thread_local char current[1024];
static _Thread_local Owned *owned;
static _Thread_local AVLFG lfg;
static _Thread_local int seeded;

void register_test(const char *name, void (*run)(void))
{
    CHECK(nb_tests < FF_ARRAY_ELEMS(tests));
    tests[nb_tests].name  = name;
    tests[nb_tests++].run = run;
}

static int setting(const char *name, int fallback)
{
    const char *value = getenv(name);

    return value ? strtol(value, NULL, 0) : fallback;
}

void fail(const char *file, int line, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    fprintf(stderr, "%s%s:%d: ", log_text, file, line);
    vfprintf(stderr, format, args);
    fprintf(stderr, "\n  in %s\n  with CHECK_SEED=%d\n", current, setting("CHECK_SEED", 1));
    va_end(args);
    _exit(1);
}

void skip(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    _exit(SKIPPED);
}

void *own(void *pointer, void (*free_it)(void *))
{
    Owned *entry = malloc(sizeof(*entry));

    CHECK(pointer && entry);
    *entry = (Owned){owned, pointer, free_it};
    owned  = entry;
    return pointer;
}

static void free_plain(void *pointer) { free(*(void **)pointer); }

void *scratch(size_t count, size_t size) { return own(calloc(count, size), free_plain); }

const char *text(const char *format, ...)
{
    char *result = scratch(4096, 1);
    va_list args;

    va_start(args, format);
    CHECK(vsnprintf(result, 4096, format, args) < 4096);
    va_end(args);
    return result;
}

const void *ownership_mark(void) { return owned; }

void release(void) { release_since(NULL); }

void release_since(const void *mark)
{
    while (owned != mark) {
        Owned *entry = owned;

        owned = entry->next;
        entry->free_it(&entry->pointer);
        free(entry);
    }
    pthread_mutex_lock(&log_lock);
    log_text[0] = 0;
    pthread_mutex_unlock(&log_lock);
}

void describe(const char *what) { av_strlcpy(current, what, sizeof(current)); }

static void keep_log(void *context, int level, const char *format, va_list args)
{
    size_t used;

    if (level > AV_LOG_INFO)
        return;
    pthread_mutex_lock(&log_lock);
    used = strlen(log_text);
    vsnprintf(log_text + used, sizeof(log_text) - used, format, args);
    pthread_mutex_unlock(&log_lock);
}

int logged(const char *needle)
{
    int count = 0;

    for (const char *at = log_text; (at = strstr(at, needle)); at++)
        count++;
    return count;
}

int rounds(int quick) { return quick * setting("CHECK_ROUNDS", on_gpu() ? 4 : 1); }

int random_in(int low, int high)
{
    if (!seeded)
        av_lfg_init(&lfg, setting("CHECK_SEED", 1));
    seeded = 1;
    return low + av_lfg_get(&lfg) % (high - low + 1U);
}

void *driver_control(const char *name)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);

    CHECKF(driver, "%s", dlerror());
    return dlsym(driver, name);
}

const char *sample(const char *name)
{
    const char *path = text("%s/%s", getenv("SAMPLES") ? getenv("SAMPLES") : "build/samples", name);

    if (access(path, R_OK))
        skip(text("%s is missing: run make samples", name));
    return path;
}

int main(int argc, char **argv)
{
    av_log_set_callback(keep_log);
    if (argc == 3 && !strcmp(argv[1], "--play")) {
        play_gif_file(argv[2]);
        release();
        return 0;
    }
    if (argc == 3 && !strcmp(argv[1], "--spotter")) {
        write_yunet(argv[2], &spotter_form);
        release();
        return 0;
    }
    for (int i = 0; argc == 1 && i < nb_tests; i++)
        puts(tests[i].name);
    for (int arg = 1; arg < argc; arg++) {
        int i = 0;

        while (i < nb_tests && strcmp(tests[i].name, argv[arg]) != 0)
            i++;
        CHECKF(i < nb_tests, "there is no test %s", argv[arg]);
        tests[i].run();
        release();
    }
    return 0;
}
