/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * convert_cuda against zimg.
 */

#include <zimg.h>

#include "graph.h"

static void describe_to_zimg(zimg_image_format *z, const AVFrame *f)
{
    zimg_image_format_default(z, ZIMG_API_VERSION);
    z->width                    = f->width;
    z->height                   = f->height;
    z->pixel_type               = ZIMG_PIXEL_FLOAT;
    z->subsample_w              = log2_w(f, 1);
    z->subsample_h              = log2_h(f, 1);
    z->color_family             = is_rgb(f) ? ZIMG_COLOR_RGB : ZIMG_COLOR_YUV;
    z->matrix_coefficients      = is_rgb(f) ? ZIMG_MATRIX_RGB : (int)f->colorspace;
    z->transfer_characteristics = (int)f->color_trc;
    z->color_primaries          = (int)f->color_primaries;
    z->chroma_location          = FFMAX((int)f->chroma_location - 1, 0);
}

/// A sample as zimg's floats have it: from 0 to 1, or from -0.5 to 0.5.
static double value(const AVFrame *f, int c, int x, int y)
{
    const double v = get(f, c, x, y), unit = ldexp(1, depth_of(f) - 8);

    if (depth_of(f) == 32)
        return v;
    if (is_rgb(f) || f->color_range == AVCOL_RANGE_JPEG)
        return (v - is_chroma(f, c) * 128 * unit) / max_of(f);
    return c ? (v / unit - 128) / 224 : (v / unit - 16) / 219;
}

static float *aligned_plane(const AVFrame *f)
{
    return (float *)FFALIGN((uintptr_t)scratch(FFALIGN(f->width, 16) * f->height + 16, sizeof(float)), 64);
}

/// The PSNR over all samples, against zimg's conversion of the input to the output's size, format and tags.
static double psnr_against_zimg(const AVFrame *out, const AVFrame *in, int scales_chroma)
{
    zimg_image_buffer_const from = {ZIMG_API_VERSION};
    zimg_image_buffer to         = {ZIMG_API_VERSION};
    zimg_graph_builder_params params;
    zimg_image_format formats[2];
    zimg_filter_graph *graph;
    double sum = 0, count = 0;
    float *planes[2][3];
    size_t size;

    describe_to_zimg(&formats[0], in);
    describe_to_zimg(&formats[1], out);
    zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
    params.resample_filter        = ZIMG_RESIZE_LANCZOS;
    params.resample_filter_uv     = scales_chroma ? ZIMG_RESIZE_LANCZOS : ZIMG_RESIZE_BILINEAR;
    params.nominal_peak_luminance = 203;
    for (int c = 0; c < 3; c++) {
        from.plane[c].data = planes[0][c] = aligned_plane(in);
        to.plane[c].data = planes[1][c] = aligned_plane(out);
        from.plane[c].stride            = FFALIGN(in->width, 16) * sizeof(float);
        to.plane[c].stride              = FFALIGN(out->width, 16) * sizeof(float);
        from.plane[c].mask = to.plane[c].mask = ZIMG_BUFFER_MAX;
    }
    FOR_SAMPLES(in)
        if (c < 3)
            planes[0][c][y * FFALIGN(in->width, 16) + x] = value(in, c, x, y);
    CHECK((graph = zimg_filter_graph_build(&formats[0], &formats[1], &params)) &&
          !zimg_filter_graph_get_tmp_size(graph, &size));
    CHECK(!zimg_filter_graph_process(graph, &from, &to, (void *)FFALIGN((uintptr_t)scratch(size + 64, 1), 64), NULL,
                                     NULL, NULL, NULL));
    zimg_filter_graph_free(graph);
    FOR_SAMPLES(out) {
        const double low = -0.5 * is_chroma(out, c);

        if (c == 3)
            continue;
        sum += pow(av_clipd(value(out, c, x, y), low, low + 1) -
                       av_clipd(planes[1][c][y * FFALIGN(out->width, 16) + x], low, low + 1),
                   2);
        count++;
    }
    return -10 * log10(sum / count);
}

/// We clip to the RGB cube between steps, and zimg does not. So the photo keeps off the cube's faces.
#define INSET "r=val*0.8+25:g=val*0.8+25:b=val*0.8+25"

static AVFrame *tagged_photo(enum AVPixelFormat format, int width, int height)
{
    const char *name = av_get_pix_fmt_name(format);
    AVFrame *f =
        read_clip(sample("coffee.png"),
                  text("crop=%d:%d:200:150,lutrgb=%s,scale=out_range=tv,format=%s", width, height, INSET, name), 1)[0];

    f->sample_aspect_ratio = (AVRational){1, 1};
    f->color_trc           = AVCOL_TRC_BT709;
    f->color_primaries     = AVCOL_PRI_BT709;
    f->colorspace          = is_rgb(f) ? AVCOL_SPC_RGB : AVCOL_SPC_BT470BG;
    f->chroma_location     = ONE_OF(AVCHROMA_LOC_LEFT, AVCHROMA_LOC_CENTER, AVCHROMA_LOC_TOPLEFT);
    return f;
}

static enum AVPixelFormat usual_format(void)
{
    return ONE_OF(AV_PIX_FMT_NV12, AV_PIX_FMT_YUV420P, AV_PIX_FMT_P010, AV_PIX_FMT_YUV444P, AV_PIX_FMT_YUV444P16,
                  AV_PIX_FMT_0RGB32, AV_PIX_FMT_BGR32, AV_PIX_FMT_GBRPF32);
}

TEST(convert_scales_as_zimg)
{
    for (int n = rounds(60); n--; release()) {
        AVFrame *in =
            tagged_photo(n % 8 ? usual_format() : AV_PIX_FMT_YUV422P10, 2 * random_in(20, 150), 2 * random_in(20, 40));
        const AVFrame *out = run(text("convert_cuda@software=%d:%d:%s:range=%s", 2 * random_in(8, 151),
                                      2 * random_in(4, 19), av_get_pix_fmt_name(any_format(1)), n & 1 ? "tv" : "pc"),
                                 in);
        const double psnr  = psnr_against_zimg(out, in, 1);

        CHECKF(psnr >= 48, "%.1f dB", psnr);
    }
}

TEST(convert_changes_colours_as_zimg)
{
    static const char *const targets[] = {"matrix=bt709",
                                          "primaries=bt2020",
                                          "trc=srgb",
                                          "trc=smpte2084",
                                          "trc=linear:primaries=smpte432",
                                          "matrix=bt2020nc:range=pc"};

    for (int n = 0; n < 6 * FF_ARRAY_ELEMS(targets); n++, release()) {
        AVFrame *in        = tagged_photo(usual_format(), 264, 40);
        const AVFrame *out = run(
            text("convert_cuda=format=%s:%s", n % 3 ? n % 3 == 1 ? "yuv444p16" : "bgr0" : "p010", targets[n / 6]), in);
        const double psnr = psnr_against_zimg(out, in, 0);

        CHECKF(psnr >= 48, "%.1f dB", psnr);
    }
}
