/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * GIF's LZW on the host, for pixels that may each have either of two indices.
 */

#ifndef AVFILTER_CUDA_GIF_LZW_H
#define AVFILTER_CUDA_GIF_LZW_H

#include <stddef.h>
#include <stdint.h>

#define GIF_LZW_CODES 4096

typedef struct GIFDictionary {
    uint16_t child[GIF_LZW_CODES][256]; ///< all 0 between calls
    uint16_t parent[GIF_LZW_CODES];
    uint8_t first[GIF_LZW_CODES], last[GIF_LZW_CODES];
} GIFDictionary;

/// The words that so many pixels may take.
static inline size_t ff_cuda_gif_lzw_words(size_t count)
{
    return count * 13 / 32 + 2;
}

/**
 * Writes the codes of one strip, each for the longest phrase that any choice of indices gives. Returns their bits.
 *
 * @param map the index that is written for each of those in the choices
 */
uint32_t ff_cuda_gif_lzw(GIFDictionary *d, uint32_t *words, const uint8_t *const choices[2], size_t count,
                         const uint8_t map[256], int depth);

#endif /* AVFILTER_CUDA_GIF_LZW_H */
