/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Pixel layouts for kernels.
 */

#include "libavutil/common.h"
#include "libavutil/hwcontext.h"
#include "libavutil/pixdesc.h"

#include "core/image.h"

#define SCRATCH_ALIGN 128

int ff_cuda_image_describe(CUDAImage *image, enum AVPixelFormat format, int width, int height)
{
    const AVPixFmtDescriptor *desc    = av_pix_fmt_desc_get(format);
    const AVComponentDescriptor *comp = desc->comp;
    int usable;

    *image = (CUDAImage){
        .nb_planes     = av_pix_fmt_count_planes(format),
        .format        = format,
        .bytes         = (comp[0].depth + 7) / 8,
        .depth         = comp[0].depth,
        .shift         = comp[0].shift,
        .log2_chroma_w = desc->log2_chroma_w,
        .log2_chroma_h = desc->log2_chroma_h,
        .is_rgb        = !!(desc->flags & AV_PIX_FMT_FLAG_RGB),
        .has_alpha     = !!(desc->flags & AV_PIX_FMT_FLAG_ALPHA),
    };
    if (image->nb_planes == 1) {
        image->layout     = CUDA_PACKED;
        image->blue_first = comp[0].offset > 0;
        usable            = image->is_rgb && image->depth == 8 && comp[0].step == 4 && comp[1].offset == 1 &&
                 !(desc->flags & AV_PIX_FMT_FLAG_BITSTREAM);
    } else if (image->nb_planes == 2) {
        image->layout = CUDA_SEMI_PLANAR;
        usable        = !image->is_rgb && desc->log2_chroma_w && comp[1].offset < comp[2].offset;
    } else {
        image->layout = CUDA_PLANAR;
        usable        = image->is_rgb ? image->depth == 32 && desc->flags & AV_PIX_FMT_FLAG_FLOAT : image->depth <= 16;
    }
    if (!usable || desc->nb_components < 3 || desc->flags & AV_PIX_FMT_FLAG_BE || desc->log2_chroma_w > 1 ||
        desc->log2_chroma_h > desc->log2_chroma_w)
        return AVERROR(ENOSYS);

    for (int c = 0; c < desc->nb_components; c++) {
        const int i = comp[c].plane;

        image->plane[i].width  = AV_CEIL_RSHIFT(width, ff_cuda_log2_w(image, i));
        image->plane[i].height = AV_CEIL_RSHIFT(height, ff_cuda_log2_h(image, i));
        image->plane[i].step   = comp[c].step;
    }
    return 0;
}

int ff_cuda_frame_crop(AVFrame *frame)
{
    const int format = frame->format;
    int ret;

    // Told the layout, libavutil moves the pointers, which it does not follow.
    if (frame->hw_frames_ctx)
        frame->format = ((AVHWFramesContext *)frame->hw_frames_ctx->data)->sw_format;
    ret           = av_frame_apply_cropping(frame, AV_FRAME_CROP_UNALIGNED);
    frame->format = format;
    return ret;
}

void ff_cuda_image_attach(CUDAImage *image, const AVFrame *frame)
{
    int x, y;

    for (int i = 0; i < image->nb_planes; i++) {
        image->plane[i].data  = frame->data[i];
        image->plane[i].pitch = frame->linesize[i];
    }
    if (av_chroma_location_enum_to_pos(&x, &y, frame->chroma_location) < 0)
        av_chroma_location_enum_to_pos(&x, &y, AVCHROMA_LOC_LEFT);
    image->chroma_x = x / 128;
    image->chroma_y = y / 128;
}

int ff_cuda_image_is_aligned(const CUDAImage *image)
{
    for (int i = 0; i < image->nb_planes; i++)
        if (((uintptr_t)image->plane[i].data | image->plane[i].pitch) % CUDA_VECTOR)
            return 0;
    return 1;
}

/// Lays planes out one after the other in a buffer.
static void place_planes(CUDADevice *dev, CUDABuffer *buffer, CUDAPlane *planes, int count)
{
    size_t offset[5] = {0};
    int is_new;

    for (int i = 0; i < count; i++) {
        planes[i].pitch = FFALIGN(planes[i].width * planes[i].step, SCRATCH_ALIGN);
        offset[i + 1]   = offset[i] + (size_t)planes[i].pitch * planes[i].height;
    }
    is_new = offset[count] > buffer->size;
    ff_cuda_reserve(dev, buffer, offset[count]);
    if (is_new) // so that kernels never read padding that nothing wrote
        ff_cuda_clear(dev, buffer->data, offset[count]);
    for (int i = 0; i < count; i++)
        planes[i].data = (uint8_t *)((uintptr_t)buffer->data + offset[i]);
}

