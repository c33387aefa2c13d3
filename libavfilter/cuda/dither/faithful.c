/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Dithering that keeps light and hue.
 */

#include <stdlib.h>

#include "libavutil/common.h"

#include "colour/oklab.h"
#include "colour/threshold_map.h"
#include "core/image.h"
#include "dither/faithful.h"

CUDA_KERNEL(find_reach);
CUDA_KERNEL(find_aims);
CUDA_KERNEL(want_mixes);
CUDA_KERNEL(apply_mixes);

#define NEUTRAL_SPREAD 6         ///< between the channels of an ink that passes for grey
#define TRIALS_AT_ONCE (1 << 23) ///< of inks or pairs of them, for a multiprocessor in one launch

static Light light_of(uint32_t code)
{
    const float r = ff_cuda_srgb_light(code >> 24), g = ff_cuda_srgb_light(code >> 16 & 0xff),
                b = ff_cuda_srgb_light(code >> 8 & 0xff);

    return (Light){r, g, b, LUMINANCE(r, g, b)};
}

static int by_luminance(const void *a, const void *b)
{
    const uint32_t p = *(const uint32_t *)a, q = *(const uint32_t *)b;

    return 2 * FFDIFFSIGN(light_of(p).y, light_of(q).y) + FFDIFFSIGN(p, q);
}

static void describe_inks(Inks *inks, const PaletteNodes *nodes, int keeps_tones)
{
    inks->count = nodes->nb_nodes;
    for (int i = 0; i < 256; i++)
        inks->of_byte[i] = ff_cuda_srgb_light(i);
    for (int i = 0; i < inks->count; i++)
        inks->code[i] = nodes->colour[nodes->node[i].index] << 8 | nodes->node[i].index;
    qsort(inks->code, inks->count, sizeof(*inks->code), by_luminance);
    for (int i = 0; i < inks->count; i++) {
        const uint32_t code = inks->code[i];
        const int r = code >> 24, g = code >> 16 & 0xff, b = code >> 8 & 0xff;
        const Light l = inks->light[i] = light_of(code);
        unsigned slot                  = INK_SLOT(code >> 8);

        inks->root[i] = (Light){sqrtf(l.r), sqrtf(l.g), sqrtf(l.b), sqrtf(l.y)};
        while (inks->slot[slot % INK_SLOTS])
            slot++;
        inks->slot[slot % INK_SLOTS] = i + 1;
        // Greys stay neutral as far up as the palette has a neutral ink, and then take the tint of its lightest.
        if (!i || FFMAX3(r, g, b) - FFMIN3(r, g, b) <= NEUTRAL_SPREAD)
            inks->grey[1] = l;
    }
    inks->grey[0] = inks->light[0];
    inks->grey[2] = inks->light[inks->count - 1];
    for (int i = 0; keeps_tones && i < 3; i++)
        inks->grey[i] = (Light){i / 2.0F, i / 2.0F, i / 2.0F, i / 2.0F};
}

/// Levels beyond those that pick an entry choose between the lattice's points, so that it leaves no bands.
static void upload_map(CUDADevice *dev, CUDAFaithful *f, const DitherSettings *s)
{
    int16_t map[THRESHOLD_MAP_SIZE];
    const int levels = ff_cuda_dither_map(map, s), size = FFMIN(levels, PLAN_SIZE), finer = levels / size;

    for (int i = 0; i < THRESHOLD_MAP_SIZE; i++)
        map[i] = ff_cuda_dither_entry(s, map[i] / finer, size) << 8 | (2 * (map[i] % finer) + 1) * 255 / (2 * finer);
    f->args.size = size;
    f->args.map  = ff_cuda_upload(dev, &f->map, map, sizeof(map));
}

void ff_cuda_faithful_set(CUDADevice *dev, CUDAFaithful *f, const PaletteNodes *nodes, const PaletteLookup *lookup,
                          const DitherSettings *settings)
{
    const int points = REACH_SIDE * REACH_SIDE * REACH_SIDE;
    Inks inks        = {0};

    describe_inks(&inks, nodes, settings->keeps_tones);
    f->nb_inks = inks.count;
    f->made    = MIXES_NONE;
    f->args    = (FaithfulArgs){*lookup, ff_cuda_upload(dev, &f->inks, &inks, sizeof(inks)),
                                ff_cuda_reserve(dev, &f->reach, points * sizeof(Light))};
    ff_cuda_launch(dev, &find_reach, (CUDAGrid){ff_cuda_blocks(points, 32), .threads = 32}, &f->args);
    upload_map(dev, f, settings);
}

CUDAPlane ff_cuda_faithful_aims(CUDADevice *dev, const CUDAFaithful *f, CUDABuffer *buffer, const CUDAPlane *argb)
{
    FaithfulArgs args = f->args;

    args.argb = *argb;
    args.out  = ff_cuda_scratch_plane(dev, buffer, argb->width, argb->height, sizeof(Aim));
    ff_cuda_launch(dev, &find_aims, (CUDAGrid){ff_cuda_blocks(argb->width, CUDA_THREADS), argb->height}, &args);
    return args.out;
}

/// A single picture gets only the mixes that it uses. With a second one, all the rest are made.
void ff_cuda_faithful_mix(CUDADevice *dev, CUDAFaithful *f, const DitherSettings *settings, const CUDAPlane *argb,
                          const CUDAPlane *indices)
{
    const DitherMode *mode = ff_cuda_dither_mode(settings);
    const CUDAGrid runs    = ff_cuda_run_grid(argb->width, argb->height);
    const int trials       = f->nb_inks * (mode->needs & NEEDS_PAIRS ? f->nb_inks : 3 * PLAN_SIZE);
    const int at_once      = 1 << av_log2(ff_cuda_at_once(dev, FFMAX(TRIALS_AT_ONCE / trials, MIX_THREADS), MIX_COUNT));
    FaithfulArgs *a        = &f->args;

    a->argb      = *argb;
    a->out       = *indices;
    a->state     = ff_cuda_reserve(dev, &f->state, MIX_COUNT);
    a->mixes     = ff_cuda_reserve(dev, &f->mixes, (size_t)MIX_COUNT * PLAN_SIZE);
    a->makes_all = f->made != MIXES_NONE;
    if (!a->makes_all) {
        ff_cuda_clear(dev, a->state, MIX_COUNT);
        ff_cuda_launch(dev, &want_mixes, runs, a);
    }
    for (a->first = 0; f->made != MIXES_ALL && a->first < MIX_COUNT; a->first += at_once)
        ff_cuda_launch(dev, &mode->faithful, (CUDAGrid){at_once / MIX_THREADS, .threads = MIX_THREADS}, a);
    f->made = a->makes_all ? MIXES_ALL : MIXES_OF_ONE_PICTURE;
    ff_cuda_launch(dev, &apply_mixes, runs, a);
}
