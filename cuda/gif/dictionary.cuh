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
 * Runs of the transparent index are the longest chain of children by far. So they are
 * listed by their length instead, and a search tries them all at once.
 *
 * Every lane calls each function, with the same arguments.
 */

#ifndef AVFILTER_CUDA_GIF_DICTIONARY_CUH
#define AVFILTER_CUDA_GIF_DICTIONARY_CUH

#include "core/portable.cuh"

/// Half of what GIF allows. The other half would save 1% of the bytes, and take room from other strips.
constexpr int LZW_CODES = 2048;

/// 0 is no link, since code 0 is a root. A code leaves 4 bits free, so the last pixel's index lies above two of them.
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
    uint16_t *const runs; ///< of 1, 2 and so on; with room for one more than the longest that is ever written
    const int depth, clear, keep;
    int next = 0, code_bits, previous = -1;
    int nb_runs = 0, longest_run = 0; ///< and its code

    uint32_t *const out;
    uint64_t pending = 0;
    uint32_t bits_out = 0;

    DEVICE Dictionary(Phrase *storage, uint16_t *run_storage, int index_bits, int transparent, uint32_t *words)
        : phrases(storage), runs(run_storage), depth(index_bits), clear(1 << index_bits), keep(transparent),
          code_bits(depth + 1), out(words)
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
        nb_runs = 1;
        longest_run = keep;
        if (!lane_id())
            runs[0] = keep;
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

    /// Hangs the next entry below the last phrase.
    DEVICE void link()
    {
        uint16_t *at = &phrases[previous].child;

        for (int path = next, code; (code = *at % LZW_CODES); path >>= 1)
            at = &phrases[code].sibling[path & 1];
        sync_warp();
        if (!lane_id())
            *at |= next;
    }

    /**
     * The entry that a decoder makes on reading the next code: the last phrase, and the first pixel of the
     * next. That code may be the entry itself, whose first pixel is the last phrase's; so that is the guess.
     */
    DEVICE void guess_entry(int first_index)
    {
        if (previous == longest_run) {
            if (!lane_id())
                runs[nb_runs] = next;
            nb_runs++;
        } else if (previous >= 0) {
            link();
        }
        if (previous >= 0 && !lane_id())
            phrases[next] = Phrase::leaf(previous, first_index);
        sync_warp();
    }

    /// Writes a phrase's code, and corrects the guess.
    DEVICE void emit(int code, int first_index, bool is_last)
    {
        if (previous == longest_run && first_index == keep) {
            longest_run = next;
        } else if (previous == longest_run) {
            nb_runs--;
            link();
        }
        if (previous >= 0 && !lane_id())
            phrases[next] = Phrase::leaf(previous, first_index);
        sync_warp();
        next += previous >= 0;
        previous = code;
        put(code);
        code_bits += next == 1 << code_bits;
        if (next == LZW_CODES && !is_last) {
            put(clear);
            reset();
        }
    }

    /// Calls put_index(n, index) for each pixel of a phrase. Returns the first index.
    template <class Put> DEVICE int spell(int code, int length, Put put_index) const
    {
        int index = 0;

        while (length--) {
            const Phrase phrase = phrases[code];

            index = phrase.index();
            code = phrase.parent % LZW_CODES;
            if (!lane_id())
                put_index(length, index);
        }
        return index;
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