const CUDAImage *ff_cuda_scratch(CUDADevice *dev, CUDAScratch *scratch, const CUDAImage *like)
{
    scratch->image = *like;
    place_planes(dev, &scratch->buffer, scratch->image.plane, like->nb_planes);
    return &scratch->image;
}

const CUDAImage *ff_cuda_scratch_copy(CUDADevice *dev, CUDAScratch *scratch, const CUDAImage *src)
{
    ff_cuda_image_copy(dev, ff_cuda_scratch(dev, scratch, src), src);
    return &scratch->image;
}

const CUDAImage *ff_cuda_scratch_upload(CUDADevice *dev, CUDAScratch *scratch, const CUDAImage *src)
{
    ff_cuda_scratch(dev, scratch, src);
    for (int i = 0; i < src->nb_planes; i++)
        ff_cuda_upload_plane(dev, &scratch->image.plane[i], &src->plane[i]);
    return &scratch->image;
}

CUDAPlane ff_cuda_scratch_plane(CUDADevice *dev, CUDABuffer *buffer, int width, int height, int step)
{
    CUDAPlane plane = {.width = width, .height = height, .step = step};

    place_planes(dev, buffer, &plane, 1);
    return plane;
}

void ff_cuda_image_copy(CUDADevice *dev, const CUDAImage *dst, const CUDAImage *src)
{
    for (int i = 0; i < src->nb_planes; i++)
        ff_cuda_copy_plane(dev, &dst->plane[i], &src->plane[i]);
}

int ff_cuda_image_crop(CUDAImage *view, const CUDAImage *image, int64_t x, int64_t y, int64_t width, int64_t height)
{
    const int full_w = image->plane[0].width, full_h = image->plane[0].height;
    const int unit_w = 1 << image->log2_chroma_w, unit_h = 1 << image->log2_chroma_h;
    int left = av_clip64(x, 0, full_w), right = av_clip64(x + width, 0, full_w);
    int top = av_clip64(y, 0, full_h), bottom = av_clip64(y + height, 0, full_h);

    if (left >= right || top >= bottom)
        return 0;
    left &= -unit_w;
    top &= -unit_h;
    right  = FFMIN(FFALIGN(right, unit_w), full_w);
    bottom = FFMIN(FFALIGN(bottom, unit_h), full_h);

    *view = *image;
    for (int i = 0; i < image->nb_planes; i++) {
        const int log2_w = ff_cuda_log2_w(image, i), log2_h = ff_cuda_log2_h(image, i);
        CUDAPlane *plane = &view->plane[i];

        plane->data += (ptrdiff_t)(top >> log2_h) * plane->pitch + (ptrdiff_t)(left >> log2_w) * plane->step;
        plane->width  = AV_CEIL_RSHIFT(right - left, log2_w);
        plane->height = AV_CEIL_RSHIFT(bottom - top, log2_h);
    }
    return 1;
}

uint32_t ff_cuda_image_word(const CUDAImage *image, int plane, const int value[4])
{
    const AVPixFmtDescriptor *desc = av_pix_fmt_desc_get(image->format);
    uint32_t word                  = image->layout == CUDA_PACKED ? (uint32_t)value[3] << 24 : 0;

    for (int c = 0; c < desc->nb_components; c++) {
        const AVComponentDescriptor *comp = &desc->comp[c];

        for (int byte = comp->offset; comp->plane == plane && byte < 4; byte += comp->step)
            word |= (uint32_t)value[c] << (8 * byte + comp->shift);
    }
    return word;
}

uint32_t ff_cuda_image_word_mask(const CUDAImage *image, int plane, int components)
{
    int value[4];

    for (int c = 0; c < 4; c++)
        value[c] = components >> c & 1 ? (int)((1ULL << image->depth) - 1) : 0;
    return ff_cuda_image_word(image, plane, value);
}

CUDAGrid ff_cuda_vector_grid(const CUDAImage *image, int vectors, int rows)
{
    CUDAGrid grid = {.y = ff_cuda_blocks(image->plane[0].height, rows), .z = image->nb_planes};

    for (int i = 0; i < image->nb_planes; i++)
        grid.x = FFMAX(grid.x, ff_cuda_blocks(ff_cuda_vectors(&image->plane[i]), vectors));
    return grid;
}

CUDAGrid ff_cuda_store_grid(const CUDADevice *dev, const CUDAImage *image, int run, int blocks)
{
    const int warps = ff_cuda_blocks(image->plane[0].width, run * (32 - image->log2_chroma_w));

    return ff_cuda_walk_grid(dev, warps * CUDA_RUN_COLUMNS, (image->plane[0].height + 1) / 2, blocks);
}
