/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Dithering and LZW in one loop. Of all the phrases in the dictionary, the next is the one
 * with the least error and cost for each pixel that it covers. The error that it leaves is
 * diffused, so the dither pattern is made of phrases that the dictionary already has.
 *
 * A warp paints one strip of one frame. A pixel needs only the same pixel of the canvas,
 * so each frame follows the one before at a short distance:
 *
 *     strip 0    frame 2 ...>    frame 1 ...>    frame 0 ...>
 *     strip 1    frame 2 ...>    frame 1 ...>    frame 0 ...>
 *
 * Invariant: a word of the canvas has its colour and the number of its writes, and the
 * pixel's record says which number to wait for. So one load brings both flag and data, and
 * no fence is needed. Strips are taken by ticket, and wait only for earlier tickets.
 */

#include "gif/dictionary.cuh"
#include "gif/pixel.cuh"

constexpr int WINDOW = 256, LONGEST = WINDOW - 32, QUEUE = 128;
constexpr int FORBIDDEN = 1 << 30;
constexpr int PATIENCE = 1 << 24; ///< polls of the canvas: some seconds

/// A pixel that the search can reach.
struct alignas(16) Ahead {
    Short4 wanted; ///< with the errors from the row above; extra is its weight, and its flags above that
    Short4 canvas;
};

/// A phrase to try, and the state after all its pixels but the last.
struct alignas(16) Trial {
    int code, done, excess;
    uint32_t spill;
};

struct Memory {
    Phrase phrases[LZW_CODES];
    Ahead window[WINDOW];
    int least[WINDOW]; ///< the weighted error of the pixel's best choice, which no phrase is blamed for
    uint32_t shown[WINDOW];
    uint32_t rgb[GIF_MAX_COLOURS + 1];
    Trial queue[QUEUE];
    Short4 palette[GIF_MAX_COLOURS + 1];
    uint8_t indices[LONGEST];
    int best;
};

/// What a pixel passes on of its error, in three signed bytes. A kept pixel passes on less, or still areas would never
/// rest.
DEVICE uint32_t spill_of(const Colour &error, bool is_kept)
{
    uint32_t spill = 0;

#pragma unroll
    for (int k = 0; k < 3; k++)
        spill |= (uint8_t)(clamp(error.c[k], -255, 255) * ((k ? 3 : 4) << !is_kept) / 16) << 8 * k;
    return spill;
}

/// Sixteenths of the sum of two spills.
DEVICE Colour share_of(int sixteenths, uint32_t spill, uint32_t other = 0)
{
    Colour share;

#pragma unroll
    for (int k = 0; k < 3; k++)
        share.c[k] = ((int8_t)(spill >> 8 * k) + (int8_t)(other >> 8 * k)) * sixteenths / 16;
    return share;
}

constexpr int TO_THE_RIGHT = 12, TO_BELOW = 5; ///< and as much again to below left

/// Orders phrases by their cost for a pixel, then the newest first. Two more pixels favour quality where phrases are
/// short.
DEVICE int rank_of(int code, int length, int cost)
{
    constexpr int KNEE = 1 << 18; // greater costs are squeezed, so that all fit beside the code
    const int each = greater(cost / (length + 2), -KNEE);

    return lesser(each, KNEE + (greater(each - KNEE, 0) >> 8)) * LZW_CODES + (LZW_CODES - 1 - code);
}

struct Painter {
    const GIFArgs &a;
    Memory &m;
    const int frame;
    const bool is_exact;
    const int keep; ///< the transparent index
    const int left, top, columns, count;
    const int reach; ///< of a phrase: less than a row, so that the errors from above are final

    int position = 0, column = 0, staged = 0;
    uint32_t spill = 0; ///< of the pixel before the position

    // The search.
    int price = 0, limit = 0, longest = 0, head = 0, tail = 0;

    DEVICE uint32_t *canvas_at(int x, int y) const { return a.canvas + (top + y) * a.pitch + left + x; }
    DEVICE Record record_at(int x, int y) const { return Record(a, frame, left + x, top + y); }

