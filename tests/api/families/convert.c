/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * convert_cuda, for the tests that apply to all filters.
 */

#include "libavutil/display.h"

#include "api/subjects.h"

// clang-format off
SUBJECTS(
    {"convert_cuda=trc=linear:primaries=bt2020", 1, .keeps_first_size = 1},
)
// clang-format on

KERNEL_TOUR()
{
    AVFrame *hdr = noise_picture(AV_PIX_FMT_P010, 263, 21);

    FOR_LOADERS(format) {
        launch("convert_cuda=131:9", 1, *format, 263, 21);
        launch("convert_cuda=301:33:yuva420p", 1, *format, 263, 21);
        launch("convert_cuda=format=yuv420p", 1, *format, 263, 21);
    }
    run("convert_cuda=131:9:bgra", hdr);
    run_clips("convert_cuda=deinterlace=1", CLIP(hdr, hdr), NULL);
    hdr->color_trc = AVCOL_TRC_SMPTE2084;
    run("convert_cuda=format=nv12", hdr);
    av_display_rotation_set((int32_t *)av_frame_new_side_data(hdr, AV_FRAME_DATA_DISPLAYMATRIX, 36)->data, 90);
    run("convert_cuda=format=nv12", hdr);
}
