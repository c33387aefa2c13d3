/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What the columns of a file of boxes mean: by their places, or by the names in a header.
 */

#ifndef AVFILTER_CUDA_REGIONS_BOX_COLUMNS_H
#define AVFILTER_CUDA_REGIONS_BOX_COLUMNS_H

#include "regions/fields.h"

enum CUDABoxRole {
    BOX_FRAME,
    BOX_ID,
    BOX_LEFT,
    BOX_TOP,
    BOX_WIDTH,
    BOX_HEIGHT,
    BOX_CONFIDENCE,
    BOX_CLASS,
    BOX_RIGHT,
    BOX_BOTTOM,
    BOX_CENTRE_X,
    BOX_CENTRE_Y,
    BOX_NB_ROLES
};

typedef struct CUDABoxColumns {
    int of[BOX_NB_ROLES]; ///< the column with each role, from 1; or 0
    int are_named;        ///< they differ from the usual ones
} CUDABoxColumns;

CUDABoxColumns ff_cuda_usual_columns(int is_yolo);

/// Takes the columns from a header. Returns what is wrong with it, or NULL.
const char *ff_cuda_name_columns(CUDABoxColumns *columns, int is_yolo, const CUDAField *names, int count);

#endif /* AVFILTER_CUDA_REGIONS_BOX_COLUMNS_H */
