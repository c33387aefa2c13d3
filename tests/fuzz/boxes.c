/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * libFuzzer target for the box files that users supply.
 *
 * sources: regions/box_columns.c regions/box_file.c regions/box_notes.c
 * sources: regions/fields.c regions/stamp.c regions/tracks.c core/orientation.c
 * seed: frame,id,x,y,w,h\r\n1,7,2.5,3,4e1,5,0.9,0\n4;7;2,5;3;4;5\n"2","-1","1,5",1,1,1
 * seed: # facedetect_cuda size=64x48\n1,1,3,4,5,6,0.900,0,0\n# facedetect_cuda frames=3
 * seed: score,frame,cx,y2,y1,w\n0.5,3,4,9,2,1
 * seed: 0 0.5 0.5 0.1 0.2 0.9 3\n1\t0,5\t0,5\t1\t1
 */

#include <math.h>
#include <stdlib.h>

#include "libavutil/log.h"

#include "regions/box_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static int check_box(void *opaque, const CUDASighting *sighting)
{
    const float *box = sighting->box;

    if (!(box[0] <= box[2] + 256 && box[1] <= box[3] + 256 && isfinite(box[0] + box[1] + box[2] + box[3])))
        abort();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    av_log_set_level(AV_LOG_QUIET);
    for (int is_yolo = 0; size && is_yolo < 2; is_yolo++) {
        FILE *file        = fmemopen((void *)data, size, "rb");
        CUDATracks tracks = {0};

        if (ff_cuda_read_box_file(&(CUDABoxReader){NULL, &(CUDABoxChoice){0.5, "0|1"}, 1, 3, -1, &tracks, is_yolo},
                                  file, "", 1) >= 0 &&
            ff_cuda_tracks_sort(NULL, &tracks) >= 0)
            for (int i = 0; i < tracks.count; i++)
                ff_cuda_tracks_bridge(&tracks, tracks.at[i].frame + 1 + check_box(NULL, &tracks.at[i]), check_box,
                                      NULL);
        ff_cuda_tracks_free(&tracks);
        fclose(file);
    }
    return 0;
}
