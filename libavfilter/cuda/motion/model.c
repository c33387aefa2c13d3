/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Launches the background model's kernels.
 */

#include "libavutil/common.h"
#include "libavutil/pixdesc.h"

#include "colour/yuv.h"
#include "motion/model.h"

CUDA_KERNEL(model_sample);
CUDA_KERNEL(model_start);
CUDA_KERNEL(model_light);
CUDA_KERNEL(model_classify);
CUDA_KERNEL(model_find_ghosts);
CUDA_KERNEL(model_learn);
CUDA_KERNEL(vote_on_mask);
CUDA_KERNEL(close_mask);
CUDA_KERNEL(enlarge_mask);

#define MOST_CELLS (800 * 600)

static CUDAGrid cell_grid(int width, int height)
{
    return (CUDAGrid){ff_cuda_blocks(width, 32), ff_cuda_blocks(height, CUDA_THREADS / 32)};
}

/// From the samples to RGB by the frame's tags, and on by BT.601, so that any two pictures compare.
static int colour_matrix(void *log, float matrix[3][4], const CUDAImage *image, const AVFrame *frame)
{
    static const double to_yuv[3][3] = {{65.481, 128.553, 24.966}, {-37.797, -74.203, 112}, {112, -93.786, -18.214}};
    CUDAYUVToRGB d                   = {0};
    const int ret = ff_cuda_yuv_to_rgb(log, &d, image, frame), unit = CUDA_CHROMA_SCALE;
    const double to_rgb[3][3] = {{d.real[CUDA_Y], 0, unit * d.real[CUDA_RV]},
                                 {d.real[CUDA_Y], unit * d.real[CUDA_GU], unit * d.real[CUDA_GV]},
                                 {d.real[CUDA_Y], unit * d.real[CUDA_BU], 0}};

    for (int i = 0; i < 3; i++) {
        matrix[i][3] = 0;
        for (int k = 0; k < 3; k++) {
            matrix[i][k] =
                image->is_rgb ? to_yuv[i][k] / 255
                              : to_yuv[i][0] * to_rgb[0][k] + to_yuv[i][1] * to_rgb[1][k] + to_yuv[i][2] * to_rgb[2][k];
            matrix[i][3] -= (double)matrix[i][k] * ff_cuda_code_range(image, frame, k).zero;
        }
    }
    return ret;
}

static int sample(CUDADevice *dev, const CUDAModel *m, const CUDAImage *image, const AVFrame *frame)
{
    const AVComponentDescriptor *comp = av_pix_fmt_desc_get(image->format)->comp;
    SampleArgs a                      = {.log2_w    = image->log2_chroma_w,
                                         .log2_h    = image->log2_chroma_h,
                                         .bytes     = image->bytes,
                                         .shift     = image->shift,
                                         .log2_cell = m->log2_cell,
                                         .cells     = m->args.frame,
                                         .width     = m->args.width,
                                         .height    = m->args.height};
    const int ret                     = colour_matrix(dev->log, a.matrix, image, frame);

    for (int k = 0; k < 3; k++) {
        a.component[k] = image->plane[comp[k].plane];
        a.component[k].data += comp[k].offset;
    }
    if (ret >= 0)
        ff_cuda_launch(dev, &model_sample, cell_grid(a.width, a.height), &a);
    return ret;
}

static int reserve(CUDADevice *dev, CUDAModel *m, int width, int height)
{
    ModelArgs *a            = &m->args;
    CUDAMask *const masks[] = {&a->changed, &a->object, &a->covered.mask, &m->moving.mask, &m->solid};
    size_t cells, words;

    m->log2_cell = 0;
    while ((width >> m->log2_cell) * (height >> m->log2_cell) > MOST_CELLS)
        m->log2_cell++;
    a->width       = AV_CEIL_RSHIFT(width, m->log2_cell);
    a->height      = AV_CEIL_RSHIFT(height, m->log2_cell);
    cells          = (size_t)a->width * a->height;
    words          = (size_t)ff_cuda_blocks(a->width, 32) * a->height;
    a->frame       = ff_cuda_reserve(dev, &m->cells, (5 * cells + 1) * sizeof(ModelColour));
    a->ghostliness = ff_cuda_reserve(dev, &m->ghostliness, words * LABELS_PER_WORD * sizeof(int));
    ff_cuda_reserve(dev, &m->masks, FF_ARRAY_ELEMS(masks) * words * sizeof(uint32_t));
    if (dev->error < 0)
        return dev->error;
    a->background = a->frame + cells;
    a->candidate  = a->background + cells;
    a->noise      = (ModelNoise *)(a->candidate + cells);
    a->deviation  = a->noise + cells;
    a->light      = (ModelLight *)(a->deviation + cells);
    for (int i = 0; i < FF_ARRAY_ELEMS(masks); i++)
        *masks[i] =
            (CUDAMask){(uint32_t *)m->masks.data + i * words, ff_cuda_blocks(a->width, 32), a->width, a->height};
    return 0;
}

