/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * H.264 and HEVC streams in which every block is PCM: the samples themselves.
 */

#include <stdlib.h>

#include "nvenc.h"

#define MACROBLOCK 16
#define TREE_BLOCK 32

static void put_byte(Bitstream *b, int byte)
{
    if (b->size == b->capacity) {
        b->capacity = 2 * b->capacity + 4096;
        b->data     = realloc(b->data, b->capacity); // NOLINT(bugprone-suspicious-realloc-usage): failure is fatal
        DEMAND(b->data, "out of memory");
    }
    b->data[b->size++] = byte;
    b->zeros           = byte ? 0 : b->zeros + 1;
}

static void put(Bitstream *b, int bits, uint32_t value)
{
    b->pending = b->pending << bits | value;
    for (b->nb_pending += bits; b->nb_pending >= 8; b->nb_pending -= 8) {
        const int byte = (int)(b->pending >> (b->nb_pending - 8) & 255);

        if (b->zeros >= 2 && byte <= 3) // it would look like a start code
            put_byte(b, 3);
        put_byte(b, byte);
    }
}

/// Bits as they are written in the standards; spaces only separate fields.
static void put_bits(Bitstream *b, const char *bits)
{
    for (; *bits; bits++)
        if (*bits != ' ')
            put(b, 1, *bits - '0');
}

static void put_golomb(Bitstream *b, uint32_t value)
{
    const int bits = 32 - __builtin_clz(value + 1);

    put(b, bits - 1, 0);
    put(b, bits, value + 1);
}

static void align(Bitstream *b) { put(b, -b->nb_pending & 7, 0); }

static void start_unit(Bitstream *b, const Sequence *s, int type)
{
    for (int i = 0; i < 4; i++)
        put_byte(b, i == 3);
    if (s->is_hevc)
        put(b, 16, type << 9 | 1);
    else
        put(b, 8, 3 << 5 | type);
}

static void end_unit(Bitstream *b)
{
    put(b, 1, 1);
    align(b);
}

static int blocks(int pixels, int side) { return (pixels + side - 1) / side; }

/// The right and bottom edges of the last blocks are cut off.
static void put_window(Bitstream *b, const Sequence *s, int side)
{
    put_bits(b, "1 1");
    put_golomb(b, (blocks(s->width, side) * side - s->width) >> s->subsampled);
    put_bits(b, "1");
    put_golomb(b, (blocks(s->height, side) * side - s->height) >> s->subsampled);
}

static void put_vui(Bitstream *b, const Sequence *s)
{
    const NV_ENC_CONFIG_H264_VUI_PARAMETERS *vui = &s->vui;

    put_bits(b, "1 1 11111111");
    put(b, 32, (uint32_t)s->aspect[0] << 16 | s->aspect[1]);
    put(b, 2, vui->videoSignalTypePresentFlag);
    if (vui->videoSignalTypePresentFlag) {
        put(b, 5, 5 << 2 | vui->videoFullRangeFlag << 1 | vui->colourDescriptionPresentFlag);
        if (vui->colourDescriptionPresentFlag)
            put(b, 24, vui->colourPrimaries << 16 | vui->transferCharacteristics << 8 | vui->colourMatrix);
    }
    put(b, 1, vui->chromaSampleLocationFlag);
    if (vui->chromaSampleLocationFlag) {
        put_golomb(b, vui->chromaSampleLocationTop);
        put_golomb(b, vui->chromaSampleLocationBot);
    }
    put_bits(b, s->is_hevc ? "0000 1" : "1"); // timing follows
    put(b, 32, s->rate[1]);
    put(b, 32, s->rate[0] * (s->is_hevc ? 1 : 2));
    put_bits(b, s->is_hevc ? "000" : "0 0000");
}

static void write_h264_headers(Bitstream *b, const Sequence *s)
{
    start_unit(b, s, 7);
    put(b, 24, (s->subsampled ? 100 : 244) << 16 | 62); // profile and level
    put_bits(b, s->subsampled ? "1 010" : "1 00100 0"); // id, chroma format
    put_bits(b, "1 1 0 0  1 011 010 0");                // 8 bits; 4 bits of frame number, no reordering, 1 reference
    put_golomb(b, blocks(s->width, MACROBLOCK) - 1);
    put_golomb(b, blocks(s->height, MACROBLOCK) - 1);
    put_bits(b, "1 1"); // frames only
    put_window(b, s, MACROBLOCK);
    put_vui(b, s);
    end_unit(b);

    start_unit(b, s, 8);
    put_bits(b, "1 1 0 0 1 1 1 0 00 1 1 1  1 0 0"); // all defaults, but slices can turn deblocking off
    end_unit(b);
}

