/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * facedetect_cuda, for the tests that apply to all filters.
 */

#include "api/subjects.h"
#include "check/yunet_model.h"

// clang-format off
SUBJECTS(
    {"facedetect_cuda=model=" SPOTTER ":lookahead=0:min_confidence=1", 1, .has_memory = 1, .waits = 1, .keeps_pool = 1},
)
// clang-format on

__attribute__((constructor)) static void provide(void) { provide_spotter(); }
