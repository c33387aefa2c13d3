/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Finds cuts: frames that differ far more from the one before than their neighbours do.
 * Only a frame that stands out from the past has to wait for the frames after it.
 */

#ifndef AVFILTER_CUDA_SHOTS_CUTS_H
#define AVFILTER_CUDA_SHOTS_CUTS_H

#define CUT_NEIGHBOURS  4  ///< on each side; so a flash may last as many frames
#define CUT_REACH       12 ///< how far the next change is looked for, past frames that only repeat
#define CUT_LATTICE     24
#define CUT_USUAL_RATIO 1.7

typedef struct CUDACuts {
    double ratio; ///< option; 0 finds none

    double past[CUT_REACH + 1];              ///< differences, the latest first
    double suspect;                          ///< its difference; 0 if there is none
    int waited;                              ///< frames since
    int may_be_step;                         ///< it may be a step of a motion whose frames are held
    float before[CUT_LATTICE * CUT_LATTICE]; ///< luma of the frame before it
} CUDACuts;

enum CutVerdict {
    CUT_NONE,    ///< there is no suspect, or it is cleared
    CUT_SUSPECT, ///< this frame is the suspect now, and any earlier one is cleared
    CUT_OPEN,    ///< the suspect must wait
    CUT_FOUND,   ///< the suspect is a cut
};

/// Gives the luma of the current or the previous frame on a lattice, for the few frames that need it.
typedef struct CutPictures {
    void (*read)(void *opaque, float *points, int of_previous);
    void *opaque;
} CutPictures;

/// @param difference the mean between the two pictures, as a fraction of full scale
enum CutVerdict ff_cuda_cuts_step(CUDACuts *c, double difference, const CutPictures *pictures);

/// No more frames follow. Returns whether the suspect is a cut.
int ff_cuda_cuts_end(CUDACuts *c);

#endif /* AVFILTER_CUDA_SHOTS_CUTS_H */
