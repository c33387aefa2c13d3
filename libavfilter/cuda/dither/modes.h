/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The dithering modes, as one table that options, dispatch and tests read; and their settings.
 */

#ifndef AVFILTER_CUDA_DITHER_MODES_H
#define AVFILTER_CUDA_DITHER_MODES_H

#include "core/device.h"

enum DitherKind {
    DITHER_ORDERED,   ///< adds a map's offset, and takes the nearest colour
    DITHER_DIFFUSION, ///< passes each pixel's error to its neighbours
    DITHER_PLANNED,   ///< mixes a list of entries for each colour, from which a map picks one
};

enum DitherNeeds {
    NEEDS_LUMA_METRIC = 1, ///< colours are matched by Yliluoma's metric, and not in OkLab
    NEEDS_NEAREST     = 2, ///< the nearest entry to any colour
    NEEDS_PAIRS       = 4, ///< the palette's pairs, the closest first
    NEEDS_NO_PALETTE  = 8, ///< it also works with depth
};

// clang-format off
/**
 * X(ID, name, kind, kernel, kernel with faithful=1, needs, help).
 * A mode's number is its row, and users
 * may give that, so new rows go last. The first nine have paletteuse's numbers.
 */
#define DITHER_MODES(X) \
    X(NONE,            none,            ORDERED,   dither_ordered,          mix_nearest,           NEEDS_NEAREST | NEEDS_NO_PALETTE, "the nearest colour") \
    X(BAYER,           bayer,           ORDERED,   dither_ordered,          mix_refined,           NEEDS_NEAREST | NEEDS_NO_PALETTE, "ordered, 8x8") \
    X(HECKBERT,        heckbert,        DIFFUSION, diffuse_heckbert,        light_heckbert,        NEEDS_NEAREST, "error diffusion to 3 neighbours") \
    X(FLOYD_STEINBERG, floyd_steinberg, DIFFUSION, diffuse_floyd_steinberg, light_floyd_steinberg, NEEDS_NEAREST, "error diffusion to 4 neighbours") \
    X(SIERRA2,         sierra2,         DIFFUSION, diffuse_sierra2,         light_sierra2,         NEEDS_NEAREST, "error diffusion to 7 neighbours") \
    X(SIERRA2_4A,      sierra2_4a,      DIFFUSION, diffuse_sierra2_4a,      light_sierra2_4a,      NEEDS_NEAREST, "error diffusion to 3 neighbours") \
    X(SIERRA3,         sierra3,         DIFFUSION, diffuse_sierra3,         light_sierra3,         NEEDS_NEAREST, "error diffusion to 10 neighbours") \
    X(BURKES,          burkes,          DIFFUSION, diffuse_burkes,          light_burkes,          NEEDS_NEAREST, "error diffusion to 7 neighbours") \
    X(ATKINSON,        atkinson,        DIFFUSION, diffuse_atkinson,        light_atkinson,        NEEDS_NEAREST, "diffusion of 3/4 of the error") \
    X(BLUE_NOISE,      blue_noise,      ORDERED,   dither_ordered,          mix_refined,           NEEDS_LUMA_METRIC | NEEDS_NEAREST | NEEDS_NO_PALETTE, "ordered, 64x64 void-and-cluster") \
    X(YLILUOMA1,       yliluoma1,       PLANNED,   plans_yliluoma1,         mix_pair,              NEEDS_LUMA_METRIC | NEEDS_PAIRS,   "positional, the best mix of two colours") \
    X(YLILUOMA2,       yliluoma2,       PLANNED,   plans_yliluoma2,         mix_grown,             NEEDS_LUMA_METRIC,                 "positional, a mix grown colour by colour") \
    X(YLILUOMA3,       yliluoma3,       PLANNED,   plans_yliluoma3,         mix_refined,           NEEDS_LUMA_METRIC,                 "positional, a mix refined by splitting") \
    X(KNOLL,           knoll,           PLANNED,   plans_knoll,             mix_refined,           NEEDS_LUMA_METRIC | NEEDS_NEAREST, "positional, Knoll's pattern dithering")

#define DITHER_MODE_ID(ID, ...) DITHER_##ID,
enum DitherModeID { DITHER_MODES(DITHER_MODE_ID) DITHER_NB_MODES };
// clang-format on

typedef struct DitherMode {
    const char *name;
    CUDAKernel kernel, faithful;
    enum DitherKind kind;
    int needs;
} DitherMode;

extern const DitherMode ff_cuda_dither_modes[DITHER_NB_MODES];

typedef struct DitherSettings {
    int mode;   ///< a DitherModeID
    int matrix; ///< a ThresholdMap
    float strength;
    int bayer_scale;
    int rectangle; ///< diffuse only where the frame changed
    int alpha_threshold;
    int three_colours;
    int faithful;
    int keeps_tones; ///< the palette was made for the picture, which faithful then does not stretch to fit it
} DitherSettings;

static inline const DitherMode *ff_cuda_dither_mode(const DitherSettings *settings)
{
    return &ff_cuda_dither_modes[settings->mode];
}

static inline int ff_cuda_same_settings(const DitherSettings *a, const DitherSettings *b)
{
    return a->mode == b->mode && a->matrix == b->matrix && a->strength == b->strength &&
           a->bayer_scale == b->bayer_scale && a->rectangle == b->rectangle &&
           a->alpha_threshold == b->alpha_threshold && a->three_colours == b->three_colours &&
           a->faithful == b->faithful && a->keeps_tones == b->keeps_tones;
}

/// Fills the mode's threshold map, and returns its number of levels.
int ff_cuda_dither_map(int16_t *map, const DitherSettings *s);

/// The strength in DITHER_UNITs.
int ff_cuda_dither_strength(const DitherSettings *s);

/// The entry of a sorted list that a threshold takes. Less strength draws it towards the middle.
int ff_cuda_dither_entry(const DitherSettings *s, int threshold, int size);

#endif /* AVFILTER_CUDA_DITHER_MODES_H */
