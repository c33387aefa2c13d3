/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Keeps the figures of frames until it is known which of them start a shot.
 */

#ifndef AVFILTER_CUDA_MOTION_SHOTS_H
#define AVFILTER_CUDA_MOTION_SHOTS_H

#include "motion/figures.h"
#include "motion/framediff.h"
#include "motion/lattice_args.h"
#include "resample/converter.h"
#include "shots/cuts.h"
#include "shots/transitions.h"

/// What the finders see of a frame.
typedef struct ShotPictures {
    Thumbnail thumbnail;
    float lattice[2][CUT_LATTICE * CUT_LATTICE]; ///< the frame's, and the previous one's
} ShotPictures;

typedef struct MotionShots {
    CUDACuts cuts;
    CUDATransitions *transitions; ///< optional
    int capacity;                 ///< the most frames that may wait for those

    struct UndecidedFrame *frames; ///< the oldest first
    unsigned allocated;
    int count;
    int nb_in_doubt;  ///< the newest, of which the first may be a hard cut
    int is_cut_short; ///< a frame has had to leave early, for lack of room

    CUDAConverter converter;
    CUDABuffer drawn;
    ShotPictures pictures[FRAMEDIFF_BATCH];
    int nb_seen, nb_added;                   ///< frames of the batch
    unsigned have_thumbnails, have_lattices; ///< a bit for each
    LatticeArgs lattices;                    ///< of the newest, which are read only if they are needed
} MotionShots;

void ff_cuda_shots_uninit(MotionShots *s);

/// The next frame has no past. No frame may be waiting.
void ff_cuda_shots_restart(MotionShots *s);

/**
 * Queues what is needed of a frame's picture, before its figures are known.
 *
 * @param previous NULL to find no cuts
 * @param waits    whether the two pictures may be gone by the time that it is added
 */
int ff_cuda_shots_see(CUDADevice *dev, MotionShots *s, int64_t time, const AVFrame *frame, const CUDAImage *image,
                      const CUDAImage *previous, int waits);

/// Takes the figures of the oldest frame that is only seen. After one, all the others must be added too.
int ff_cuda_shots_add(CUDADevice *dev, MotionShots *s, const MotionFigures *figures);

/// No more frames follow before a restart, so none has to wait.
void ff_cuda_shots_end(MotionShots *s);

/// Gives up the oldest frame, and returns 1; or 0 if it must wait.
int ff_cuda_shots_next(MotionShots *s, MotionFigures *figures, Transition *transition);

#endif /* AVFILTER_CUDA_MOTION_SHOTS_H */
