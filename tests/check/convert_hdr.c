/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * convert_cuda's HDR, against the formulas of BT.2100 and BT.2390.
 */

#include "libavutil/dovi_meta.h"
#include "libavutil/mastering_display_metadata.h"
#include "libavutil/mem.h"

#include "colour_model.h"
#include "palettes.h"

static const double m1 = 2610.0 / 16384, m2 = 2523.0 / 32, c1 = 3424.0 / 4096, c2 = 2413.0 / 128, c3 = 2392.0 / 128;

static double pq(double nits) { return pow((c1 + c2 * pow(nits / 1e4, m1)) / (1 + c3 * pow(nits / 1e4, m1)), m2); }

static double nits_of_pq(double e)
{
    return 1e4 * pow(fmax(pow(e, 1 / m2) - c1, 0) / (c2 - c3 * pow(e, 1 / m2)), 1 / m1);
}

static double hlg(double scene)
{
    return scene <= 1.0 / 12 ? sqrt(3 * scene) : 0.17883277 * log(12 * scene - 0.28466892) + 0.55991073;
}

static double eetf(double nits, double peak)
{
    const double most = pq(203) / pq(peak), ks = 1.5 * most - 0.5, e = fmin(pq(nits) / pq(peak), 1);
    const double t = (e - ks) / (1 - ks), t2 = t * t, t3 = t2 * t;

    return e < ks ? nits
                  : nits_of_pq(pq(peak) *
                               ((2 * t3 - 3 * t2 + 1) * ks + (t3 - 2 * t2 + t) * (1 - ks) + (3 * t2 - 2 * t3) * most));
}

static AVFrame *hdr_picture(int width, int height, enum AVColorTransferCharacteristic trc)
{
    AVFrame *f = new_picture(AV_PIX_FMT_GBRPF32, width, height);

    f->color_trc       = trc;
    f->color_primaries = AVCOL_PRI_BT2020;
    return f;
}

/// Codes a display's BT.2020 light, in cd/m2.
static void put_light(AVFrame *f, int x, int y, const double nits[3])
{
    const double luminance = (0.2627 * nits[0] + 0.678 * nits[1] + 0.0593 * nits[2]) / 1000;

    for (int k = 0; k < 3; k++)
        put(f, k, x, y,
            f->color_trc == AVCOL_TRC_SMPTE2084 ? pq(nits[k])
                                                : hlg(nits[k] / 1000 * pow(fmax(luminance, 1e-12), -1.0 / 6)));
}

static void put_709_light(AVFrame *f, int x, int y, const double v[3])
{
    put_light(f, x, y,
              (double[]){0.627404 * v[0] + 0.329283 * v[1] + 0.043313 * v[2],
                         0.069097 * v[0] + 0.919540 * v[1] + 0.011362 * v[2],
                         0.016391 * v[0] + 0.088013 * v[1] + 0.895595 * v[2]});
}

/// Colours within BT.709, up to a peak. The largest component follows the curve, and the ratios stay.
static void check_tone_curve(const char *options, AVFrame *in, double peak)
{
    const double top = in->color_trc == AVCOL_TRC_SMPTE2084 ? 10000 : 700;
    double(*nits)[3] = scratch(in->width, sizeof(*nits));
    const AVFrame *out;

    FOR_PIXELS(in) {
        for (int k = 0; k < 3; k++)
            nits[x][k] = top * pow((x + 1.0) / in->width, 4) * (x & 1 ? random_in(5, 100) / 100.0 : 1);
        put_709_light(in, x, y, nits[x]);
    }
    out = run(text("convert_cuda=%s", options), in);
    CHECK(out->color_trc == AVCOL_TRC_BT709 && out->color_primaries == AVCOL_PRI_BT709 && !out->nb_side_data);
    FOR_SAMPLES(out) {
        const double most = FFMAX3(nits[x][0], nits[x][1], nits[x][2]);
        const double want = pow(nits[x][c] / most * (peak ? eetf(most, peak) : fmin(most, 203)) / 203, 1 / 2.4);

        CHECKF(fabs(get(out, c, x, y) - want) < 1e-3, "%g cd/m2 gives %g, not %g", nits[x][c], get(out, c, x, y), want);
    }
}

TEST(convert_follows_bt2390)
{
    AVFrame *in = hdr_picture(500, 1, AVCOL_TRC_SMPTE2084);
    AVMasteringDisplayMetadata *display;

    check_tone_curve("upright=1", in, 1000);
    check_tone_curve("tonemap=clip", in, 0);
    check_tone_curve("upright=1", hdr_picture(500, 1, AVCOL_TRC_ARIB_STD_B67), 1000);
    display                = av_mastering_display_metadata_create_side_data(in);
    display->has_luminance = 1;
    display->max_luminance = (AVRational){4000, 1};
    check_tone_curve("peak=4000", in, 4000);
    av_content_light_metadata_create_side_data(in)->MaxCLL = 600;
    check_tone_curve("upright=1", in, 1000);
    check_tone_curve("peak=2000", in, 2000);

    CHECK(run("convert_cuda=trc=smpte2084", in)->nb_side_data == 2);
    check_near(run("convert_cuda=trc=smpte2084", in), in, 0);
}

