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
constexpr int ROOTS = (GIF_MAX_COLOURS + 1) / 32; ///< palette colours that a lane holds
constexpr int PATIENCE = 1 << 24;                 ///< polls of the canvas: some seconds

/// A pixel that the search can reach.
struct alignas(16) Ahead {
    Short4 wanted; ///< with the errors from the row above; extra is its weight, and its flags above that
    Short4 canvas; ///< extra is 1 if it passes errors on to the right
};

/// A phrase to try, and the state after all its pixels but the last.
struct alignas(16) Trial {
    Short4 carry; ///< the error for the next pixel; extra counts the pixels done
    int code, excess;
};

struct Memory {
    Phrase phrases[LZW_CODES];
    Ahead window[WINDOW];
    int least[WINDOW]; ///< the weighted error of the pixel's best choice, which no phrase is blamed for
    uint32_t shown[WINDOW];
    Trial queue[QUEUE + 32]; ///< with a place for each lane to throw a trial away
    Short4 palette[GIF_MAX_COLOURS + 1];
    uint32_t rgb[GIF_MAX_COLOURS + 1];
    uint16_t per_pixel[LONGEST + 1]; ///< 2^16 over a length; two more pixels favour quality where phrases are short
    uint8_t indices[LONGEST];
    int best;
};

static_assert(sizeof(Memory) + 1024 <= GIF_PAINTER_BYTES, "the host counts on this");

/**
 * Errors spread by these shares of luma, and by 3/4 as much of chroma. A kept
 * pixel passes on half as much, or still areas would never come to rest.
 *
 *             X     12/32
 *     5/32   5/32
 */
DEVICE Colour carry_of(const Colour &error, int halves)
{
    return {{(error.c[0] * (12 * halves) + 32) >> 6, (error.c[1] * (9 * halves) + 32) >> 6,
             (error.c[2] * (9 * halves) + 32) >> 6}};
}

/// What goes down, in three signed bytes.
DEVICE uint32_t spill_of(const Colour &error, int halves)
{
    uint32_t spill = 0;

#pragma unroll
    for (int k = 0; k < 3; k++)
        spill |= (uint8_t)(clamp(error.c[k], -255, 255) * (k ? 3 : 4) * halves / 16) << 8 * k;
    return spill;
}

DEVICE Colour share_below(uint32_t above, uint32_t above_right)
{
    Colour share;

#pragma unroll
    for (int k = 0; k < 3; k++)
        share.c[k] = ((int8_t)(above >> 8 * k) + (int8_t)(above_right >> 8 * k)) * 5 / 16;
    return share;
}

/// Unlike a chain of &&, this never becomes a branch.
template <class... Condition> DEVICE bool all_of(Condition... condition) { return (condition && ...); }

/**
 * A warp issues one instruction after another here, so each one counts, and a branch that lanes may take differently
 * counts for dozens. So loops are the same for all lanes, and the search has no such branch.
 */
struct Painter {
    const GIFArgs &a;
    Memory &m;
    const int frame;
    const bool is_exact;
    const int keep; ///< the transparent index
    const int left, columns, count;
    const int reach; ///< of a phrase: less than a row, so that the errors from above are final
    int row;

    int position = 0, column = 0, staged = 0;
    Colour carry = {};
    Colour roots[ROOTS] = {};

    // The search.
    int price = 0, limit = 0, head = 0, tail = 0;

    struct Place {
        int x, y;
    };

    DEVICE Place place_of(int done) const
    {
        const bool wraps = column + done >= columns;

        return {left + column + done - (wraps ? columns : 0), row + wraps};
    }

    DEVICE uint32_t *canvas_at(Place p) const { return a.canvas + p.y * a.pitch + p.x; }

    DEVICE void take_palette(const GIFImage &image)
    {
#pragma unroll
        for (int n = 0; n < ROOTS; n++) {
            const int i = n * 32 + lane_id();

            m.palette[i] = shorten(roots[n] = colour_of(m.rgb[i] = i < keep ? image.rgb[i] : 0));
        }
        for (int i = lane_id(); i <= LONGEST; i += 32)
            m.per_pixel[i] = 65536 / (i + 2);
    }

