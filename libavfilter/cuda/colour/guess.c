/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What players make of colour tags that are missing or cannot be true.
 */

#include "colour/guess.h"
#include "colour/curve.h"

// As in mpv: what is wider than DVD video gets, or higher than PAL, is HD.
#define LEAST_HD_WIDTH 1280
#define MOST_SD_HEIGHT 576

const char *ff_cuda_guess_tags(AVFrame *f, const CUDAImage *image)
{
    if (f->color_primaries == AVCOL_PRI_RESERVED0 || f->color_primaries == AVCOL_PRI_RESERVED)
        f->color_primaries = AVCOL_PRI_UNSPECIFIED;
    if (f->color_trc == AVCOL_TRC_RESERVED0 || f->color_trc == AVCOL_TRC_RESERVED)
        f->color_trc = AVCOL_TRC_UNSPECIFIED;
    if (image->is_rgb)
        return NULL;
    // Some encoders write zeros for every tag. No RGB has less chroma than luma, so Chromium takes this for BT.709.
    if (f->colorspace == AVCOL_SPC_RGB && image->log2_chroma_w) {
        f->colorspace  = AVCOL_SPC_BT709;
        f->color_range = AVCOL_RANGE_MPEG;
        return "is subsampled, yet tagged as RGB";
    }
    if (f->colorspace != AVCOL_SPC_UNSPECIFIED && f->colorspace != AVCOL_SPC_RESERVED)
        return NULL;
    if (f->color_primaries == AVCOL_PRI_BT2020 ||
        (ff_cuda_is_hdr(f->color_trc) && f->color_primaries != AVCOL_PRI_BT709))
        f->colorspace = AVCOL_SPC_BT2020_NCL;
    else
        f->colorspace = f->width >= LEAST_HD_WIDTH || f->height > MOST_SD_HEIGHT ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG;
    return "has no matrix tag";
}
