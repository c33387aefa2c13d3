/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Colour in double precision.
 */

#include "colour_model.h"

typedef struct Coding {
    double kr, kb, black, luma, neutral, chroma;
} Coding;

static Coding coding_of(const AVFrame *f)
{
    const int full = f->color_range == AVCOL_RANGE_JPEG, hd = f->colorspace == AVCOL_SPC_BT709,
              uhd     = f->colorspace == AVCOL_SPC_BT2020_NCL;
    const double unit = 1 << (depth_of(f) - 8);

    return (Coding){hd    ? 0.2126
                    : uhd ? 0.2627
                          : 0.299,
                    hd    ? 0.0722
                    : uhd ? 0.0593
                          : 0.114,
                    full ? 0 : 16 * unit,
                    full ? max_of(f) : 219 * unit,
                    128 * unit,
                    full ? max_of(f) : 224 * unit};
}

static double chroma_at(const AVFrame *f, int c, int x, int y)
{
    //                           none left centre top-left top bottom-left bottom
    static const double across[] = {0, 0, 0.5, 0, 0.5, 0, 0.5}, down[] = {0.5, 0.5, 0.5, 0, 0, 1, 1};
    const double u = log2_w(f, c) ? (x - across[f->chroma_location]) / 2 : x,
                 v = log2_h(f, c) ? (y - down[f->chroma_location]) / 2 : y;
    double sum     = 0;

    for (int j = floor(v); j <= ceil(v); j++)
        for (int i = floor(u); i <= ceil(u); i++)
            sum += (1 - fabs(u - i)) * (1 - fabs(v - j)) *
                   get(f, c, av_clip(i, 0, width_of(f, c) - 1), av_clip(j, 0, height_of(f, c) - 1));
    return sum;
}

void model_rgb(const AVFrame *f, int x, int y, double rgb[4])
{
    const double top = depth_of(f) == 32 ? 1 : max_of(f);

    if (is_rgb(f)) {
        for (int c = 0; c < 3; c++)
            rgb[c] = get(f, c, x, y) / top;
    } else {
        const Coding k    = coding_of(f);
        const double luma = (get(f, 0, x, y) - k.black) / k.luma;

        rgb[0] = luma + 2 * (1 - k.kr) * (chroma_at(f, 2, x, y) - k.neutral) / k.chroma;
        rgb[2] = luma + 2 * (1 - k.kb) * (chroma_at(f, 1, x, y) - k.neutral) / k.chroma;
        rgb[1] = (luma - k.kr * rgb[0] - k.kb * rgb[2]) / (1 - k.kr - k.kb);
    }
    for (int c = 0; c < 3; c++)
        rgb[c] = av_clipd(rgb[c], 0, 1);
    rgb[3] = components(f) == 4 ? get(f, 3, x, y) / top : 1;
}

static double encode(const AVFrame *f, int c, const double rgb[4])
{
    Coding k;
    double luma;

    if (is_rgb(f) || c == 3)
        return rgb[c] * (depth_of(f) == 32 ? 1 : max_of(f));
    k    = coding_of(f);
    luma = k.kr * rgb[0] + (1 - k.kr - k.kb) * rgb[1] + k.kb * rgb[2];
    return !c ? k.black + k.luma * luma
              : k.neutral + k.chroma * (c == 1 ? (rgb[2] - luma) / (1 - k.kb) : (rgb[0] - luma) / (1 - k.kr)) / 2;
}

