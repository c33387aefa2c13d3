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
static char loaded[4096];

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

static void launch(const char *filter, int inputs, enum AVPixelFormat format, int width, int height)
{
    AVFrame *a = noise_picture(format, width, height), *b = noise_picture(format, width, height);

    run_clips(filter, CLIP(a, b), inputs > 1 ? CLIP(b, a) : NULL);
}

TEST(every_kernel)
{
    static const int formats[] = {AV_PIX_FMT_NV12, AV_PIX_FMT_P010, AV_PIX_FMT_RGB32, AV_PIX_FMT_GBRPF32};
    CudaFunctions *cu          = test_hwctx()->internal->cuda_dl;
    glob_t sources;

    real_load            = cu->cuModuleLoadData;
    cu->cuModuleLoadData = note_module;

    FOR_SUBJECTS(s)
        launch(s->filter, s->inputs, AV_PIX_FMT_YUV420P, 37, 35);
    for (int i = 0; i < FF_ARRAY_ELEMS(formats); i++) {
        launch("boxblur_cuda=40:3", 1, formats[i], 4301, 5);
        launch("boxblur_cuda=9:1", 1, formats[i], 33, 301);
        launch("rgb2lab_cuda=format=gbrapf32", 1, formats[i], 261, 9);
        launch("deltae_cuda", 2, formats[i], 261, 9);
        if (formats[i] != AV_PIX_FMT_GBRPF32)
            launch("framediff_cuda=erode=20:dilate=20:output=mask:threshold=0", 1, formats[i], 101, 45);
    }
    launch("rgb2lab_cuda,lab2rgb_cuda", 1, AV_PIX_FMT_NV12, 261, 9);
    launch("deltae_cuda=formula=cie76", 2, AV_PIX_FMT_NV12, 37, 9);
    launch("deltae_cuda=formula=cie94", 2, AV_PIX_FMT_NV12, 37, 9);
    launch("lab2rgb_cuda=format=gbrpf32", 1, AV_PIX_FMT_YUV444P, 37, 9);
    launch("dither_cuda=depth=8", 1, AV_PIX_FMT_P010, 261, 35);
    launch("dither_cuda=depth=9", 1, AV_PIX_FMT_P010, 261, 35);
    for (int mode = 0; mode < 14; mode++)
        launch(text("dither_cuda=eink_bwyr:three_colors=1:dither=%d", mode), 1, AV_PIX_FMT_RGB32, mode < 10 ? 37 : 7,
               mode < 10 ? 70 : 5);
    launch("dither_cuda=cga:dither=bayer", 1, AV_PIX_FMT_NV12, 256, 256);
    launch("dither_cuda=cga:dither=blue_noise", 1, AV_PIX_FMT_NV12, 256, 256);

    CHECK(!glob("cuda/*.cu", 0, NULL, &sources));
    for (size_t i = 0; i < sources.gl_pathc; i++)
        check_all_launched(sources.gl_pathv[i]);
    globfree(&sources);
}
