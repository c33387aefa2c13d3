/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Software frames for the tests, by component and position. They live until release().
 */

#ifndef TESTS_CHECK_PICTURE_H
#define TESTS_CHECK_PICTURE_H

#include "libavutil/frame.h"
#include "libavutil/pixdesc.h"

#include "check.h"

#define FOR_PIXELS(frame)                     \
    for (int y = 0; y < (frame)->height; y++) \
        for (int x = 0; x < (frame)->width; x++)

#define FOR_SAMPLES(frame)                            \
    for (int c = 0; c < components(frame); c++)       \
        for (int y = 0; y < height_of(frame, c); y++) \
            for (int x = 0; x < width_of(frame, c); x++)

static inline const AVPixFmtDescriptor *desc_of(const AVFrame *f) { return av_pix_fmt_desc_get(f->format); }
static inline int components(const AVFrame *f) { return desc_of(f)->nb_components; }
static inline int depth_of(const AVFrame *f) { return desc_of(f)->comp[0].depth; }
static inline int max_of(const AVFrame *f) { return (int)((1ULL << depth_of(f)) - 1); }
static inline int is_rgb(const AVFrame *f) { return !!(desc_of(f)->flags & AV_PIX_FMT_FLAG_RGB); }
static inline int is_chroma(const AVFrame *f, int c) { return !is_rgb(f) && (c == 1 || c == 2); }
static inline int log2_w(const AVFrame *f, int c) { return is_chroma(f, c) ? desc_of(f)->log2_chroma_w : 0; }
static inline int log2_h(const AVFrame *f, int c) { return is_chroma(f, c) ? desc_of(f)->log2_chroma_h : 0; }
static inline int width_of(const AVFrame *f, int c) { return AV_CEIL_RSHIFT(f->width, log2_w(f, c)); }
static inline int height_of(const AVFrame *f, int c) { return AV_CEIL_RSHIFT(f->height, log2_h(f, c)); }

/// A sample's value. Fails if the unused bits around it are not zero.
double get(const AVFrame *f, int c, int x, int y);
void put(AVFrame *f, int c, int x, int y, double value);

/// The pixel of an RGB32 frame, or the colour of a pal8 one.
uint32_t get_argb(const AVFrame *f, int x, int y);
void put_argb(AVFrame *f, int x, int y, uint32_t argb);

AVFrame *own_frame(AVFrame *frame);

/// All zeros.
AVFrame *new_picture(enum AVPixelFormat format, int width, int height);
AVFrame *copy_picture(const AVFrame *f);
AVFrame *flat_picture(enum AVPixelFormat format, int width, int height, double value);

/// Noise, values near zero, near the maximum or at both, or a noisy gradient.
AVFrame *random_picture(enum AVPixelFormat format, int width, int height);
AVFrame *noise_picture(enum AVPixelFormat format, int width, int height);

/// A picture of any format that CUDA frames have here, in an awkward size up to the given one.
AVFrame *any_picture(int with_float, int max_width, int max_height);

/// Gives a YUV picture some matrix, range and chroma siting.
void random_tags(AVFrame *f);

/// The formats of CUDA frames, ending with AV_PIX_FMT_NONE; then any of them.
const enum AVPixelFormat *cuda_formats(void);
enum AVPixelFormat any_format(int with_float);

void check_near(const AVFrame *actual, const AVFrame *expected, double tolerance);

/// The same pixels, pal8 included.
void check_same(const AVFrame *actual, const AVFrame *expected);

/// A metadata value, which must be there; or as text, NULL if it is not.
double number(const AVFrame *f, const char *key);
const char *metadata(const AVFrame *f, const char *key);

#endif /* TESTS_CHECK_PICTURE_H */
