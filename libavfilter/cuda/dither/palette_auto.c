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

int ff_cuda_auto_palette(CUDADevice *dev, CUDAAutoPalette *a, CUDADitherer *ditherer, const DitherSettings *settings,
                         const CUDAPlane *argb, int force)
{
    double mse;
    int ret;

    if (a->palette.count && !force) {
        if ((ret = ff_cuda_ditherer_set(dev, ditherer, &a->palette, settings)) < 0 ||
            (ret = ff_cuda_ditherer_mse(dev, ditherer, argb, &mse)) < 0)
            return ret;
        av_log(dev->log, AV_LOG_DEBUG, "mse %.1f, and %.1f when made\n", mse, a->mse_when_made);
        if (mse <= DRIFT_FACTOR * a->mse_when_made + UNNOTICED)
            return 0;
    }
    if ((ret = remake(dev, a, settings, argb)) < 0 ||
        (ret = ff_cuda_ditherer_set(dev, ditherer, &a->palette, settings)) < 0)
        return ret;
    ret = ff_cuda_ditherer_mse(dev, ditherer, argb, &a->mse_when_made);
    return ret < 0 ? ret : 1;
}
