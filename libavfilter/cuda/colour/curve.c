/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Transfer curves and the tone curve, as tables.
 */

#include "libavutil/common.h"
#include "libavutil/csp.h"
#include "libavutil/pixdesc.h"

#include "colour/curve.h"

/// A transfer curve, as the signal for a fraction of the peak light.
typedef struct Curve {
    av_csp_trc_function signal;
    double argument_scale;
    double peak;                                   ///< in diffuse whites
    double source_peak, shaping_peak, target_peak; ///< for tone mapping, likewise
} Curve;

static double bt1886_signal(double light)
{
    return pow(light, 1 / 2.4);
}

static int find_curve(void *log, Curve *curve, enum AVColorTransferCharacteristic trc)
{
    const char *name = av_color_transfer_name(trc);

    if (trc == AVCOL_TRC_UNSPECIFIED)
        trc = AVCOL_TRC_IEC61966_2_1;
    *curve = (Curve){av_csp_trc_func_from_id(trc), 1, 1};
    switch (trc) {
    case AVCOL_TRC_BT709: // these are cameras' curves, and share one display
    case AVCOL_TRC_SMPTE170M:
    case AVCOL_TRC_SMPTE240M:
    case AVCOL_TRC_BT2020_10:
    case AVCOL_TRC_BT2020_12:
        curve->signal = bt1886_signal;
        return 0;
    case AVCOL_TRC_SMPTE2084:
        curve->argument_scale = 10000;
        curve->peak           = 10000 / DIFFUSE_WHITE;
        return 0;
    case AVCOL_TRC_ARIB_STD_B67:
        curve->peak = 1000 / DIFFUSE_WHITE;
        return 0;
    case AVCOL_TRC_IEC61966_2_1:
    case AVCOL_TRC_GAMMA22:
    case AVCOL_TRC_GAMMA28:
    case AVCOL_TRC_LINEAR:
        return 0;
    default:
        av_log(
            log, AV_LOG_ERROR,
            "Cannot honour the transfer curve %s. If the tag is wrong, override it with setparams=color_trc=bt709.\n",
            name ? name : "?");
        return AVERROR(ENOSYS);
    }
}

static double signal_of_root(const Curve *curve, double root)
{
    return curve->signal(root * root * root * root * curve->argument_scale);
}

/// By bisection, because not every FFmpeg release has the inverse curves.
static double light_of_signal(const Curve *curve, double signal)
{
    double root = 0;

    for (int bit = 1; bit <= 36; bit++)
        if (signal_of_root(curve, root + ldexp(1, -bit)) <= signal)
            root += ldexp(1, -bit);
    return root * root * root * root * curve->peak;
}

/// Each line passes through its node, parallel to the chord between the neighbours.
static void tabulate(CurveTable *table, const Curve *curve, double (*function)(const Curve *, double))
{
    double node[CURVE_STEPS + 1];

    for (int i = 0; i <= CURVE_STEPS; i++)
        node[i] = function(curve, (double)i / CURVE_STEPS);
    for (int i = 0; i <= CURVE_STEPS; i++) {
        const int before = FFMAX(i - 1, 0), after = FFMIN(i + 1, CURVE_STEPS);
        const float slope = (node[after] - node[before]) * CURVE_STEPS / (after - before);

        table->line[i][0] = node[i] - (double)slope * i / CURVE_STEPS;
        table->line[i][1] = slope;
    }
    for (int i = 0; i < 256; i++)
        table->of_byte[i] = node[i * CURVE_STEPS / 255];
}

static const CurveTable *upload(CUDADevice *dev, CUDABuffer *buffer, const Curve *curve,
                                double (*function)(const Curve *, double))
{
    CurveTable table = {0};

    tabulate(&table, curve, function);
    return ff_cuda_upload(dev, buffer, &table, sizeof(table));
}

int ff_cuda_light_curve(CUDADevice *dev, CUDABuffer *buffer, LightTransform *t, enum AVColorTransferCharacteristic trc,
                        int to_light)
{
    Curve curve;
    const int ret = find_curve(dev->log, &curve, trc);

    if (ret < 0)
        return ret;
    t->curve        = upload(dev, buffer, &curve, to_light ? light_of_signal : signal_of_root);
    t->inverse_peak = 1 / curve.peak;
    t->is_hlg       = trc == AVCOL_TRC_ARIB_STD_B67;
    return 0;
}

void ff_cuda_light_matrix(LightTransform *t, Matrix3 matrix)
{
    for (int k = 0; k < 3; k++) {
        t->matrix[k][0] = matrix.m[k][0];
        t->matrix[k][1] = matrix.m[k][2];
    }
}

/// Bends the signals above diffuse white so that the source's peak comes to top. The slope at white stays 1.
static double squeezed(const Curve *pq, double signal, double top)
{
    const double white = pq->signal(DIFFUSE_WHITE), above = signal - white;

    if (above <= 0 || pq->source_peak <= pq->shaping_peak)
        return signal;
    return white + above / (1 + above / (top - white) - above / (pq->signal(pq->source_peak * DIFFUSE_WHITE) - white));
}

/// BT.2390's EETF: in PQ, over the source's peak, it is straight up to a knee and then a Hermite spline.
static double tone_gain(const Curve *pq, double root)
{
    const double light = FFMAX(root * root * TONE_TOP, 1e-9), top = pq->signal(pq->shaping_peak * DIFFUSE_WHITE);
    const double end = pq->signal(pq->target_peak * DIFFUSE_WHITE) / top, knee = 1.5 * end - 0.5;
    const double e = FFMIN(squeezed(pq, pq->signal(light * DIFFUSE_WHITE), top) / top, 1), t = (e - knee) / (1 - knee);

    if (e <= knee)
        return 1;
    return light_of_signal(pq, top * (knee + (1 - knee) * t * (1 - t) * (1 - t) + (end - knee) * t * t * (3 - 2 * t))) /
           light;
}

const CurveTable *ff_cuda_tone_curve(CUDADevice *dev, CUDABuffer *buffer, double source_peak, double shaping_peak,
                                     double target_peak)
{
    Curve pq;

    find_curve(NULL, &pq, AVCOL_TRC_SMPTE2084);
    pq.source_peak  = source_peak;
    pq.shaping_peak = shaping_peak;
    pq.target_peak  = target_peak;
    return upload(dev, buffer, &pq, tone_gain);
}
