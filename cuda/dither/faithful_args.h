/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the kernels that dither in linear light.
 *
 *     pixel --reach--> aim, a light that the palette can mix --+--> diffusion
 *                                                              +--> a lattice of mixes, and a threshold map
 *
 * Floats use only operations that IEEE 754 fixes, in a fixed order, so results never vary.
 */

#ifndef AVFILTER_CUDA_DITHER_FAITHFUL_ARGS_H
#define AVFILTER_CUDA_DITHER_FAITHFUL_ARGS_H

#include "dither/dither_args.h"

/// Linear R, G and B, and their luminance.
typedef struct __attribute__((aligned(16))) Light {
    float r, g, b, y;
} Light;

#define LUMINANCE(r, g, b) (0.2126F * (r) + 0.7152F * (g) + 0.0722F * (b))

#define INK_SLOTS     8192
#define INK_SLOT(rgb) ((rgb)*0x9e3779b1U >> 19)

/// A palette's distinct colours, the darkest first.
typedef struct Inks {
    Light light[256];
    Light root[256];    ///< square roots, in which equal steps look about equal
    uint32_t code[256]; ///< rgb << 8 | its index in the palette
    int count;

    Light grey[3]; ///< where black goes, a point on the way, and where white goes
    float of_byte[256];
    uint16_t slot[INK_SLOTS]; ///< a hash table of inks + 1, probed upwards
} Inks;

/// Aims are kept for every 16th level of each channel, and mixes for every 4th.
#define REACH_SIDE  17
#define MIX_SIDE    64
#define MIX_COUNT   (MIX_SIDE * MIX_SIDE * MIX_SIDE)
#define MIX_THREADS 128

enum MixState { MIX_UNKNOWN, MIX_WANTED, MIX_MADE };

typedef struct FaithfulArgs {
    PaletteLookup lookup; ///< for transparency
    const Inks *inks;
    Light *reach;
    CUDAPlane argb, out; ///< out has indices, or an Aim for each pixel

    uint8_t *state, *mixes; ///< by lattice point; a mix is PLAN_SIZE palette indices
    int size;               ///< of them in use
    int first, makes_all;   ///< lattice point of this launch; whether unwanted mixes are made too
    const int16_t *map;     ///< entry of the mix << 8 | what is added before a channel is cut to the lattice
} FaithfulArgs;

typedef struct MixFrameArgs {
    FaithfulArgs faithful;
    FramePair frames;
} MixFrameArgs;

#define AIM_UNIT 65535
#define AIM_FREE 0xffff

typedef struct __attribute__((aligned(8))) Aim {
    uint16_t light[3];
    uint16_t index; ///< that the pixel must have, or AIM_FREE
} Aim;

#endif /* AVFILTER_CUDA_DITHER_FAITHFUL_ARGS_H */
