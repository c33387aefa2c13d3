/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A line of numbers, as programs and spreadsheets write them.
 */

#ifndef AVFILTER_CUDA_REGIONS_FIELDS_H
#define AVFILTER_CUDA_REGIONS_FIELDS_H

#define CUDA_MAX_FIELDS 32

typedef struct CUDAField {
    const char *text; ///< not ended by a null
    int length;
    double value; ///< NaN if it is empty, or no number
} CUDAField;

/**
 * Semicolons separate the fields if the line has any; else blanks do if there are any without a
 * comma beside them; else commas do. Any other comma, or one in quotes, is a decimal comma.
 *
 * @return the number of fields, up to CUDA_MAX_FIELDS
 */
int ff_cuda_split_fields(const char *line, CUDAField fields[CUDA_MAX_FIELDS]);

#endif /* AVFILTER_CUDA_REGIONS_FIELDS_H */
