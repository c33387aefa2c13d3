/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Finds the faces in one picture.
 *
 * YuNet places faces of about 10 to 500 pixels well. So it looks at two views: the picture, and a small copy of it.
 */

#include "libavutil/common.h"
#include "libavutil/mem.h"

#include "colour/yuv.h"
#include "core/orientation.h"
#include "faces/decoding.h"
#include "faces/finder.h"
#include "resample/framing.h"

#define COARSER     4   ///< the second view, in which a face that fills a 1080p frame has 270 pixels
#define USUAL_CELLS 512 ///< come with their count, in one wait; a face has about ten

typedef struct FinderResult {
    uint8_t lattice[CUT_LATTICE * CUT_LATTICE][4];
    uint32_t nb_cells;
    YuNetCell cells[];
} FinderResult;

static size_t size_with(int cells)
{
    return sizeof(FinderResult) + cells * sizeof(YuNetCell);
}

static const CUDAImage *make_view(CUDADevice *dev, CUDAScratch *view, const int size[2], double scale)
{
    CUDAImage like;

    ff_cuda_fail(dev, ff_cuda_image_describe(&like, AV_PIX_FMT_BGR0, FFMAX(lrint(size[0] * scale), 1),
                                             FFMAX(lrint(size[1] * scale), 1)));
    return ff_cuda_scratch(dev, view, &like);
}

/// Draws the views, and then the lattice, each from the one before.
static int draw_views(CUDADevice *dev, CUDAFaceFinder *f, const CUDAImage *image, const AVFrame *frame, int orientation)
{
    const CUDAFraming framing = {.orientation = orientation,
                                 .sar =
                                     frame->sample_aspect_ratio.num > 0 ? frame->sample_aspect_ratio : av_make_q(1, 1),
                                 .window = {0, 0, image->plane[0].width, image->plane[0].height}};
    AVFrame tags              = *frame;
    int size[2], ret = 0;
    double scale;

    ff_cuda_framing_shown(&framing, size);
    scale                        = fmin((double)f->longer_side / FFMAX(size[0], size[1]), 1);
    f->converters[0].orientation = orientation;
    if (ff_cuda_is_hdr(tags.color_trc) || tags.color_trc == AVCOL_TRC_LINEAR) {
        tags.color_trc       = AVCOL_TRC_BT709;
        tags.color_primaries = AVCOL_PRI_BT709;
    }
    for (int i = 0; i < YUNET_VIEWS && ret >= 0; i++) {
        const CUDAImage *view = make_view(dev, &f->views[i], size, i ? scale / COARSER : scale);

        ff_cuda_tag_stored(&tags, view, AVCOL_SPC_RGB, AVCOL_RANGE_JPEG);
        f->converters[i + 1].scaler = SCALER_AREA;
        if ((ret = dev->error) >= 0)
            ret =
                ff_cuda_convert(dev, &f->converters[i], view, &tags, i ? &f->views[0].image : image, i ? &tags : frame);
    }
    return ret;
}

static int draw_lattice(CUDADevice *dev, CUDAFaceFinder *f, FinderResult *result)
{
    AVFrame tags = {.colorspace = AVCOL_SPC_RGB, .color_range = AVCOL_RANGE_JPEG};
    CUDAImage lattice;

    ff_cuda_image_describe(&lattice, AV_PIX_FMT_BGR0, CUT_LATTICE, CUT_LATTICE);
    lattice.plane[0].data  = result->lattice[0];
    lattice.plane[0].pitch = CUT_LATTICE * sizeof(*result->lattice);
    return ff_cuda_convert(dev, &f->converters[YUNET_VIEWS], &lattice, &tags, &f->views[1].image, &tags);
}

static int fetch_result(CUDADevice *dev, CUDAFaceFinder *f, int cells)
{
    av_fast_malloc(&f->result, &f->allocated, size_with(cells));
    return f->result ? ff_cuda_download(dev, f->result, f->device_result.data, size_with(cells)) : AVERROR(ENOMEM);
}

int ff_cuda_find_faces(CUDADevice *dev, CUDAFaceFinder *f, const YuNet *net, const CUDAImage *image,
                       const AVFrame *frame)
{
    const int orientation = ff_cuda_orientation_of(frame);
    YuNetArgs args        = {.least_logit = ff_cuda_faces_least_logit(f->min_confidence)};
    FinderResult *result;
    int ret;

    if (orientation < 0) {
        av_log(dev->log, AV_LOG_ERROR,
               "The rotation metadata is no multiple of 90 degrees. Give convert_cuda rotate.\n");
        return orientation;
    }
    if ((ret = draw_views(dev, f, image, frame, orientation)) < 0)
        return ret;
    for (int i = 0; i < YUNET_VIEWS; i++)
        args.picture[i] = f->views[i].image.plane[0];
    if (!(result = ff_cuda_reserve(dev, &f->device_result,
                                   size_with(FFMAX(ff_cuda_network_cells(args.picture), USUAL_CELLS)))))
        return dev->error;
    args.nb_cells = &result->nb_cells;
    args.cells    = result->cells;
    ff_cuda_clear(dev, result, size_with(USUAL_CELLS));
    if ((ret = draw_lattice(dev, f, result)) < 0)
        return ret;
    ff_cuda_network_run(dev, &f->network, net, args);
    if ((ret = fetch_result(dev, f, USUAL_CELLS)) < 0 ||
        (f->result->nb_cells > USUAL_CELLS && (ret = fetch_result(dev, f, f->result->nb_cells)) < 0))
        return ret;
    for (int i = 0; i < FF_ARRAY_ELEMS(f->luma); i++) {
        const uint8_t *bgr = f->result->lattice[i];

        f->luma[i] = (bgr[0] + 5 * bgr[1] + 2 * bgr[2]) / (8 * 255.0F);
    }
    f->faces.count = 0;
    return ff_cuda_faces_decode(dev->log, &f->faces, f->result->cells, f->result->nb_cells, args.picture,
                                f->min_confidence);
}

void ff_cuda_face_finder_uninit(CUDAFaceFinder *f)
{
    ff_cuda_tracks_free(&f->faces);
    av_freep(&f->result);
}
