/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A palette that is made from the frames as they come.
 *
 * It is replaced when the mean squared error has grown by a factor. If that
 * happened from one frame to the next, it was a cut, and the old colours are
 * forgotten. Otherwise the new palette covers the scene's earlier frames too,
 * so replacements become rarer as a scene goes on.
 */

#include "libavutil/common.h"

#include "dither/palette_auto.h"

#define DRIFT_FACTOR 4
#define CUT_FACTOR   2
#define UNNOTICED    24 ///< a mean squared error, over R, G and B together

static int remake(CUDADevice *dev, CUDAAutoPalette *a, const DitherSettings *settings, const CUDAPlane *argb)
{
    CUDAPalette *palette = &a->palette;
    int ret;

    ff_cuda_quantizer_count(dev, &a->quantizer, argb, NULL, a->with_transparency ? settings->alpha_threshold : 0);
    ret = ff_cuda_quantizer_choose(dev, &a->quantizer, palette,
                                   FFMIN(a->max_colors, AVPALETTE_COUNT - a->with_transparency));
    if (ret >= 0 && a->with_transparency) {
        // The GIF encoder takes the first palette's transparent index for all the others.
        ff_cuda_palette_pad(palette->colour, palette);
        palette->colour[AVPALETTE_COUNT - 1] = 0;
        palette->count                       = AVPALETTE_COUNT;
    }
    return ret;
}

int ff_cuda_auto_palette(CUDADevice *dev, CUDAAutoPalette *a, CUDADitherer *ditherer, const DitherSettings *settings,
                         const CUDAPlane *argb, int force)
{
    int is_cut = 1, ret;

    if (a->palette.count && !force) {
        const double before = a->last_mse;

        if ((ret = ff_cuda_ditherer_set(dev, ditherer, &a->palette, settings)) < 0 ||
            (ret = ff_cuda_ditherer_mse(dev, ditherer, argb, &a->last_mse)) < 0)
            return ret;
        av_log(dev->log, AV_LOG_DEBUG, "mse %.1f, and %.1f when made\n", a->last_mse, a->mse_when_made);
        is_cut = a->last_mse > CUT_FACTOR * FFMAX(before, a->mse_when_made) + UNNOTICED;
        if (!is_cut && a->last_mse <= DRIFT_FACTOR * a->mse_when_made + UNNOTICED)
            return 0;
    }
    if (is_cut)
        ff_cuda_quantizer_reset(&a->quantizer);
    if ((ret = remake(dev, a, settings, argb)) < 0 ||
        (ret = ff_cuda_ditherer_set(dev, ditherer, &a->palette, settings)) < 0)
        return ret;
    ret              = ff_cuda_ditherer_mse(dev, ditherer, argb, &a->last_mse);
    a->mse_when_made = a->last_mse;
    return ret < 0 ? ret : 1;
}