static void put_hevc_profile(Bitstream *b, const Sequence *s)
{
    const int profile = !s->subsampled ? 4 : s->depth > 8 ? 2 : 1;

    put(b, 8, profile);
    put(b, 32, 1U << (31 - profile));
    put(b, 32, 9U << 28); // progressive frames
    put(b, 24, 186);      // level 6.2
}

static void write_hevc_headers(Bitstream *b, const Sequence *s)
{
    start_unit(b, s, 32);
    put(b, 32, 0x0c01ffff); // one layer
    put_hevc_profile(b, s);
    put_bits(b, "1 010 1 1  000000 1 0 0"); // no reordering
    end_unit(b);

    start_unit(b, s, 33);
    put(b, 8, 1);
    put_hevc_profile(b, s);
    put_bits(b, s->subsampled ? "1 010" : "1 00100 0");
    put_golomb(b, blocks(s->width, TREE_BLOCK) * TREE_BLOCK);
    put_golomb(b, blocks(s->height, TREE_BLOCK) * TREE_BLOCK);
    put_window(b, s, TREE_BLOCK);
    put_golomb(b, s->depth - 8);
    put_golomb(b, s->depth - 8);
    put_bits(b, "1  1 010 1 1");                // 4 bits of picture order; no reordering
    put_bits(b, "011 1  1 00100 1 1  0 0 0 1"); // coding blocks of 32 only, transforms of 4 to 32; of the tools, PCM
    put(b, 8, (s->depth - 1) * 0x11);
    put_bits(b, "011 1 1  1 0 0 0"); // PCM blocks of 32, unfiltered; no references
    put_vui(b, s);
    put_bits(b, "0");
    end_unit(b);

    start_unit(b, s, 34);
    put_bits(b, "1 1 0 0 000 0 0 1 1 1 0 0 0 1 1 0 0 0 0 0 0 0  1 0 1  0 0 1 0 0"); // all defaults, but no deblocking
    end_unit(b);
}

void write_headers(Bitstream *out, const Sequence *sequence)
{
    (sequence->is_hevc ? write_hevc_headers : write_h264_headers)(out, sequence);
}

static void put_block(Bitstream *b, const Sequence *s, const Surface *surface, int index, int side)
{
    const int across = blocks(s->width, side);

    align(b);
    for (int plane = 0; plane < 3; plane++) {
        const int n = side >> (plane && s->subsampled);

        for (int i = 0; i < n * n; i++) {
            const int x = index % across * n + i % n, y = index / across * n + i / n;

            put(b, s->depth, surface_sample(surface, s, plane, x, y) ^ (!plane && !x && !y && has_fault("wrong")));
        }
    }
}

static void write_h264_picture(Bitstream *b, const Sequence *s, const Surface *surface, int number)
{
    static _Thread_local int idr_id;

    start_unit(b, s, number ? 1 : 5);
    put_bits(b, "1 0001000 1"); // one I slice
    put(b, 4, number & 15);
    if (!number)
        put_golomb(b, idr_id ^= 1);
    put_bits(b, number ? "0 1 010" : "00 1 010"); // default marking and QP, no deblocking
    for (int i = 0; i < blocks(s->width, MACROBLOCK) * blocks(s->height, MACROBLOCK); i++) {
        put_golomb(b, 25); // I_PCM
        put_block(b, s, surface, i, MACROBLOCK);
    }
    end_unit(b);
}

/// Each block is a slice. The arithmetic coder is then always in its first state, and its output is constant.
static void write_hevc_picture(Bitstream *b, const Sequence *s, const Surface *surface, int number)
{
    const int count = blocks(s->width, TREE_BLOCK) * blocks(s->height, TREE_BLOCK);

    for (int i = 0; i < count; i++) {
        start_unit(b, s, number ? 1 : 19);
        put(b, 1, !i);
        put_bits(b, number ? "1" : "0 1");
        if (i)
            put(b, 32 - __builtin_clz(count - 1), i);
        put_bits(b, "011"); // an I slice
        if (number) {
            put(b, 4, number & 15);
            put_bits(b, "0 1 1"); // no references
        }
        put_bits(b, "1");
        end_unit(b);
        put(b, 9, 269); // one partition, which is PCM
        put_block(b, s, surface, i, TREE_BLOCK);
        put(b, 9, 509); // the end of the slice
        align(b);
    }
}

void write_picture(Bitstream *out, const Sequence *sequence, const Surface *surface, int number)
{
    (sequence->is_hevc ? write_hevc_picture : write_h264_picture)(out, sequence, surface, number);
}
