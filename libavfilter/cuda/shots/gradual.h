/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The kinds of gradual transition, and the evidence for each in a strip.
 */

#ifndef AVFILTER_CUDA_SHOTS_GRADUAL_H
#define AVFILTER_CUDA_SHOTS_GRADUAL_H

#include "libavutil/avutil.h"

#include "shots/strip.h"

#define LONGEST_TRANSITION (33 * AV_TIME_BASE / 10) ///< 3 s, and some slack
#define WIPE_MARGIN        5                        ///< pictures that a wipe needs before and after it
#define BLANK_LEVEL        8                        ///< a picture this near to black or white shows nothing

/// Where two overlap, the later kind here is believed: its evidence is the harder to come by.
enum TransitionKind { KIND_NONE, KIND_DISSOLVE, KIND_WIPE, KIND_FADE };

typedef struct Gradual {
    enum TransitionKind kind;
    int64_t first, last; ///< pictures: the last of the old shot alone, and the first of the new
    double score;        ///< compares those of one kind
} Gradual;

/// These judge the pictures between two that are of different scenes.
Gradual ff_cuda_judge_dissolve(const Strip *s, int64_t first, int64_t last);
Gradual ff_cuda_judge_wipe(const Strip *s, int64_t first, int64_t last);

/// In motion, a part of a dissolve scores higher than all of it. This follows it outwards, back to a given picture at
/// most.
Gradual ff_cuda_widen_dissolve(const Strip *s, Gradual part, int64_t earliest);

/// The latest fade through black or white, as far as it has come.
Gradual ff_cuda_find_fade(const Strip *s, int through_white);

#endif /* AVFILTER_CUDA_SHOTS_GRADUAL_H */