    /// Brings up to 32 more pixels into the window, when the frames before have painted them.
    DEVICE void stage()
    {
        const int i = staged + lane_id(), y = i / columns, x = i - y * columns;

        staged = lesser(staged + 32, lesser(position + reach, count));
        if (i < staged) {
            // A painted pixel's record holds its spill in place of the weight and the rest.
            const uint32_t above = y ? record_at(x, y - 1).words->w[1] : 0;
            const uint32_t above_right = y && x + 1 < columns ? record_at(x + 1, y - 1).words->w[1] : 0;
            const GIFPixel pixel = record_at(x, y).load();
            uint32_t shown;

            for (int polls = 0; ((shown = load_live(canvas_at(x, y))) ^ pixel.target) >> 24; polls++)
                if (polls == PATIENCE)
                    trap();

            const Colour target = colour_of(pixel.target);
            const int by_paint = keep ? norm(target - m.palette[pixel.nearest].colour()) : INT32_MAX;
            const int by_keeping = pixel.flags & GIF_BARE ? INT32_MAX : norm(target - colour_of(shown));
            const int weight = pixel.flags & GIF_TRANSPARENT ? 0 : pixel.weight;

            m.window[i % WINDOW] = {shorten(target + share_of(TO_BELOW, above, above_right), weight | pixel.flags << 8),
                                    shorten(colour_of(shown))};
            m.least[i % WINDOW] = weigh(weight, lesser(by_paint, by_keeping));
            m.shown[i % WINDOW] = shown;
        }
        sync_warp();
    }

    /// A pixel's error, "done" pixels from the position, if it gets this index after one that spilt so.
    DEVICE Colour error_of(const Ahead &pixel, int done, int index, uint32_t before) const
    {
        const bool starts_row = column + done == 0 || column + done == columns;
        const Short4 paint = m.palette[index];

        return pixel.wanted.colour() + share_of(TO_THE_RIGHT, starts_row ? 0 : before) -
               (index == keep ? pixel.canvas : paint).colour();
    }

    /// By how much the trial's last pixel is worse than it need be. The trial moves on past that pixel.
    DEVICE int advance(Trial &trial, int index) const
    {
        const int i = (unsigned)(position + trial.done) % WINDOW;
        const Ahead pixel = m.window[i];
        const Colour error = error_of(pixel, trial.done, index, trial.spill);
        const int excess = greater(weigh(pixel.wanted.extra & 0xff, norm(error)) - m.least[i], -(1 << 20));

        trial.done++;
        trial.excess += excess;
        trial.spill = pixel.wanted.extra >> 8 & GIF_TRANSPARENT ? 0 : spill_of(error, index == keep);
        return pixel.wanted.extra >> 8 & (index == keep ? GIF_BARE : GIF_TRANSPARENT) ? FORBIDDEN : excess;
    }

    DEVICE bool has_hope(const Trial &trial, int best) const
    {
        return trial.excess <= (best >> 12) * trial.done + price;
    }

    /// Adds the trials of the lanes that have a code for theirs, while there is room.
    DEVICE void enqueue(Trial trial, int code)
    {
        const uint32_t lanes = ballot(code);
        const int place = tail + count_before(lanes);

        trial.code = code;
        if (code && place < head + QUEUE)
            m.queue[(unsigned)place % QUEUE] = trial;
        tail = lesser<int>(tail + count_bits(lanes), head + QUEUE);
    }

