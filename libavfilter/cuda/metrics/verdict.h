/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A whole comparison's figures, and whether they pass.
 */

#ifndef AVFILTER_CUDA_METRICS_VERDICT_H
#define AVFILTER_CUDA_METRICS_VERDICT_H

#include <stdio.h>

#include "core/image.h"
#include "metrics/shift.h"

#define VERDICT_WORST   5
#define VERDICT_FIGURES 3

/// The error for inputs that were compared, and failed. Nothing else gives it: ffmpeg exits with 223.
#define VERDICT_FAILED AVERROR(EDOM)

enum VerdictLimit { LIMIT_MEAN, LIMIT_PERCENTILE, LIMIT_FRAME, NB_LIMITS };
enum VerdictTag { TAG_MATRIX, TAG_RANGE, TAG_PRIMARIES, TAG_TRC, NB_TAGS };

/// A metric's words and direction.
typedef struct VerdictTerms {
    const char *keys[VERDICT_FIGURES]; ///< of a frame's figures, or NULL. The first is the one that is judged
    const char *totals[3];             ///< of the clip's: the mean, the percentile, and the worst of the last key
    const char *limits[NB_LIMITS];
    double no_limit;
    int is_score; ///< more is better
} VerdictTerms;

typedef struct VerdictFrame {
    int64_t number;
    double time, figures[VERDICT_FIGURES];
} VerdictFrame;

/// How an input was read.
typedef struct VerdictInput {
    int width, height, format;
    const char *tag[NB_TAGS]; ///< NULL where it does not apply
    int assumed[NB_TAGS];
    int64_t unpaired;
} VerdictInput;

typedef struct Verdict {
    const VerdictTerms *terms;
    double limit[NB_LIMITS]; ///< options
    double max_unpaired;     ///< option

    VerdictInput input[2];
    int lengths_differ, rotations_differ;
    int64_t nb_frames;
    double sum, extreme[VERDICT_FIGURES]; ///< of the frames' first figures; and the worst of each
    double percentile;                    ///< set by the caller, at the end
    VerdictFrame worst[VERDICT_WORST];    ///< the worst first
    ShiftVotes shifts;
    int has_warned;
} Verdict;

int ff_cuda_verdict_has_limits(const Verdict *v);

/// Notes the tags of a pair of frames, and warns once if they look wrong. trc overrides theirs, unless it is
/// unspecified.
void ff_cuda_verdict_tags(void *log, Verdict *v, const CUDAImage image[2], const AVFrame *const frame[2], int trc);

void ff_cuda_verdict_add(Verdict *v, const double figures[VERDICT_FIGURES], double time);

/// Says what has failed, and returns whether nothing has.
int ff_cuda_verdict_passes(void *log, const Verdict *v);

void ff_cuda_verdict_write(const Verdict *v, FILE *file, int passes);

#endif /* AVFILTER_CUDA_METRICS_VERDICT_H */