int ff_cuda_model_start(CUDADevice *dev, CUDAModel *m, const CUDAImage *image, const AVFrame *frame, int is_empty)
{
    int ret;

    if ((ret = reserve(dev, m, image->plane[0].width, image->plane[0].height)) < 0 ||
        (ret = sample(dev, m, image, frame)) < 0)
        return ret;
    m->args.age   = 0;
    m->args.start = is_empty ? INFINITY : 0;
    ff_cuda_launch(dev, &model_start, cell_grid(m->args.width, m->args.height), &m->args);
    return 0;
}

/// The second vote is optional, and on a mask of the same size.
static void vote(CUDADevice *dev, Vote first, Vote second)
{
    CUDAGrid grid = cell_grid(first.in.width, first.in.height);

    grid.z = second.out ? 2 : 1;
    ff_cuda_launch(dev, &vote_on_mask, grid, &(VoteArgs){{first, second}});
}

/// Specks go. What might be light stays only between parts that cannot be, as a grey car between its windows.
static void clean_masks(CUDADevice *dev, const CUDAModel *m)
{
    const ModelArgs *a    = &m->args;
    const CUDAMask joined = a->object;
    uint32_t *covered     = a->covered.mask.bits;

    vote(dev, (Vote){a->object, m->solid.bits, .radius = 2, .percent = 45},
         (Vote){a->changed, covered, .radius = 2, .percent = 50});
    ff_cuda_launch(dev, &close_mask,
                   (CUDAGrid){joined.words, ff_cuda_blocks(joined.height, CLOSE_ROWS), .threads = CLOSE_THREADS},
                   &(CloseArgs){m->solid, joined.bits, a->changed.bits});
    vote(dev, (Vote){joined, m->moving.mask.bits, .also = covered, .radius = 3, .percent = 60}, (Vote){0});
}

int ff_cuda_model_step(CUDADevice *dev, CUDAModel *m, const CUDAImage *image, const AVFrame *frame, double sensitivity,
                       double elapsed)
{
    ModelArgs *a        = &m->args;
    const CUDAGrid grid = cell_grid(a->width, a->height);
    const int ret       = sample(dev, m, image, frame);

    if (ret < 0)
        return ret;
    a->sensitivity   = FFMAX(sensitivity * sensitivity, 1e-3);
    a->hides_shadows = !m->shadows;
    a->elapsed       = av_clipd(elapsed, 1e-4, 10);
    ff_cuda_launch(dev, &model_light, (CUDAGrid){0}, a);
    ff_cuda_launch(dev, &model_classify, grid, a);
    clean_masks(dev, m);
    ff_cuda_join_regions(dev, &m->labels, &a->covered, &m->moving);
    ff_cuda_launch(dev, &model_find_ghosts, grid, a);
    ff_cuda_launch(dev, &model_learn, grid, a);
    a->age += a->elapsed;
    return dev->error;
}

void ff_cuda_model_mask(CUDADevice *dev, CUDAModel *m, const CUDAMask *mask, const uint32_t *watched, int erode,
                        int dilate, CUDABox *box)
{
    const size_t words = (size_t)mask->words * mask->height;
    CUDAMask other     = *mask;

    ff_cuda_launch(dev, &enlarge_mask, (CUDAGrid){ff_cuda_blocks(words, CUDA_THREADS)},
                   &(EnlargeArgs){m->moving.mask, *mask, watched, box, m->log2_cell});
    if (!erode && !dilate)
        return;
    other.bits = ff_cuda_reserve(dev, &m->full_size, words * sizeof(uint32_t));
    vote(dev, (Vote){*mask, other.bits, .radius = erode, .percent = 100}, (Vote){0});
    vote(dev, (Vote){other, mask->bits, watched, .radius = dilate, .percent = 0}, (Vote){0});
}
