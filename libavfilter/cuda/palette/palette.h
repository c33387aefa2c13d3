/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Palettes on the host, and the text that they are read from.
 */

#ifndef AVFILTER_CUDA_PALETTE_PALETTE_H
#define AVFILTER_CUDA_PALETTE_PALETTE_H

#include <stddef.h>
#include <stdint.h>

#include "libavutil/pixfmt.h"

#define PALETTE_MAX_FILE_SIZE (1 << 20)

typedef struct CUDAPalette {
    uint32_t colour[AVPALETTE_COUNT]; ///< ARGB, in the order of their indices
    int count;
} CUDAPalette;

/// A built-in name, or colours in FFmpeg's syntax joined by '|'.
int ff_cuda_palette_parse(void *log, CUDAPalette *palette, const char *text);

/// The contents of a palette file of any kind. The name is for messages.
int ff_cuda_palette_parse_file(void *log, CUDAPalette *palette, const char *name, const uint8_t *data, size_t size);

int ff_cuda_palette_read_file(void *log, CUDAPalette *palette, const char *path);

/// Writes all 256 entries, repeating the last colour.
static inline void ff_cuda_palette_pad(uint32_t *entries, const CUDAPalette *palette)
{
    for (int i = 0; i < AVPALETTE_COUNT; i++)
        entries[i] = palette->colour[i < palette->count ? i : palette->count - 1];
}

#endif /* AVFILTER_CUDA_PALETTE_PALETTE_H */
