/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * An LZW dictionary that a warp can search, and the codes that it writes.
 *
 * A phrase links to one of the phrases that extend it. The others hang below that one
 * in a binary tree, so that a search meets them all in few steps:
 *
 *     a --child--> ab --child--> aba
 *                 /  \\
 *               ac    aa         siblings
 *
 * Every lane calls each function, with the same arguments.
 */

#ifndef AVFILTER_CUDA_GIF_DICTIONARY_CUH
#define AVFILTER_CUDA_GIF_DICTIONARY_CUH

#include "core/portable.cuh"

constexpr int LZW_CODES = 4096;

/// 0 is no link, since code 0 is a root. A code has 12 bits, so the last pixel's index lies above two of them.
struct alignas(8) Phrase {
    uint16_t child, sibling[2], parent;

    DEVICE int index() const { return child >> 12 << 4 | parent >> 12; }
    DEVICE int first_child() const { return child % LZW_CODES; }

    static DEVICE Phrase leaf(int parent, int index)
    {
        return {(uint16_t)(index >> 4 << 12), {0, 0}, (uint16_t)(index << 12 | parent)};
    }
};

struct Dictionary {
    Phrase *const phrases;
    const int depth, clear;
    int next = 0, code_bits, previous = -1;

    uint32_t *const out;
    uint64_t pending = 0;
    uint32_t bits_out = 0;

    DEVICE Dictionary(Phrase *storage, int index_bits, uint32_t *words)
        : phrases(storage), depth(index_bits), clear(1 << index_bits), code_bits(depth + 1), out(words)
    {
        reset();
    }

    DEVICE void reset()
    {
        for (int i = lane_id(); i < clear; i += 32)
            phrases[i] = Phrase::leaf(0, i);
        next = clear + 2;
        code_bits = depth + 1;
        previous = -1;
        sync_warp();
    }

    DEVICE void put(int code)
    {
        const int used = bits_out % 32;

        pending |= (uint64_t)code << used;
        if (!lane_id())
            out[bits_out / 32] = pending;
        pending >>= used + code_bits >= 32 ? 32 : 0;
        bits_out += code_bits;
    }

    /**
     * The entry that a decoder makes on reading the next code: the last phrase, and the first pixel of the
     * next. That code may be the entry itself, whose first pixel is the last phrase's; so that is the guess.
     */
    DEVICE void guess_entry(int first_index)
    {
        if (previous >= 0) {
            uint16_t *link = &phrases[previous].child;

            for (int path = next, code; (code = *link % LZW_CODES); path >>= 1)
                link = &phrases[code].sibling[path & 1];
            sync_warp();
            if (!lane_id()) {
                *link |= next;
                phrases[next] = Phrase::leaf(previous, first_index);
            }
        }
        sync_warp();
    }

    /// Writes a phrase's code, and corrects the guess.
    DEVICE void emit(int code, int first_index, bool is_last)
    {
        if (previous >= 0 && !lane_id())
            phrases[next] = Phrase::leaf(previous, first_index);
        sync_warp();
        next += previous >= 0;
        previous = code;
        put(code);
        code_bits += next == 1 << code_bits && next < LZW_CODES;
        // Some decoders fail on a full dictionary that is not cleared.
        if (next == LZW_CODES && !is_last) {
            put(clear);
            reset();
        }
    }

    /// Lists a phrase's indices, the last first. Returns how many.
    DEVICE int spell(int code, uint8_t *indices) const
    {
        int length = 0;

        for (bool goes_on = true; goes_on; length++) {
            const Phrase phrase = phrases[code];

            if (!lane_id())
                indices[length] = phrase.index();
            goes_on = code >= clear;
            code = phrase.parent % LZW_CODES;
        }
        sync_warp();
        return length;
    }

    /// Returns the number of bits written.
    DEVICE uint32_t finish(bool ends_image)
    {
        put(clear + ends_image);
        if (!lane_id())
            out[bits_out / 32] = pending;
        sync_warp();
        return bits_out;
    }
};

#endif /* AVFILTER_CUDA_GIF_DICTIONARY_CUH */
