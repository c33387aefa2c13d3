/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Launches the SSIMULACRA 2 kernels, and makes a score of their sums.
 */

#include <math.h>

#include "libavutil/common.h"

#include "colour/curve.h"
#include "colour/lab.h"
#include "metrics/ssimulacra2.h"

CUDA_KERNEL(ssimulacra2_read);
CUDA_KERNEL(ssimulacra2_halve);
CUDA_KERNEL(ssimulacra2_rows);
CUDA_KERNEL(ssimulacra2_columns);
CUDA_KERNEL(ssimulacra2_sum);
CUDA_KERNEL(ssimulacra2_heat);

/// Version 2.1's, which were fitted to viewers' ratings. A small picture has fewer scales; the reference then takes the
/// rows one after another all the same, and so do we.
static const SSIMULACRA2Sums weights[3 * SSIMULACRA2_SCALES] = {
    {{{0, 0.00073766067, 0}, {0, 0.00077934817, 0}}}, // X
    {{{0, 0.00043711557, 0}, {1.1041726, 0.00066284834, 0.00015231633}}},
    {{{0, 0.0016406437, 0}, {1.8422456, 11.441173, 0}}},
    {{{0.00079891094, 0.00017681644, 0}, {1.8787595, 10.94907, 0}}},
    {{{0.0007289347, 0.96779371, 0}, {0.00014003424, 0.9981767, 0.00031949756}}},
    {{{0.00045509921, 0, 0}, {0.0013648766, 0, 0}}},
    {{{0, 0, 0}, {7.4668903, 0, 17.445834}}}, // Y
    {{{0.00062356016, 0, 0}, {6.6836781, 0.00037724408, 1.0278899}}},
    {{{225.20515, 0, 0}, {19.213238, 0.0011401525, 0.0012377556}}},
    {{{176.39318, 0, 0}, {24.43301, 0.28520803, 0.00044854369}}},
    {{{0, 0, 0}, {34.779063, 44.835625, 0}}},
    {{{0, 0, 0}, {0, 0, 0}}},
    {{{0, 0.00086805566, 0}, {0, 0, 0}}}, // B
    {{{0, 0.00053131919, 0}, {0.00016533814, 0, 0}}},
    {{{0, 0, 0}, {0.00041791718, 0.0017290828, 0}}},
    {{{0.0020827006, 0, 0}, {8.8269828, 23.192433, 0}}},
    {{{95.10805, 0.9863978, 0.98343828}, {0.0012286405, 171.26673, 0.98078589}}},
    {{{0, 0, 0}, {0.00051300646, 0, 0.00010854058}}},
};

/// JPEG XL's, from linear sRGB.
static const Matrix3 rgb_to_lms = {
    {{0.30, 0.622, 0.078}, {0.23, 0.692, 0.078}, {0.24342268924547819, 0.20476744424496821, 0.55180986650955360}}};

/// Each scale that is large enough is halved once more.
static void plan_scales(SSIMULACRA2Args *a)
{
    int width = a->source[0].image.plane[0].width, height = a->source[0].image.plane[0].height;

    for (int goes_on = 1; goes_on && a->nb_scales < SSIMULACRA2_SCALES;) {
        SSIMULACRA2Scale *s = &a->scales[a->nb_scales++];

        s->width            = width;
        s->height           = height;
        s->pitch            = 4 * FFALIGN(width, CUDA_RUN);
        s->plane            = s->pitch * ff_cuda_blocks(height, 4);
        s[1].first_block[0] = s->first_block[0] + ff_cuda_blocks(width, 32);
        s[1].first_block[1] = s->first_block[1] + ff_cuda_blocks(height, 32);
        goes_on             = FFMIN(width, height) >= SSIMULACRA2_LEAST_SIDE;
        width               = (width + 1) / 2;
        height              = (height + 1) / 2;
    }
}

