/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Plays a GIF as a browser does, from what giflib decodes.
 */

#ifndef TESTS_CHECK_GIF_PLAYER_H
#define TESTS_CHECK_GIF_PLAYER_H

#include "picture.h"

/**
 * The canvas after each image, as RGB32 frames with pts and duration in 1/100 s; ending with NULL.
 * What is transparent is 0.
 */
AVFrame **play_gif(const uint8_t *data, size_t size);

/// Writes the canvases of a file to the standard output.
void play_gif_file(const char *path);

#endif /* TESTS_CHECK_GIF_PLAYER_H */
