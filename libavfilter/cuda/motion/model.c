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
CUDA_KERNEL(model_try_shifts);
CUDA_KERNEL(model_survey);
CUDA_KERNEL(model_differ);
CUDA_KERNEL(model_classify);
CUDA_KERNEL(model_judge_outlines);
CUDA_KERNEL(model_learn);
CUDA_KERNEL(vote_on_mask);
CUDA_KERNEL(close_mask);
CUDA_KERNEL(enlarge_mask);

#define MOST_CELLS   (480 * 320) ///< the radii suit pictures of about this size; 1080p has 480x270
#define SHAKE_SHARE  20          ///< the margin is this part of the width: twice a shake of 2%, and a little more
#define LEAST_MARGIN 10
#define LONGEST_STEP 10 ///< seconds that one frame may stand for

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
    const double step         = 1 << (image->depth + 4); // rounded so, BT.601 itself passes exactly
    const double to_rgb[3][3] = {{d.real[CUDA_Y], 0, unit * d.real[CUDA_RV]},
                                 {d.real[CUDA_Y], unit * d.real[CUDA_GU], unit * d.real[CUDA_GV]},
                                 {d.real[CUDA_Y], unit * d.real[CUDA_BU], 0}};

    for (int i = 0; i < 3; i++) {
        matrix[i][3] = 0;
        for (int k = 0; k < 3; k++) {
            const double factor =
                image->is_rgb ? to_yuv[i][k] / 255
                              : to_yuv[i][0] * to_rgb[0][k] + to_yuv[i][1] * to_rgb[1][k] + to_yuv[i][2] * to_rgb[2][k];

            matrix[i][k] = rint(factor * step) / step;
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

static CUDAMask mask_of(const ModelArgs *a, enum ModelMask which)
{
    const int words = ff_cuda_blocks(a->width, 32);

    return (CUDAMask){a->masks + (ptrdiff_t)which * words * a->height, words, a->width, a->height};
}

/// Takes room for an array from a buffer, and moves *at on.
static void *carve(uintptr_t *at, size_t count, size_t size)
{
    const uintptr_t start = *at;

    *at += FFALIGN(count * size, 256);
    return (void *)start;
}

/// Places the arrays from these addresses on, and returns their ends there.
static void lay_out(ModelArgs *a, uintptr_t *state, uintptr_t *work)
{
    const size_t cells = (size_t)a->width * a->height, words = (size_t)ff_cuda_blocks(a->width, 32) * a->height;
    const size_t canvas = (size_t)(a->width + 2 * a->margin) * (a->height + 2 * a->margin);

    a->scene      = carve(state, 1, sizeof(*a->scene));
    a->background = carve(state, canvas, sizeof(*a->background));
    a->rival      = carve(state, canvas, sizeof(*a->rival));
    a->noise      = carve(state, canvas, sizeof(*a->noise));
    a->wide_noise = carve(state, canvas, sizeof(*a->wide_noise));
    a->slopes     = carve(state, canvas, sizeof(*a->slopes));
    a->samples    = carve(state, canvas * MODEL_SAMPLES, sizeof(*a->samples));
    a->frame      = carve(work, cells, sizeof(*a->frame));
    a->difference = carve(work, cells, sizeof(*a->difference));
    a->finding    = carve(work, cells, sizeof(*a->finding));
    a->masks      = carve(work, words * MODEL_MASKS, sizeof(*a->masks));
    a->votes      = carve(work, words * LABELS_PER_WORD, sizeof(*a->votes));
}

static int reserve(CUDADevice *dev, CUDAModel *m, int width, int height)
{
    ModelArgs *a    = &m->args;
    uintptr_t state = 0, work = 0;

    m->log2_cell = 0;
    while ((width >> m->log2_cell) * (height >> m->log2_cell) > MOST_CELLS)
        m->log2_cell++;
    *a        = (ModelArgs){AV_CEIL_RSHIFT(width, m->log2_cell), AV_CEIL_RSHIFT(height, m->log2_cell)};
    a->margin = av_clip(a->width / SHAKE_SHARE, LEAST_MARGIN, MOST_SHAKE);
    lay_out(a, &state, &work);
    ff_cuda_clear(dev, ff_cuda_reserve(dev, &m->state, state), state);
    lay_out(a, &(uintptr_t){(uintptr_t)m->state.data}, &(uintptr_t){(uintptr_t)ff_cuda_reserve(dev, &m->work, work)});
    if (dev->error < 0)
        return dev->error;
    a->covered.mask   = mask_of(a, MASK_COVERED);
    a->candidate.mask = mask_of(a, MASK_CANDIDATE);
    m->result         = mask_of(a, MASK_RESULT);
    return 0;
}

int ff_cuda_model_start(CUDADevice *dev, CUDAModel *m, const CUDAImage *image, const AVFrame *frame, int is_empty)
{
    ModelArgs *a = &m->args;
    int ret;

    if ((ret = reserve(dev, m, image->plane[0].width, image->plane[0].height)) < 0 ||
        (ret = sample(dev, m, image, frame)) < 0)
        return ret;
    a->is_empty_scene = is_empty;
    m->samples_due    = 0;
    ff_cuda_launch(dev, &model_start, cell_grid(a->width + 2 * a->margin, a->height + 2 * a->margin), a);
    return 0;
}

static void vote(CUDADevice *dev, const VoteArgs *args, int count)
{
    CUDAGrid grid = cell_grid(args->vote[0].in.width, args->vote[0].in.height);

    grid.z = count;
    ff_cuda_launch(dev, &vote_on_mask, grid, args);
}

static Vote vote_on(const ModelArgs *a, enum ModelMask in, enum ModelMask out, int radius, int percent)
{
    return (Vote){mask_of(a, in), mask_of(a, out).bits, .radius = radius, .percent = percent};
}

/// Specks go. What might be light stays only between parts that cannot be, as a grey car between its windows.
static void clean_masks(CUDADevice *dev, const ModelArgs *a)
{
    const int is_young = a->age <= YOUNG_TIME;
    VoteArgs smooth = {{vote_on(a, MASK_JOINED, MASK_CANDIDATE, 3, 60), vote_on(a, MASK_FILLED, MASK_STANDING, 3, 60)}};

    // A majority makes an area. An eighth is enough for what shows only along edges.
    vote(dev,
         &(VoteArgs){{vote_on(a, MASK_OBJECT, MASK_SOLID, 2, 45), vote_on(a, MASK_CHANGED, MASK_COVERED, 2, 50),
                      vote_on(a, MASK_DISPLACED, MASK_STIRRED, 3, 12), vote_on(a, MASK_ALIEN, MASK_INTRUDED, 5, 12),
                      vote_on(a, MASK_RESTLESS, MASK_NEAR_RESTLESS, 3, 25),
                      vote_on(a, MASK_SHIFTED, MASK_OUTLINE, 2, 12)}},
         5 + is_young);
    ff_cuda_launch(
        dev, &close_mask,
        (CUDAGrid){a->covered.mask.words, ff_cuda_blocks(a->height, CLOSE_ROWS), 1 + is_young, CLOSE_THREADS},
        &(CloseArgs){{{mask_of(a, MASK_SOLID), mask_of(a, MASK_JOINED).bits, mask_of(a, MASK_CHANGED).bits},
                      {mask_of(a, MASK_OUTLINE), mask_of(a, MASK_FILLED).bits}}});
    smooth.vote[0].also = a->covered.mask.bits;
    vote(dev, &smooth, 1 + is_young);
}

int ff_cuda_model_step(CUDADevice *dev, CUDAModel *m, const CUDAImage *image, const AVFrame *frame, double sensitivity,
                       double elapsed)
{
    ModelArgs *a        = &m->args;
    const CUDAGrid grid = cell_grid(a->width, a->height);
    const int ret       = sample(dev, m, image, frame);

    if (ret < 0)
        return ret;
    a->sensitivity   = FFMAX(sensitivity, 1 / 32.0);
    a->hides_shadows = !m->shadows;
    a->elapsed       = av_clipd(elapsed, 1e-4, LONGEST_STEP);
    m->samples_due += a->elapsed * MODEL_SAMPLES / FFMIN(a->age + SAMPLE_TIME / 4, SAMPLE_TIME);
    a->nb_new_samples = FFMIN((int)m->samples_due, MODEL_SAMPLES);
    m->samples_due -= (int)m->samples_due;

    ff_cuda_launch(dev, &model_try_shifts, (CUDAGrid){2 * a->margin + 1, SHAKE_PARTS}, a);
    ff_cuda_launch(dev, &model_survey, (CUDAGrid){.threads = LATTICE_POINTS}, a);
    ff_cuda_launch(dev, &model_differ, grid, a);
    ff_cuda_launch(dev, &model_classify, grid, a);
    clean_masks(dev, a);
    ff_cuda_join_regions(dev, &m->labels, &a->covered, &a->candidate);
    ff_cuda_launch(dev, &model_judge_outlines, grid, a);
    ff_cuda_launch(dev, &model_learn, cell_grid(a->width + SHAKE_SIDE + 2 * a->margin, a->height + 4 * a->margin), a);
    a->first_sample = (a->first_sample + a->nb_new_samples) % MODEL_SAMPLES;
    a->age += a->elapsed;
    a->number++;
    return 0;
}

void ff_cuda_model_mask(CUDADevice *dev, CUDAModel *m, const CUDAMask *mask, const uint32_t *watched, int erode,
                        int dilate, CUDABox *box)
{
    const size_t words = (size_t)mask->words * mask->height;
    CUDAMask other     = *mask;

    ff_cuda_launch(dev, &enlarge_mask, (CUDAGrid){ff_cuda_blocks(words, CUDA_THREADS)},
                   &(EnlargeArgs){m->result, *mask, watched, box, m->log2_cell});
    if (!erode && !dilate)
        return;
    other.bits = ff_cuda_reserve(dev, &m->full_size, words * sizeof(uint32_t));
    vote(dev, &(VoteArgs){{{*mask, other.bits, .radius = erode, .percent = 100}}}, 1);
    vote(dev, &(VoteArgs){{{other, mask->bits, watched, .radius = dilate, .percent = 0}}}, 1);
}
