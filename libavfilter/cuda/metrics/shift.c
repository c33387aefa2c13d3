/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Tells whether two inputs are a frame or two apart.
 */

#include <inttypes.h>

#include "libavutil/common.h"
#include "libavutil/log.h"

#include "metrics/shift.h"

CUDA_KERNEL(compare_shifts);

#define FAR_BETTER 0.7 ///< of the error. In a still picture, no pairing is that much better than another
#define MOST       0.5 ///< of the clip's error

void ff_cuda_shifts_compare(CUDADevice *dev, CUDAShifts *s, const LabSource sources[2])
{
    const CUDAPlane *p = &sources[0].image.plane[0];
    ShiftState *state  = ff_cuda_reserve(dev, &s->state, sizeof(*state));

    if (p->width != s->size[0] || p->height != s->size[1])
        *s = (CUDAShifts){s->state, 0, {p->width, p->height}};
    ff_cuda_clear(dev, state, s->nb_pairs ? sizeof(state->errors) : sizeof(*state));
    ff_cuda_launch(dev, &compare_shifts, (CUDAGrid){SHIFT_GRID * SHIFT_GRID / CUDA_THREADS},
                   &(ShiftArgs){{sources[0], sources[1]}, state});
    s->nb_pairs = FFMIN(s->nb_pairs, SHIFT_MOST) + 1;
}

int ff_cuda_shifts_vote(CUDADevice *dev, const CUDAShifts *s, ShiftVotes *votes, int64_t frame)
{
    uint64_t errors[2 * SHIFT_MOST + 1];
    int best = SHIFT_MOST;

    if (s->nb_pairs <= SHIFT_MOST || ff_cuda_download(dev, errors, s->state.data, sizeof(errors)) < 0)
        return dev->error;
    for (int i = 0; i < FF_ARRAY_ELEMS(errors); i++)
        best = errors[i] < errors[best] ? i : best;
    votes->error += errors[SHIFT_MOST];
    if (errors[best] < FAR_BETTER * errors[SHIFT_MOST]) {
        votes->explained[best] += errors[SHIFT_MOST];
        votes->first[best] = votes->first[best] ? votes->first[best] : frame;
    }
    return 0;
}

void ff_cuda_shifts_explain(void *log, const ShiftVotes *votes)
{
    for (int late = -SHIFT_MOST; late <= SHIFT_MOST; late++)
        if (votes->explained[SHIFT_MOST + late] > MOST * votes->error)
            av_log(log, AV_LOG_ERROR,
                   "A shift would explain this: from about frame %" PRId64 ", the main input is %d frame%s %s the "
                   "reference. If that is so from the start, put trim=start_frame=%d,setpts=PTS-STARTPTS on the %s.\n",
                   votes->first[SHIFT_MOST + late], abs(late), abs(late) > 1 ? "s" : "",
                   late > 0 ? "behind" : "ahead of", abs(late), late > 0 ? "main input" : "reference");
}
