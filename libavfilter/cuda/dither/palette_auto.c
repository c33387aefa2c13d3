/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A palette that is made from the frames as they come.
 *
 * It is made from one frame, and replaced when the mean squared error has grown
 * by a factor. Earlier frames do not count: their colours would crowd out the new ones.
 */

#include "libavutil/common.h"

#include "dither/palette_auto.h"

#define DRIFT_FACTOR 1.3
#define UNNOTICED    4 ///< a mean squared error, over R, G and B together

static int remake(CUDADevice *dev, CUDAAutoPalette *a, const DitherSettings *settings, const CUDAPlane *argb)
{
    CUDAPalette *palette = &a->palette;
    int ret;

    ff_cuda_quantizer_reset(&a->quantizer);
    ff_cuda_quantizer_count(dev, &a->quantizer, argb, NULL, a->with_transparency ? settings->alpha_threshold : 0);
    ret = ff_cuda_quantizer_choose(dev, &a->quantizer, palette,
                                   FFMIN(a->max_colors, AVPALETTE_COUNT - a->with_transparency));
    if (ret >= 0 && a->with_transparency) {
        ff_cuda_palette_pad(palette->colour, palette);
        palette->colour[AVPALETTE_COUNT - 1] = 0;
        palette->count                       = AVPALETTE_COUNT;
    }
    return ret;
}

/// Tries the palette on all the pictures that it may get, so that there is one wait for them.
static int try_on(CUDADevice *dev, const CUDAAutoPalette *a, CUDADitherer *ditherer, const DitherSettings *settings,
                  const DitherJob *jobs, int count, double *mse)
{
    const int ret = ff_cuda_ditherer_set(dev, ditherer, &a->palette, settings);

    return ret < 0 ? ret : ff_cuda_ditherer_mse(dev, ditherer, jobs, count, mse);
}

int ff_cuda_auto_palettes(CUDADevice *dev, CUDAAutoPalette *a, CUDADitherer *ditherer, const DitherSettings *settings,
                          DitherJob *jobs, int count, int force)
{
    double mse[DIFFUSE_FRAMES] = {0};
    int remade                 = 0, ret;

    if (a->palette.count && !force && (ret = try_on(dev, a, ditherer, settings, jobs, count, mse)) < 0)
        return ret;
    for (int i = 0; i < count; i++) {
        av_log(dev->log, AV_LOG_DEBUG, "mse %.1f, and %.1f when made\n", mse[i], a->mse_when_made);
        if (!a->palette.count || force || mse[i] > DRIFT_FACTOR * a->mse_when_made + UNNOTICED) {
            if ((ret = remake(dev, a, settings, &jobs[i].argb.current)) < 0 ||
                (ret = try_on(dev, a, ditherer, settings, jobs + i, force ? 1 : count - i, mse + i)) < 0)
                return ret;
            a->mse_when_made = mse[i];
            remade |= 1 << i;
        }
        ff_cuda_ditherer_queue(dev, ditherer, &jobs[i]);
    }
    return remade;
}
