/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The MOT files that facedetect_cuda writes. Two comment lines say which video they are for:
 *
 *     # facedetect_cuda size=1920x1080
 *     1,1,815,301,96,122,0.912,0,1
 *     # facedetect_cuda frames=300
 *
 * The second is written last, so a file without it is unfinished. The visibility is 0 for a box that was inferred.
 */

#ifndef AVFILTER_CUDA_REGIONS_BOX_NOTES_H
#define AVFILTER_CUDA_REGIONS_BOX_NOTES_H

#include <stdio.h>

#include "regions/tracks.h"

#define CUDA_NOTE "# facedetect_cuda"

typedef struct CUDABoxNotes {
    int size[2]; ///< of the upright picture; 0 if it is not stated
    int has_count;
    int64_t nb_frames;
} CUDABoxNotes;

void ff_cuda_write_size_note(FILE *file, const int size[2]);
void ff_cuda_write_count_note(FILE *file, int64_t nb_frames);

/// @param box in fractions of a picture of this size
void ff_cuda_write_box(FILE *file, int64_t frame, const CUDASighting *box, const int size[2]);

/// Takes what a comment line states, if anything. Returns what is wrong with it, or NULL.
const char *ff_cuda_read_note(CUDABoxNotes *notes, const char *comment);

static inline int ff_cuda_has_notes(const CUDABoxNotes *notes)
{
    return notes->size[0] || notes->has_count;
}

#endif /* AVFILTER_CUDA_REGIONS_BOX_NOTES_H */