void check_stored(const AVFrame *f, double (*rgba)[4], double tolerance)
{
    CHECK(!log2_w(f, 1) || f->chroma_location == AVCHROMA_LOC_LEFT);
    FOR_SAMPLES(f) {
        double mean = 0, total = 0;

        for (int dy = 0; dy <= log2_h(f, c); dy++) {
            for (int dx = -log2_w(f, c); dx <= log2_w(f, c); dx++) {
                const int i         = av_clip((x << log2_w(f, c)) + dx, 0, f->width - 1);
                const double *pixel = rgba[FFMIN((y << log2_h(f, c)) + dy, f->height - 1) * f->width + i];
                const double weight = (dx ? 1 : 2) * (components(f) == 4 ? pixel[3] + 1.0 / 16384 : 1);

                mean += weight * encode(f, c, pixel);
                total += weight;
            }
        }
        mean /= total;
        CHECKF(fabs(get(f, c, x, y) - mean) <= tolerance, "%s component %d at %d,%d is %g, not %g", desc_of(f)->name, c,
               x, y, get(f, c, x, y), mean);
    }
}

static double light_of(double v, enum AVColorTransferCharacteristic trc)
{
    const double root = trc == AVCOL_TRC_SMPTE2084 ? pow(v, 1 / 78.84375) : 0;

    switch (trc) {
    case AVCOL_TRC_UNSPECIFIED:
    case AVCOL_TRC_IEC61966_2_1:
        return v <= 0.04045 ? v / 12.92 : pow((v + 0.055) / 1.055, 2.4);
    case AVCOL_TRC_LINEAR:
        return v;
    case AVCOL_TRC_GAMMA22:
        return pow(v, 2.2);
    case AVCOL_TRC_GAMMA28:
        return pow(v, 2.8);
    case AVCOL_TRC_SMPTE2084:
        return pow(fmax(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125) * 10000 / 203;
    case AVCOL_TRC_ARIB_STD_B67:
        return v <= 0.5 ? v * v / 3 : (exp((v - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    default:
        return pow(v, 2.4);
    }
}

static double determinant(const double a[3], const double b[3], const double c[3])
{
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/// The amounts of three vectors that add up to v, by Cramer's rule.
static void solve(const double basis[3][3], const double v[3], double amount[3])
{
    for (int i = 0; i < 3; i++)
        amount[i] = determinant(v, basis[(i + 1) % 3], basis[(i + 2) % 3]) / determinant(basis[0], basis[1], basis[2]);
}

void model_lab(const double rgb[3], enum AVColorTransferCharacteristic trc, enum AVColorPrimaries primaries, int d65,
               double lab[3])
{
    static const double bt709[3][3]  = {{0.64, 0.33, 0.03}, {0.30, 0.60, 0.10}, {0.15, 0.06, 0.79}};
    static const double p3[3][3]     = {{0.68, 0.32, 0}, {0.265, 0.69, 0.045}, {0.15, 0.06, 0.79}};
    static const double bt2020[3][3] = {{0.708, 0.292, 0}, {0.17, 0.797, 0.033}, {0.131, 0.046, 0.823}};
    static const double cones[3][3]  = {
         {0.8951, -0.7502, 0.0389}, {0.2664, 1.7135, -0.0685}, {-0.1614, 0.0367, 1.0296}}; // Bradford's, of X, Y, Z
    static const double daylight[3] = {0.3127 / 0.3290, 1, 0.3583 / 0.3290}, icc[3] = {0.9642, 1, 0.8249},
                        dci[3] = {0.314 / 0.351, 1, 0.335 / 0.351};
    const int is_p3            = primaries == AVCOL_PRI_SMPTE431 || primaries == AVCOL_PRI_SMPTE432;
    const double(*corner)[3]   = primaries == AVCOL_PRI_BT2020 ? bt2020 : is_p3 ? p3 : bt709;
    const double *from = primaries == AVCOL_PRI_SMPTE431 ? dci : daylight, *to = d65 ? daylight : icc;
    double light[3], amount[3], xyz[3] = {0}, response[3], f[3], gain = 1;

    for (int i = 0; i < 3; i++)
        light[i] = light_of(rgb[i], trc);
    if (trc == AVCOL_TRC_ARIB_STD_B67)
        gain = pow(0.2627 * light[0] + 0.6780 * light[1] + 0.0593 * light[2], 0.2) * 1000 / 203;
    solve(corner, from, amount);
    for (int i = 0; i < 9; i++)
        xyz[i % 3] += gain * light[i / 3] * amount[i / 3] * corner[i / 3][i % 3];
    for (int k = 0; k < 3; k++) {
#define RESPONSE(v) (cones[0][k] * (v)[0] + cones[1][k] * (v)[1] + cones[2][k] * (v)[2])
        response[k] = RESPONSE(xyz) * RESPONSE(to) / RESPONSE(from);
    }
    solve(cones, response, xyz);
    for (int k = 0; k < 3; k++)
        f[k] = xyz[k] / to[k] > 216.0 / 24389 ? cbrt(xyz[k] / to[k]) : (24389.0 / 27 * xyz[k] / to[k] + 16) / 116;
    lab[0] = 116 * f[1] - 16;
    lab[1] = 500 * (f[0] - f[1]);
    lab[2] = 200 * (f[1] - f[2]);
}

void read_lab(const AVFrame *f, int x, int y, double lab[3])
{
    for (int k = 0; k < 3; k++) {
        if (depth_of(f) == 32)
            lab[k] = get(f, (k + 1) % 3, x, y); // planes 0, 1 and 2 are G, B and R
        else
            lab[k] = get(f, k, x, y) * (k ? 255 : 100) / max_of(f) - (k ? 128 : 0);
    }
}

double model_cie76(const double p[3], const double q[3]) { return hypot(p[0] - q[0], hypot(p[1] - q[1], p[2] - q[2])); }

double model_cie94(const double p[3], const double q[3])
{
    const double c = hypot(p[1], p[2]), dc = c - hypot(q[1], q[2]);
    const double dh = sqrt(fmax(pow(p[1] - q[1], 2) + pow(p[2] - q[2], 2) - dc * dc, 0));

    return hypot(p[0] - q[0], hypot(dc / (1 + 0.045 * c), dh / (1 + 0.015 * c)));
}

static double radians(double degrees) { return degrees * M_PI / 180; }

static double hue(double a, double b) { return fmod(atan2(b, a) * 180 / M_PI + 360, 360); }

/// As Sharma, Wu and Dalal state it.
double model_ciede2000(const double p[3], const double q[3])
{
    const double plain = pow((hypot(p[1], p[2]) + hypot(q[1], q[2])) / 2, 7),
                 g     = 1.5 - sqrt(plain / (plain + pow(25, 7))) / 2;
    const double c1 = hypot(g * p[1], p[2]), c2 = hypot(g * q[1], q[2]), c = (c1 + c2) / 2;
    const double h1 = hue(g * p[1], p[2]), h2 = hue(g * q[1], q[2]);
    const int wraps   = fabs(h2 - h1) > 180 + 1e-10; // exactly opposite hues do not
    const double turn = h2 - h1 - (wraps ? copysign(360, h2 - h1) : 0), h = fmod((h1 + h2) / 2 + 180 * wraps, 360);
    const double t = 1 - 0.17 * cos(radians(h - 30)) + 0.24 * cos(radians(2 * h)) + 0.32 * cos(radians(3 * h + 6)) -
                     0.2 * cos(radians(4 * h - 63));
    const double l  = pow((p[0] + q[0]) / 2 - 50, 2);
    const double dl = (q[0] - p[0]) / (1 + 0.015 * l / sqrt(20 + l)), dc = (c2 - c1) / (1 + 0.045 * c);
    const double dh = 2 * sqrt(c1 * c2) * sin(radians(turn / 2)) / (1 + 0.015 * c * t);
    const double rt = -2 * sqrt(pow(c, 7) / (pow(c, 7) + pow(25, 7))) * sin(radians(60 * exp(-pow((h - 275) / 25, 2))));

    return sqrt(dl * dl + dc * dc + dh * dh + rt * dc * dh);
}
