/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Launches every kernel, on small pictures, for compute-sanitizer to watch.
 */

#include <glob.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/file.h"

#include "subjects.h"

static tcuModuleLoadData *real_load;
static char loaded[8192];

/// A kernel is loaded for its first launch, and must come alone: the driver compiles all that a module has.
static CUresult note_module(CUmodule *module, const void *ptx)
{
    const char *entry = strstr(ptx, ".entry ") + 7, *name = text("|%.*s|", (int)strcspn(entry, "("), entry);

    CHECKF(!strstr(entry, ".entry "), "%s is not alone in its module", name);
    if (!strstr(loaded, name))
        CHECK(av_strlcat(loaded, name, sizeof(loaded)) < sizeof(loaded));
    return real_load(module, ptx);
}

static void check_all_launched(const char *path)
{
    uint8_t *source;
    const char *at;
    size_t size;

    CHECK(av_file_map(path, &source, &size, 0, NULL) >= 0);
    at = memcpy(scratch(size + 1, 1), source, size);
    av_file_unmap(source, size);
    for (; (at = strstr(at, "\nKERNEL(")); at++) {
        const char *name = text("|%.*s|", (int)strcspn(at + 8, ","), at + 8);

        CHECKF(strstr(loaded, name), "%s was not launched", name);
    }
}

TEST(every_kernel)
{
    CudaFunctions *cu = test_hwctx()->internal->cuda_dl;
    glob_t sources;

    real_load            = cu->cuModuleLoadData;
    cu->cuModuleLoadData = note_module;

    run_tours();
    CHECK(!glob("cuda/*/*.cu", 0, NULL, &sources));
    for (size_t i = 0; i < sources.gl_pathc; i++)
        check_all_launched(sources.gl_pathv[i]);
    globfree(&sources);
}