/// Whatever the metadata says; yet highlights keep their order up to a high peak that it names.
TEST(convert_gives_ordinary_white_alike)
{
    static const double nits[] = {50, 203, 400, 1000, 2000};
    static const int told[]    = {0, 1, 200, 1000, 4000, 10000};
    const AVFrame *first       = NULL;

    for (int n = 0; n < FF_ARRAY_ELEMS(told); n++) {
        AVFrame *in = hdr_picture(FF_ARRAY_ELEMS(nits), 1, AVCOL_TRC_SMPTE2084);
        const AVFrame *out;

        FOR_PIXELS(in)
            put_light(in, x, y, (double[]){nits[x], nits[x], nits[x]});
        av_content_light_metadata_create_side_data(in)->MaxCLL = told[n];
        out                                                    = run("convert_cuda=format=gbrpf32", in);
        first                                                  = first ? first : out;
        CHECK(logged(text("peak of %d cd/m2", FFMAX(told[n], 1000))));
        FOR_PIXELS(out) {
            CHECK(nits[x] > 203 || fabs(get(out, 0, x, y) - get(first, 0, x, y)) < 0.5 / 255);
            CHECK(!x || nits[x] > FFMAX(told[n], 1000) || get(out, 0, x, y) > get(out, 0, x - 1, y));
        }
    }
}

TEST(convert_brings_an_sdr_photo_back)
{
    AVFrame *photo = read_clip(sample("astronaut.png"), "scale=128:128,format=bgra", 1)[0];

    for (int n = 0; n < 4; n++) {
        AVFrame *hdr = hdr_picture(128, 128, n & 1 ? AVCOL_TRC_SMPTE2084 : AVCOL_TRC_ARIB_STD_B67), *coded;
        const AVFrame *out;
        double sum = 0;

        FOR_PIXELS(photo)
            put_709_light(hdr, x, y,
                          (double[]){203 * pow(get(photo, 0, x, y) / 255, 2.4),
                                     203 * pow(get(photo, 1, x, y) / 255, 2.4),
                                     203 * pow(get(photo, 2, x, y) / 255, 2.4)});
        coded = run("scale=out_color_matrix=bt2020:out_range=tv,format=p010", hdr);
        out   = run(n < 2 ? "convert_cuda" : "convert_cuda=format=bgra", coded);
        CHECK(n >= 2 || (out->format == AV_PIX_FMT_NV12 && out->colorspace == AVCOL_SPC_BT709));
        FOR_PIXELS(photo) {
            double rgb[2][4], lab[2][3];

            for (int i = 0; i < 2; i++) {
                model_rgb(i ? out : photo, x, y, rgb[i]);
                model_lab(rgb[i], AVCOL_TRC_BT709, AVCOL_PRI_BT709, 1, lab[i]);
            }
            sum += model_ciede2000(lab[0], lab[1]) / (128 * 128);
        }
        printf("%s: %.2f\n", av_color_transfer_name(hdr->color_trc), sum);
        CHECKF(sum < 3, "the mean CIEDE2000 is %.2f", sum);
    }
}

TEST(convert_keeps_the_hue_beyond_the_gamut)
{
    static const double to_709[3][3] = {
        {1.660491, -0.587641, -0.072850}, {-0.124550, 1.132900, -0.008349}, {-0.018151, -0.100579, 1.118730}};
    AVFrame *in      = hdr_picture(300, 1, AVCOL_TRC_SMPTE2084);
    double(*nits)[3] = scratch(300, sizeof(*nits));
    const AVFrame *out;

    FOR_PIXELS(in) {
        nits[x][x % 3]       = random_in(20, 1000);
        nits[x][(x + 1) % 3] = random_in(0, 1) * random_in(0, 1000);
        put_light(in, x, y, nits[x]);
    }
    out = run("convert_cuda=trc=linear", in);
    FOR_PIXELS(in) {
        double v[2][3], hue[2];

        for (int k = 0; k < 3; k++) {
            v[0][k] = to_709[k][0] * nits[x][0] + to_709[k][1] * nits[x][1] + to_709[k][2] * nits[x][2];
            v[1][k] = get(out, k, x, y);
        }
        for (int i = 0; i < 2; i++)
            hue[i] = atan2(sqrt(3) * (v[i][1] - v[i][2]), 2 * v[i][0] - v[i][1] - v[i][2]);
        CHECKF(fabs(remainder(hue[0] - hue[1], 2 * M_PI)) < 0.005, "the hue goes from %g to %g", hue[0], hue[1]);
    }
}

TEST(convert_refuses_dolby_vision_5_and_takes_8)
{
    AVFrame *in = hdr_picture(8, 8, AVCOL_TRC_SMPTE2084);
    size_t size;
    AVDOVIMetadata *dovi        = av_dovi_metadata_alloc(&size);
    AVDOVIRpuDataHeader *header = av_dovi_get_header(dovi);

    CHECK(av_frame_new_side_data_from_buf(in, AV_FRAME_DATA_DOVI_METADATA,
                                          av_buffer_create((uint8_t *)dovi, size, NULL, NULL, 0)));
    header->bl_video_full_range_flag = 1;
    check_refused("convert_cuda", in, NULL, "Dolby Vision profile 5");
    header->vdr_rpu_profile = 1;
    CHECK(!run("convert_cuda", in)->nb_side_data);
}
