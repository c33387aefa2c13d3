/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The background model in plain C: whole pictures, one step after the other, with a byte for each cell of a mask.
 */

#ifndef TESTS_CHECK_MOTION_REFERENCE_H
#define TESTS_CHECK_MOTION_REFERENCE_H

#include <stdint.h>

typedef struct Reference Reference;

/// Pictures are planar 8-bit BT.601 4:4:4 without padding, of at most 480x320. The memory is scratch().
Reference *reference_start(int width, int height, const uint8_t *picture);

/// Returns the mask, of zeros and ones.
const uint8_t *reference_step(Reference *m, const uint8_t *picture, float elapsed);

#endif /* TESTS_CHECK_MOTION_REFERENCE_H */
