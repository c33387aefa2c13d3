/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Launches every kernel that the binary has, on small pictures, for compute-sanitizer to watch.
 */

#include <string.h>

#include "libavutil/avstring.h"

#include "subjects.h"

static tcuModuleLoadData *real_load;
static tcuModuleGetFunction *real_get;
static char present[4096], launched[1 << 15];

static void add(char *list, size_t size, const char *name, size_t length)
{
    const char *entry = text("|%.*s|", (int)length, name);

    if (!strstr(list, entry))
        CHECK(av_strlcat(list, entry, size) < size);
}

static CUresult note_module(CUmodule *module, const void *ptx)
{
    for (const char *at = ptx; (at = strstr(at, ".entry ")); at++)
        add(present, sizeof(present), at + 7, strcspn(at + 7, "("));
    return real_load(module, ptx);
}

static CUresult note_function(CUfunction *function, CUmodule module, const char *name)
{
    add(launched, sizeof(launched), name, strlen(name));
    return real_get(function, module, name);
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

    real_load               = cu->cuModuleLoadData;
    real_get                = cu->cuModuleGetFunction;
    cu->cuModuleLoadData    = note_module;
    cu->cuModuleGetFunction = note_function;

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
    launch("lab2rgb_cuda=format=gbrpf32", 1, AV_PIX_FMT_YUV444P, 37, 9);
    launch("dither_cuda=depth=8", 1, AV_PIX_FMT_P010, 261, 35);
    launch("dither_cuda=depth=9", 1, AV_PIX_FMT_P010, 261, 35);
    for (int mode = 0; mode < 14; mode++)
        launch(text("dither_cuda=eink_bwyr:three_colors=1:dither=%d", mode), 1, AV_PIX_FMT_RGB32, mode < 10 ? 37 : 7,
               mode < 10 ? 70 : 5);
    launch("dither_cuda=cga:dither=bayer", 1, AV_PIX_FMT_NV12, 256, 256);
    launch("dither_cuda=cga:dither=blue_noise", 1, AV_PIX_FMT_NV12, 256, 256);

    for (char *state, *name = av_strtok(present, "|", &state); name; name = av_strtok(NULL, "|", &state))
        CHECKF(strstr(launched, text("|%s|", name)), "%s was not launched", name);
    CHECK(*present);
}