/// Returns the floats that all planes take.
static size_t plan_channels(SSIMULACRA2Args *a, float *memory)
{
    size_t floats = 0;

    for (int n = 0; n < 3 * a->nb_scales; n++) {
        SSIMULACRA2Scale *s = &a->scales[n % a->nb_scales];
        const int moments =
            weights[n].of[0][MAP_STRUCTURE] + weights[n].of[1][MAP_STRUCTURE] > 0 ? SSIMULACRA2_MOMENTS : SQUARE_MAIN;

        s->channels[n / a->nb_scales] = (SSIMULACRA2Channel){memory ? memory + floats : NULL, moments, weights[n]};
        floats += (size_t)s->plane * (PLANE_MOMENTS + moments + !!a->heatmap.height);
    }
    return floats;
}

static double score_of(const SSIMULACRA2Args *a, SSIMULACRA2Sums sums[SSIMULACRA2_SCALES][3])
{
    double sum = 0;

    for (int n = 0; n < 3 * a->nb_scales; n++) {
        const int scale          = n / 3;
        const double pixels      = (double)a->scales[scale].width * a->scales[scale].height;
        const SSIMULACRA2Sums *s = &sums[scale][n % 3], *w = &a->scales[scale].channels[n % 3].weights;

        for (int k = 0; k < SSIMULACRA2_MAPS; k++)
            sum += w->of[0][k] * (s->of[0][k] / pixels) + w->of[1][k] * sqrt(sqrt(s->of[1][k] / pixels));
    }
    return 100 - 10 * pow(SSIMULACRA2_CUBIC(double, sum), SSIMULACRA2_POWER);
}

int ff_cuda_ssimulacra2(CUDADevice *dev, CUDASSIMULACRA2 *s, SSIMULACRA2Args *a, int white, double *score)
{
    const CUDAPlane *picture = &a->source[0].image.plane[0];
    CUDAGrid grid            = ff_cuda_walk_grid(dev, picture->width, picture->height, 2);
    SSIMULACRA2Sums sums[SSIMULACRA2_SCALES][3];
    const int *blocks;
    size_t bytes;

    plan_scales(a);
    blocks = a->scales[a->nb_scales].first_block;
    bytes  = plan_channels(a, NULL) * sizeof(float);
    plan_channels(a, ff_cuda_reserve(dev, &s->planes, bytes));
    a->of_scales = ff_cuda_reserve(dev, &s->sums, sizeof(sums) + sizeof(*sums) * SSIMULACRA2_MOMENTS * blocks[0]);
    if (dev->error < 0)
        return dev->error;
    a->of_warps = a->of_scales + sizeof(sums) / sizeof(**sums);
    if (s->cleared < bytes) // whole tiles are read
        ff_cuda_clear(dev, s->planes.data, s->cleared = bytes);
    ff_cuda_light_matrix(&a->to_lms, ff_cuda_matrix_product(rgb_to_lms, ff_cuda_lab_xyz_to_srgb(white)));
    grid.z = 2;
    ff_cuda_launch(dev, &ssimulacra2_read, grid, a);
    for (a->scale = 1; a->scale < a->nb_scales; a->scale++)
        ff_cuda_launch(dev, &ssimulacra2_halve,
                       (CUDAGrid){ff_cuda_blocks(a->scales[a->scale].width, CUDA_THREADS),
                                  ff_cuda_blocks(a->scales[a->scale].height, 4), 2},
                       a);
    ff_cuda_launch(dev, &ssimulacra2_rows, (CUDAGrid){blocks[1], 3, .threads = 32 * SSIMULACRA2_MOMENTS}, a);
    ff_cuda_launch(dev, &ssimulacra2_columns, (CUDAGrid){blocks[0], 3, .threads = 32 * SSIMULACRA2_MOMENTS}, a);
    ff_cuda_launch(dev, &ssimulacra2_sum, (CUDAGrid){a->nb_scales, 3, .threads = 32}, a);
    if (a->heatmap.height)
        ff_cuda_launch(dev, &ssimulacra2_heat,
                       (CUDAGrid){ff_cuda_blocks(a->heatmap.width, CUDA_THREADS), a->heatmap.height}, a);
    if (ff_cuda_download(dev, sums, a->of_scales, a->nb_scales * sizeof(*sums)) < 0)
        return dev->error;
    *score = score_of(a, sums);
    return 0;
}
