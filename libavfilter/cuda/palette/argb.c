/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Between frames and ARGB and index planes.
 */

#include "colour/yuv.h"
#include "palette/argb.h"

CUDA_KERNEL(unpack_argb);
CUDA_KERNEL(expand_indices);
CUDA_KERNEL(find_changes);

int ff_cuda_unpack_argb(CUDADevice *dev, const CUDAPlane *argb, const CUDAImage *image, const AVFrame *frame)
{
    UnpackArgs args = {.src = *image, .argb = *argb};
    const int ret   = ff_cuda_yuv_to_rgb(dev->log, &args.to_rgb, image, frame);

    if (ret < 0)
        return ret;
    ff_cuda_launch(dev, &unpack_argb, ff_cuda_run_grid(argb->width, argb->height), &args);
    return dev->error;
}

int ff_cuda_argb_load(CUDADevice *dev, CUDAARGB *argb, const CUDAImage *image, const AVFrame *frame, int keep_previous)
{
    argb->turn ^= !!keep_previous;
    argb->previous = argb->current;
    if (!keep_previous || argb->previous.width != frame->width || argb->previous.height != frame->height)
        argb->previous.data = NULL;
    argb->current = ff_cuda_scratch_plane(dev, &argb->buffer[argb->turn], frame->width, frame->height, 4);
    return ff_cuda_unpack_argb(dev, &argb->current, image, frame);
}

const CUDABox *ff_cuda_argb_changes(CUDADevice *dev, CUDAARGB *argb)
{
    ChangesArgs args = {argb->current, argb->previous};

    if (!argb->previous.data)
        return NULL;
    args.box = ff_cuda_reserve(dev, &argb->changes, sizeof(CUDABox));
    ff_cuda_clear(dev, args.box, sizeof(CUDABox));
    ff_cuda_launch(dev, &find_changes, ff_cuda_run_grid(args.argb.width, args.argb.height), &args);
    return args.box;
}

int ff_cuda_expand_indices(CUDADevice *dev, const CUDAImage *dst, const AVFrame *frame, const CUDAPlane *indices,
                           const uint32_t *colours)
{
    ExpandArgs args = {*indices, colours, *dst};
    const int ret   = ff_cuda_rgb_to_yuv(dev->log, &args.to_yuv, dst, frame);

    if (ret >= 0)
        ff_cuda_launch(dev, &expand_indices, ff_cuda_store_grid(dev, dst, CUDA_RUN, 8), &args);
    return ret;
}
