/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Software frames for the tests.
 */

#include <string.h>

#include "libavutil/hwcontext.h"
#include "libavutil/intreadwrite.h"

#include "graph.h"

static uint8_t *address(const AVFrame *f, const AVComponentDescriptor *comp, int x, int y)
{
    return f->data[comp->plane] + (ptrdiff_t)y * f->linesize[comp->plane] + (ptrdiff_t)x * comp->step + comp->offset;
}

double get(const AVFrame *f, int c, int x, int y)
{
    const AVComponentDescriptor *comp = &desc_of(f)->comp[c];
    const uint8_t *at                 = address(f, comp, x, y);

    if (comp->depth == 32)
        return *(const float *)at;
    if (comp->depth == 8)
        return *at;
    CHECKF(!(AV_RN16(at) & ~(((1 << comp->depth) - 1) << comp->shift)), "unused bits are set in component %d at %d,%d",
           c, x, y);
    return AV_RN16(at) >> comp->shift;
}

void put(AVFrame *f, int c, int x, int y, double value)
{
    const AVComponentDescriptor *comp = &desc_of(f)->comp[c];
    uint8_t *at                       = address(f, comp, x, y);

    if (comp->depth == 32)
        *(float *)at = value;
    else if (comp->depth == 8)
        *at = (int)value;
    else
        AV_WN16(at, (int)value << comp->shift);
}

uint32_t get_argb(const AVFrame *f, int x, int y)
{
    const uint8_t *row = f->data[0] + (ptrdiff_t)y * f->linesize[0];

    return f->format == AV_PIX_FMT_PAL8 ? ((const uint32_t *)f->data[1])[row[x]] : ((const uint32_t *)row)[x];
}

void put_argb(AVFrame *f, int x, int y, uint32_t argb)
{
    ((uint32_t *)(f->data[0] + (ptrdiff_t)y * f->linesize[0]))[x] = argb;
}

static void free_frame(void *pointer) { av_frame_free(pointer); }

AVFrame *own_frame(AVFrame *frame) { return own(frame, free_frame); }

AVFrame *new_picture(enum AVPixelFormat format, int width, int height)
{
    AVFrame *f = own_frame(av_frame_alloc());

    f->format = format;
    f->width  = width;
    f->height = height;
    CHECK(av_frame_get_buffer(f, 0) >= 0);
    memset(f->buf[0]->data, 0, f->buf[0]->size);
    return f;
}

AVFrame *copy_picture(const AVFrame *f)
{
    AVFrame *copy = new_picture(f->format, f->width, f->height);

    CHECK(av_frame_copy(copy, f) >= 0 && av_frame_copy_props(copy, f) >= 0);
    return copy;
}

AVFrame *flat_picture(enum AVPixelFormat format, int width, int height, double value)
{
    AVFrame *f = new_picture(format, width, height);

    FOR_SAMPLES(f)
        put(f, c, x, y, value);
    return f;
}

static AVFrame *patterned(enum AVPixelFormat format, int width, int height, int pattern)
{
    AVFrame *f    = new_picture(format, width, height);
    const int top = depth_of(f) == 32 ? 65535 : max_of(f);

    FOR_SAMPLES(f) {
        const int low = random_in(0, 2), ramp = (x * (c + 1) + 2 * y + random_in(0, 6)) % 256 * top / 255;
        const int v[] = {random_in(0, top), low, top - low, random_in(0, 1) * top, ramp};

        put(f, c, x, y, depth_of(f) == 32 ? v[pattern] / 65535.0 : v[pattern]);
    }
    return f;
}

AVFrame *random_picture(enum AVPixelFormat format, int width, int height)
{
    return patterned(format, width, height, ONE_OF(0, 0, 0, 0, 1, 2, 3, 4, 4));
}

AVFrame *noise_picture(enum AVPixelFormat format, int width, int height) { return patterned(format, width, height, 0); }

static int awkward_size(int max)
{
    const int near_multiple = ONE_OF(8, 16, 30, 32, 64, 120, 128, 240, 256, 480, 512) + random_in(-1, 1);
    const int size          = ONE_OF(1, 2, 3, near_multiple, near_multiple, near_multiple, max, 0, 0, 0, 0);

    return size && size <= max ? size : random_in(1, max);
}

const enum AVPixelFormat *cuda_formats(void)
{
    AVHWFramesConstraints *constraints = av_hwdevice_get_hwframe_constraints(test_device(), NULL);
    enum AVPixelFormat *formats        = scratch(64, sizeof(*formats));
    int count                          = 0;

    CHECK(constraints);
    for (const enum AVPixelFormat *f = constraints->valid_sw_formats; *f != AV_PIX_FMT_NONE; f++)
        if (*f != AV_PIX_FMT_VULKAN)
            formats[count++] = *f;
    formats[count] = AV_PIX_FMT_NONE;
    av_hwframe_constraints_free(&constraints);
    return formats;
}

enum AVPixelFormat any_format(int with_float)
{
    const enum AVPixelFormat *formats = cuda_formats();
    int count                         = 0, choice;

    while (formats[count] != AV_PIX_FMT_NONE)
        count++;
    choice = random_in(0, count - 1 + 2 * (with_float && has_fixes()));
    return choice < count ? formats[choice] : choice == count ? AV_PIX_FMT_GBRPF32 : AV_PIX_FMT_GBRAPF32;
}

AVFrame *any_picture(int with_float, int max_width, int max_height)
{
    const enum AVPixelFormat format = any_format(with_float);
    const int width                 = awkward_size(max_width);

    return random_picture(format, width, awkward_size(max_height));
}

void random_tags(AVFrame *f)
{
    if (is_rgb(f))
        return;
    f->colorspace      = ONE_OF(AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_BT709, AVCOL_SPC_SMPTE170M, AVCOL_SPC_BT2020_NCL);
    f->color_range     = random_in(AVCOL_RANGE_UNSPECIFIED, AVCOL_RANGE_JPEG);
    f->chroma_location = random_in(AVCHROMA_LOC_UNSPECIFIED, AVCHROMA_LOC_BOTTOM);
}

void check_near(const AVFrame *actual, const AVFrame *expected, double tolerance)
{
    CHECKF(actual->format == expected->format && actual->width == expected->width && actual->height == expected->height,
           "got %s %dx%d, not %s %dx%d", desc_of(actual)->name, actual->width, actual->height, desc_of(expected)->name,
           expected->width, expected->height);
    FOR_SAMPLES(actual) {
        const double a = get(actual, c, x, y), e = get(expected, c, x, y);

        CHECKF(a == e || fabs(a - e) <= tolerance || (isnan(a) && isnan(e)), "component %d at %d,%d is %.9g, not %.9g",
               c, x, y, a, e);
    }
}

void check_same(const AVFrame *actual, const AVFrame *expected)
{
    check_near(actual, expected, 0);
    if (actual->format == AV_PIX_FMT_PAL8)
        FOR_PIXELS(actual)
            CHECK(get_argb(actual, x, y) == get_argb(expected, x, y));
}

const char *metadata(const AVFrame *f, const char *key)
{
    const AVDictionaryEntry *entry = av_dict_get(f->metadata, text("lavfi.%s", key), NULL, 0);

    return entry ? entry->value : NULL;
}

double number(const AVFrame *f, const char *key)
{
    CHECKF(metadata(f, key), "there is no %s", key);
    return strtod(metadata(f, key), NULL);
}
