/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Boxes by frame number, and the bridges across the gaps in their tracks.
 */

#ifndef AVFILTER_CUDA_REGIONS_TRACKS_H
#define AVFILTER_CUDA_REGIONS_TRACKS_H

#include <stddef.h>
#include <stdint.h>

#define CUDA_MAX_FRAME_BOXES 4096
#define CUDA_MAX_BOXES       10000000

typedef struct CUDASighting {
    int frame;
    int id;           ///< negative if it is not tracked
    float box[4];     ///< left, top, right and bottom
    float confidence; ///< NaN if it is not known
    int is_inferred;  ///< from the frames around
} CUDASighting;

typedef struct CUDABridge {
    CUDASighting from, to;
} CUDABridge;

typedef struct CUDATracks {
    CUDASighting *at; ///< by frame, once they are sorted
    int count;
    unsigned allocated;

    CUDABridge *bridges; ///< those that are over, then those in use, then by their first frame
    int nb_bridges, nb_over, nb_begun;
    int64_t last_frame;
} CUDATracks;

int ff_cuda_tracks_add(CUDATracks *t, CUDASighting sighting);

/// Sorts the boxes and finds the gaps. Refuses a frame with too many.
int ff_cuda_tracks_sort(void *log, CUDATracks *t);

/// The index of the first box in this frame or later.
int ff_cuda_tracks_find(const CUDATracks *t, int64_t frame);

/// Calls visit() with where each track that has a gap in this frame should be.
int ff_cuda_tracks_bridge(CUDATracks *t, int64_t frame, int (*visit)(void *opaque, const CUDASighting *box),
                          void *opaque);

/// Removes the boxes of earlier frames from a list that is in order.
void ff_cuda_tracks_forget(CUDATracks *t, int64_t before);

void ff_cuda_tracks_free(CUDATracks *t);

#endif /* AVFILTER_CUDA_REGIONS_TRACKS_H */
