/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A libnvidia-encode.so.1 for tests. It checks what FFmpeg hands to NVENC, on the test
 * driver or on a GPU, and stores each picture as it is in a real H.264 or HEVC stream.
 */

#ifndef TESTS_NVENC_NVENC_H
#define TESTS_NVENC_NVENC_H

#include <stddef.h>
#include <stdint.h>

#include <ffnvcodec/nvEncodeAPI.h>

/// Ends the process, with a message, unless the condition holds.
#define DEMAND(condition, ...) ((condition) ? (void)0 : refuse(__VA_ARGS__))
__attribute__((noreturn, format(printf, 1, 2))) void refuse(const char *format, ...);

/// Whether NVENC_FAULT names this: "absent" as on an H100, "full" of sessions, or "wrong" in one sample of a frame.
int has_fault(const char *name);

/// What a stream's headers say.
typedef struct Sequence {
    int is_hevc;
    int width, height;
    int subsampled; ///< 1 for 4:2:0, 0 for 4:4:4
    int depth;
    int aspect[2]; ///< of a pixel
    int rate[2];   ///< frames, and the seconds that they take
    NV_ENC_CONFIG_H264_VUI_PARAMETERS vui;
} Sequence;

/// A frame in memory, as NVENC is told of it.
typedef struct Surface {
    NV_ENC_BUFFER_FORMAT format;
    size_t width, height, pitch;
    uint8_t *data;
} Surface;

/// Checks that a surface suits the stream, and returns its size in bytes.
size_t surface_size(const Surface *surface, const Sequence *sequence);

/// Sample x, y of plane Y, Cb or Cr of the picture that is coded. The edges repeat.
int surface_sample(const Surface *surface, const Sequence *sequence, int plane, int x, int y);

typedef struct Bitstream {
    uint8_t *data;
    size_t size, capacity;
    uint64_t pending;
    int nb_pending; ///< bits
    int zeros;      ///< bytes at the end
} Bitstream;

void write_headers(Bitstream *out, const Sequence *sequence);

/// @param number of the picture since the last IDR picture, which is 0
void write_picture(Bitstream *out, const Sequence *sequence, const Surface *surface, int number);

#endif /* TESTS_NVENC_NVENC_H */
