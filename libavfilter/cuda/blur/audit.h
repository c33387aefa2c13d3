/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The record of a redaction: what was done to each track.
 */

#ifndef AVFILTER_CUDA_BLUR_AUDIT_H
#define AVFILTER_CUDA_BLUR_AUDIT_H

#include "libavutil/bprint.h"

#include "regions/tracks.h"

typedef struct CUDAAudit {
    int64_t nb_frames, nb_changed, nb_untracked;
    double time;               ///< of the latest frame, in seconds
    struct AVTreeNode *tracks; ///< by id
} CUDAAudit;

/// Notes a box of the latest frame.
int ff_cuda_audit_box(CUDAAudit *a, const CUDASighting *box, int is_spared);

int ff_cuda_audit_has(const CUDAAudit *a, int id);

/// As JSON. @param options a context with AVOptions
int ff_cuda_audit_print(const CUDAAudit *a, AVBPrint *out, void *options, int is_finished, int hides);

void ff_cuda_audit_free(CUDAAudit *a);

#endif /* AVFILTER_CUDA_BLUR_AUDIT_H */
