/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The MOT files that facedetect_cuda writes.
 */

#include <inttypes.h>
#include <string.h>

#include "libavutil/avstring.h"

#include "regions/box_notes.h"
#include "regions/stamp.h"

void ff_cuda_write_size_note(FILE *file, const int size[2])
{
    fprintf(file, CUDA_NOTE " size=%dx%d\n", size[0], size[1]);
}

void ff_cuda_write_count_note(FILE *file, int64_t nb_frames)
{
    fprintf(file, CUDA_NOTE " frames=%" PRId64 "\n", nb_frames);
}

void ff_cuda_write_box(FILE *file, int64_t frame, const CUDASighting *box, const int size[2])
{
    int place[4];

    ff_cuda_place_box(&(CUDABoxMap){{size[0], size[1]}}, box->box, place);
    fprintf(file, "%" PRId64 ",%d,%d,%d,%d,%d,%d.%03d,0,%d\n", frame, box->id, place[0] + 1, place[1] + 1, place[2],
            place[3], (int)box->confidence, (int)(box->confidence * 1000) % 1000, !box->is_inferred);
}

const char *ff_cuda_read_note(CUDABoxNotes *notes, const char *comment)
{
    const char *note = strstr(comment, CUDA_NOTE);
    const char *size = note ? strstr(note, "size=") : NULL, *count = note ? strstr(note, "frames=") : NULL;

    if ((size && notes->size[0]) || (count && notes->has_count))
        return "the size or the number of frames is stated twice, as where files were joined";
    if (size && (av_sscanf(size, "size=%5dx%5d", &notes->size[0], &notes->size[1]) < 2 || notes->size[0] < 1 ||
                 notes->size[1] < 1))
        return "the size is not WxH";
    if (count && (av_sscanf(count, "frames=%18" SCNd64, &notes->nb_frames) < 1 || notes->nb_frames < 0))
        return "the number of frames is no number";
    notes->has_count |= !!count;
    return NULL;
}