    /// Tries every index as the first pixel. One of them must do, however poor.
    DEVICE int try_roots()
    {
        constexpr int EACH = (GIF_MAX_COLOURS + 1) / 32;
        Trial trial[EACH];
        int excess[EACH], best = INT32_MAX;

#pragma unroll
        for (int n = 0; n < EACH; n++) {
            const int index = lesser(n * 32 + lane_id(), keep);

            trial[n] = {index, 0, 0, spill};
            excess[n] = advance(trial[n], index);
            if (excess[n] < (is_exact ? 1 : FORBIDDEN))
                best = lesser(best, rank_of(index, 1, excess[n] + price));
        }
        best = warp_min(best);
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            const int child = m.phrases[trial[n].code].first_child();
            const bool goes_on =
                n * 32 + lane_id() <= keep && excess[n] <= limit && longest > 1 && has_hope(trial[n], best);

            if (n * 32 <= keep)
                enqueue(trial[n], goes_on ? child : 0);
        }
        return best;
    }

    /// Searches breadth first, 32 trials in a round. Returns the best phrase's code.
    DEVICE int search(int code_bits)
    {
        price = a.lambda * code_bits;
        limit = is_exact ? 0 : 2 * price;
        longest = lesser(reach, count - position);
        head = tail = 0;
        if (staged == position)
            stage();

        int best = try_roots();

        if (!lane_id())
            m.best = best;
        sync_warp();
        for (int deepest = 2; head < tail; deepest++) {
            if (staged < position + lesser(deepest, longest))
                stage();

            const bool is_active = head + lane_id() < tail;
            const Trial before = m.queue[(unsigned)(is_active ? head + lane_id() : head) % QUEUE];
            const Phrase phrase = m.phrases[before.code];
            Trial after = before;
            const bool is_fair = advance(after, phrase.index()) <= limit && is_active;
            const int rank = rank_of(before.code, after.done, after.excess + price);

            if (is_fair && rank < best)
                atomic_min(&m.best, rank);
            head = lesser(head + 32, tail);
            sync_warp();
            best = m.best;
            enqueue(before, is_active && has_hope(before, best) ? phrase.sibling[0] : 0);
            enqueue(before, is_active && has_hope(before, best) ? phrase.sibling[1] : 0);
            enqueue(after, is_fair && after.done < longest && has_hope(after, best) ? phrase.first_child() : 0);
            sync_warp();
        }
        return ~best & (LZW_CODES - 1);
    }

    /// Paints the phrase in m.indices, a lane for each pixel.
    DEVICE void paint(int length)
    {
        for (int first = 0; first < length; first += 32) {
            const int done = lesser(first + lane_id(), length - 1), index = m.indices[length - 1 - done];
            const bool is_active = first + lane_id() < length;
            uint32_t own = 0;

            // Each spill depends on the one before, but less and less on earlier ones. So this soon settles.
            for (bool changed = true; warp_any(changed);) {
                const uint32_t before = shuffle(own, lane_id() - 1);
                Trial trial = {0, done, 0, lane_id() ? before : spill};

                advance(trial, index);
                changed = is_active && trial.spill != own;
                own = trial.spill;
            }
            spill = shuffle(own, lesser(length - first, 32) - 1);
            if (is_active) {
                const int y = (position + done) / columns, x = position + done - y * columns;
                const uint32_t shown = m.shown[(position + done) % WINDOW];

                store_live(canvas_at(x, y),
                           ((shown + (1 << 24)) & 127 << 24) | (index == keep ? shown & RGB_BITS : m.rgb[index]));
                record_at(x, y).words->w[1] = own;
            }
        }
        position += length;
        column += length - (column + length >= columns ? columns : 0);
        sync_warp();
    }
};

KERNEL(gif_paint, GIFArgs, 32)
{
    SHARED(Memory, m);
    const int ticket = shuffle(lane_id() ? 0 : atomic_add(&a.counters->tickets, 1U), 0);
    const int frame = ticket / a.nb_strips, strip = ticket % a.nb_strips;
    const GIFImage &image = a.images[frame];
    const Rectangle box(image.box);
    const int top = greater(box.top, strip * a.strip_rows),
              bottom = lesser(box.top + box.height, (strip + 1) * a.strip_rows);

    if (!box.height || top >= bottom)
        return;
    for (int i = lane_id(); i <= image.count; i += 32)
        m.palette[i] = shorten(colour_of(m.rgb[i] = i < image.count ? image.rgb[i] : 0));

    Dictionary dictionary(m.phrases, image.depth, a.codes + (int64_t)ticket * GIF_STRIP_WORDS(a));
    Painter painter = {a,        m,   frame,     !!image.is_exact,           image.count,
                       box.left, top, box.width, box.width * (bottom - top), clamp(box.width - 1, 1, LONGEST)};

    for (int first_index = 0; painter.position < painter.count;) {
        dictionary.guess_entry(first_index);

        const int code = painter.search(dictionary.code_bits), length = dictionary.spell(code, m.indices);

        first_index = m.indices[length - 1];
        painter.paint(length);
        dictionary.emit(code, first_index, painter.position == painter.count);
    }

    const uint32_t bits = dictionary.finish(bottom == box.top + box.height), words = (bits + 31) / 32;
    const uint32_t first_word = shuffle(lane_id() ? 0 : atomic_add(&a.counters->words, words), 0);

    for (uint32_t i = lane_id(); i < words; i += 32)
        a.packed[first_word + i] = dictionary.out[i];
    if (!lane_id())
        a.strips[ticket] = {first_word, bits};
}
