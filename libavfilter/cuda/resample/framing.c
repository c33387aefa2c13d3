/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Where a picture goes in the output.
 */

#include "libavutil/avstring.h"
#include "libavutil/common.h"

#include "core/orientation.h"
#include "core/warnings.h"
#include "resample/framing.h"

int ff_cuda_framing_parse(void *log, CUDAFraming *f, const char *crop)
{
    int *c = f->crop, used = 0;

    c[2] = c[3] = -1;
    if (!crop ||
        (av_sscanf(crop, "%5d%*1[:x]%5d%n%*1[:+]%5d%*1[:+]%5d%n", &c[0], &c[1], &used, &c[2], &c[3], &used) >= 2 &&
         !crop[used] && c[0] > 0 && c[1] > 0 && !strchr(crop, '-')))
        return 0;
    av_log(log, AV_LOG_ERROR, "Cannot take crop=%.100s. Give WxH+X+Y, or W:H:X:Y with its colons escaped.\n", crop);
    return AVERROR(EINVAL);
}

int ff_cuda_framing_place(void *log, CUDAFraming *f, const CUDAImage *image, int is_even)
{
    const int transposes = !!(f->orientation & CUDA_TRANSPOSE);
    const int stored[2]  = {image->plane[0].width, image->plane[0].height};
    const int unit[2]    = {1 << image->log2_chroma_w, 1 << image->log2_chroma_h};

    for (int axis = 0; axis < 2; axis++) {
        const int i = axis ^ transposes, size = f->crop[i] ? f->crop[i] : stored[axis];
        const int start = f->crop[i + 2] < 0 ? (stored[axis] - size) / 2 : f->crop[i + 2];

        if (size > stored[axis] || start + size > stored[axis]) {
            av_log(log, AV_LOG_ERROR, "crop reaches outside the upright picture of %dx%d.\n", stored[transposes],
                   stored[!transposes]);
            return AVERROR(EINVAL);
        }
        f->window[axis] = (f->orientation & CUDA_FLIP_X << axis ? stored[axis] - start - size : start) & -unit[axis];
        f->window[axis + 2] = is_even && size > 1 ? size & ~1 : size;
    }
    return 0;
}

void ff_cuda_framing_shown(const CUDAFraming *f, int size[2])
{
    const int transposes = !!(f->orientation & CUDA_TRANSPOSE);
    const double width   = f->window[2] * av_q2d(f->sar);

    size[transposes]  = fabs(width - f->window[2]) < 1 ? f->window[2] : 2 * lrint(av_clipd(width, 2, 1 << 24) / 2);
    size[!transposes] = f->window[3];
}

void ff_cuda_framing_bars(const CUDAFraming *f, int bars[2], const int size[2], double aspect)
{
    int shown[2];

    ff_cuda_framing_shown(f, shown);
    for (int i = 0; i < 2; i++) {
        const double share = pow((double)shown[0] / shown[1] / aspect, i ? -1 : 1);

        bars[i] =
            share * (1 + CUDA_SAME_ASPECT) < 1 ? FFMIN(lrint(size[i] * (1 - share) / 4), (size[i] - 1) / 4) * 2 : 0;
    }
}

CUDAImage ff_cuda_framing_view(CUDADevice *dev, const CUDAFraming *f, const CUDAImage *image, CUDAScratch *copy)
{
    CUDAImage view;

    ff_cuda_image_crop(&view, image, f->window[0], f->window[1], f->window[2], f->window[3]);
    for (int i = 0; i < view.nb_planes; i++) { // that has grown to whole chroma samples
        view.plane[i].width  = AV_CEIL_RSHIFT(f->window[2], ff_cuda_log2_w(image, i));
        view.plane[i].height = AV_CEIL_RSHIFT(f->window[3], ff_cuda_log2_h(image, i));
    }
    return ff_cuda_image_is_aligned(&view) ? view : *ff_cuda_scratch_copy(dev, copy, &view);
}