    /// Brings up to 32 more pixels into the window, when the frames before have painted them.
    DEVICE void stage()
    {
        const int first = staged;

        staged = lesser(staged + 32, lesser(position + reach, count));

        // A painted pixel's record holds its spill in place of the weight and the rest.
        const int i = lesser(first + lane_id(), staged - 1);
        const Place at = place_of(i - position);
        const Record record(a, frame, at.x, at.y);
        const bool ends_row = at.x + 1 == left + columns;
        const uint32_t above = i >= columns ? record.words[-a.pitch].w[1] : 0;
        const uint32_t above_right = i >= columns && !ends_row ? record.words[1 - a.pitch].w[1] : 0;
        const GIFPixel pixel = record.load();
        uint32_t shown = load_live(canvas_at(at));

        for (int polls = 0; warp_any((shown ^ pixel.target) >> 24); shown = load_live(canvas_at(at)))
            if (polls++ == PATIENCE)
                trap();
        if (first + lane_id() < staged) {
            const Colour target = colour_of(pixel.target);
            const int by_paint = keep ? norm(target - m.palette[pixel.nearest].colour()) : INT32_MAX;
            const int by_keeping = pixel.flags & GIF_BARE ? INT32_MAX : norm(target - colour_of(shown));
            const int weight = pixel.flags & GIF_TRANSPARENT ? 0 : pixel.weight;

            m.window[i % WINDOW] = {shorten(target + share_below(above, above_right), weight | pixel.flags << 8),
                                    shorten(colour_of(shown), weight && !ends_row)};
            m.least[i % WINDOW] = weigh(weight, lesser(by_paint, by_keeping));
            m.shown[i % WINDOW] = shown;
        }
        sync_warp();
    }

    DEVICE int slot_of(int done) const { return (unsigned)(position + done) % WINDOW; }

    /// A pixel's error with this index, apart from the carry.
    DEVICE Colour error_of(const Ahead &pixel, int index) const
    {
        const Short4 paint = m.palette[index];

        return pixel.wanted.colour() -
               bit_cast<Short4>(index == keep ? bit_cast<uint64_t>(pixel.canvas) : bit_cast<uint64_t>(paint)).colour();
    }

    /// By how much an error is worse than the pixel's need be.
    DEVICE int excess_of(const Ahead &pixel, int least, int distance) const
    {
        return greater(weigh(pixel.wanted.extra & 0xff, distance) - least, -(1 << 20));
    }

    /// Orders phrases by their cost for a pixel, then the newest first.
    DEVICE int rank_of(int code, int length, int excess) const
    {
        const int each = multiply_wide(excess + price, m.per_pixel[length], 0) >> 16;

        return clamp(each, -(1 << 19), (1 << 19) - 2) * LZW_CODES + (LZW_CODES - 1 - code);
    }

    DEVICE bool has_hope(int excess, int length, int best) const { return excess <= (best >> 12) * length + price; }

    /// Adds the trials of the lanes whose bit is set, while there is room.
    DEVICE void enqueue(uint32_t lanes, Trial trial, int code)
    {
        const int place = tail + count_before(lanes);

        trial.code = code;
        m.queue[all_of(lanes >> lane_id() & 1, place < head + QUEUE) ? (unsigned)place % QUEUE : QUEUE + lane_id()] =
            trial;
        tail += count_bits(lanes);
    }

    /// Queues the transparent index, and the colours that may lead somewhere. Returns the nearest colour's rank.
    DEVICE int try_roots()
    {
        const Ahead pixel = m.window[slot_of(0)];
        const Colour wanted = pixel.wanted.colour() + carry;
        const Trial start = {shorten(carry), 0, 0};
        const int least = m.least[slot_of(0)], colours = pixel.wanted.extra >> 8 & GIF_TRANSPARENT ? 0 : keep;
        uint32_t nearest = UINT32_MAX, lanes[ROOTS];
        int distance[ROOTS];

        enqueue(1, start, keep);
        if (!colours)
            return INT32_MAX;
#pragma unroll
        for (int n = 0; n < ROOTS; n++) {
            distance[n] = norm(wanted - roots[n]);
            if (n * 32 + lane_id() < colours)
                nearest = lesser<uint32_t>(nearest, (uint32_t)distance[n] >> 4 << 8 | (n * 32 + lane_id()));
        }
        nearest = warp_min(nearest);

        const int best = rank_of(nearest & 0xff, 1, excess_of(pixel, least, nearest >> 8 << 4));
        const int bound = lesser(limit, (best >> 12) + price);

#pragma unroll
        for (int n = 0; n < ROOTS; n++)
            lanes[n] = lanes_where(all_of(n * 32 + lane_id() < colours, m.phrases[n * 32 + lane_id()].first_child(),
                                          excess_of(pixel, least, distance[n]) <= bound));
#pragma unroll
        for (int n = 0; n < ROOTS; n++)
            enqueue(lanes[n], start, n * 32 + lane_id());
        return best;
    }

