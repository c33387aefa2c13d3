/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The benchmark's rows for facedetect_cuda: the larger published network's layers, with weights that find nothing.
 */

#include "bench.h"
#include "check/yunet_model.h"

// clang-format off
BENCH_CASES(
    { "facedetect_cuda=n.onnx",          NV12, P360 | USUAL, 1.5 },
    { "facedetect_cuda=n.onnx:size=640", NV12, P1080, 1.5 },
)
// clang-format on

void make_bench_model(void)
{
    YuNetForm form = yunet_n_form;

    form.seed = 0;
    write_yunet("n.onnx", &form);
}
