/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Fails the driver call that HOSTCUDA_FAIL=NAME:N or a test asks for.
 */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hostcuda.h"

#define EXPORT __attribute__((visibility("default")))

static char doomed[64];
static int countdown, has_failed;

void hostcuda_die(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    fputs("hostcuda: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    abort();
}

EXPORT void hostcuda_fail(const char *name, int nth)
{
    snprintf(doomed, sizeof(doomed), "%.*s", (int)strcspn(name, ":"), name);
    countdown  = nth;
    has_failed = 0;
}

EXPORT int hostcuda_has_failed(void) { return has_failed; }

__attribute__((constructor)) static void read_environment(void)
{
    const char *text = getenv("HOSTCUDA_FAIL");

    if (text && !strchr(text, ':'))
        hostcuda_die("HOSTCUDA_FAIL must be NAME:N");
    if (text)
        hostcuda_fail(text, strtol(strchr(text, ':') + 1, NULL, 10));
}

int hostcuda_call_fails(const char *name)
{
    if (!countdown || (strcmp(doomed, "*") != 0 && strcmp(doomed, name) != 0) || --countdown)
        return 0;
    return has_failed = 1;
}