    /// Searches breadth first, 32 trials in a round, and prunes by the best of earlier rounds. Returns the best code.
    DEVICE int search(int code_bits)
    {
        const int longest = lesser(reach, count - position);

        price = a.lambda * code_bits;
        limit = is_exact ? 0 : 2 * price;
        head = tail = 0;
        if (staged == position)
            stage();

        const int first_best = try_roots();

        if (!lane_id())
            m.best = first_best;
        sync_warp();
        for (int deepest = 1; head < tail; deepest++) {
            tail = lesser(tail, head + QUEUE);
            if (staged < position + lesser(deepest, longest))
                stage();

            const bool is_active = head + lane_id() < tail;
            const Trial trial = m.queue[(unsigned)(is_active ? head + lane_id() : head) % QUEUE];
            const int best = m.best, done = trial.carry.extra;
            const Phrase phrase = m.phrases[trial.code];
            const Ahead pixel = m.window[slot_of(done)];
            const bool keeps = phrase.index() == keep;
            const Colour error = error_of(pixel, phrase.index()) + trial.carry.colour();
            const int excess = excess_of(pixel, m.least[slot_of(done)], norm(error));
            const Trial after = {shorten(carry_of(error, pixel.canvas.extra << !keeps), done + 1), 0,
                                 trial.excess + excess};
            // Keeping one pixel is always tried: the palette is made for those that change, and may have nothing near
            // it.
            const bool is_spared = all_of(trial.code == keep, !is_exact);
            const bool is_fair = all_of(is_active, excess <= limit || is_spared,
                                        !(pixel.wanted.extra >> 8 & (keeps ? GIF_BARE : GIF_TRANSPARENT)));
            const bool branches = all_of(is_active, has_hope(trial.excess, done, best));
            const int rank = rank_of(trial.code, done + 1, after.excess);
            const uint32_t first = lanes_where(all_of(branches, phrase.sibling[0])),
                           second = lanes_where(all_of(branches, phrase.sibling[1]));
            const uint32_t longer = lanes_where(
                all_of(is_fair, phrase.first_child(), done + 1 < longest, has_hope(after.excess, done + 1, best)));

            sync_warp();
            atomic_min(&m.best, is_fair ? rank : best);
            head = lesser(head + 32, tail);
            enqueue(first, trial, phrase.sibling[0]);
            enqueue(second, trial, phrase.sibling[1]);
            enqueue(longer, after, phrase.first_child());
            sync_warp();
        }
        // Without any colour, an opaque pixel is kept, however poor that is.
        return m.best == INT32_MAX ? keep : ~m.best & (LZW_CODES - 1);
    }

    /// Paints the phrase in m.indices, a lane for each pixel.
    DEVICE void paint(int length)
    {
        for (int first = 0; first < length; first += 32) {
            const int done = lesser(first + lane_id(), length - 1), index = m.indices[length - 1 - done];
            const bool is_active = first + lane_id() < length;
            const Ahead pixel = m.window[slot_of(done)];
            const Colour alone = error_of(pixel, index);
            const int halves = index == keep ? 1 : 2;
            Colour error = alone + (lane_id() ? Colour{} : carry), own;

            // Each carry depends on the one before, but less and less on earlier ones. So this soon settles.
            for (bool changed = true; warp_any(changed);) {
                own = carry_of(error, pixel.canvas.extra * halves);

                const Colour before = shuffle(own, lane_id() - 1), next = lane_id() ? alone + before : error;

                changed = is_active && norm(next - error);
                error = next;
            }
            carry = shuffle(own, lesser(length - first, 32) - 1);
            if (is_active) {
                const Place at = place_of(done);
                const uint32_t shown = m.shown[slot_of(done)];

                store_live(canvas_at(at),
                           ((shown + (1 << 24)) & 127 << 24) | (index == keep ? shown & RGB_BITS : m.rgb[index]));
                Record(a, frame, at.x, at.y).words->w[1] = spill_of(error, pixel.wanted.extra & 0xff ? halves : 0);
            }
        }

        const Place next = place_of(length);

        position += length;
        column = next.x - left;
        row = next.y;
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

    Painter painter = {a,
                       m,
                       frame,
                       !!image.is_exact,
                       image.count,
                       box.left,
                       box.width,
                       box.width * (bottom - top),
                       clamp(box.width - 1, 1, LONGEST),
                       top};

    painter.take_palette(image);

    Dictionary dictionary(m.phrases, image.depth, a.codes + (int64_t)ticket * GIF_STRIP_WORDS(a));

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
