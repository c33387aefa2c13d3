/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Reads a detector's or tracker's boxes, in MOT's form or YOLO's.
 */

#ifndef AVFILTER_CUDA_REGIONS_BOX_FILE_H
#define AVFILTER_CUDA_REGIONS_BOX_FILE_H

#include <stdio.h>

#include "regions/box_columns.h"
#include "regions/box_notes.h"

typedef struct CUDABoxChoice {
    double min_confidence;
    char *classes; ///< numbers or labels, joined by '|'; NULL for all
} CUDABoxChoice;

/// What is not known, a NaN or a NULL, does not rule a box out.
int ff_cuda_box_is_chosen(const CUDABoxChoice *choice, double confidence, const char *class);

typedef struct CUDABoxReader {
    void *log;
    const CUDABoxChoice *choice;
    int least_frame, frame_step;
    int first_pixel; ///< MOT's number for it; or -1 for 1, and for boxes that cover both where it may be 0
    CUDATracks *tracks;

    int is_yolo; ///< then boxes are in fractions of the picture, and else in pixels from 0
    CUDABoxColumns columns;
    CUDABoxNotes notes;
    int nb_read, nb_of_class; ///< all boxes, and those of the chosen classes
    int has_classes;          ///< found only if some are to be chosen
    int has_scores;           ///< else column 7 is the flag of ground truth, and no confidence
    int has_other_form;       ///< a line lacks the nine columns of ground truth
    int has_grown;            ///< to cover both origins
    double most_confidence, last_class;
} CUDABoxReader;

/// Reads a MOT file, or all YOLO files whose names match a pattern with %d, and chooses and sorts the boxes.
int ff_cuda_read_boxes(CUDABoxReader *r, const char *path);

/// Reads one open file, and chooses by class alone. frame is for YOLO.
int ff_cuda_read_box_file(CUDABoxReader *r, FILE *file, const char *name, int frame);

#endif /* AVFILTER_CUDA_REGIONS_BOX_FILE_H */
