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
 * Strips are taken by ticket, and wait only for earlier tickets.
 */

#include "gif/dictionary.cuh"
#include "gif/strip.cuh"

constexpr int QUEUE = 64;
constexpr int ROOTS = (GIF_MAX_COLOURS + 1) / 32; ///< palette colours that a lane holds
constexpr int MOST_COST = (1 << 20) - 2;

/// A phrase is judged as if more pixels followed it, at a share of what recent ones cost. That favours quality in short
/// ones.
constexpr float PIXELS_AFTER = 12, COST_AFTER = 2;

/// In prices of a code: the most excess in a pixel; and how far behind the best a phrase is still followed.
constexpr float LIMIT = 0.35F, HOPE = 0.1F;

/// The state after some pixels: the error for the next, and the sum of the excesses.
using Progress = ColourAnd;

/// A phrase to try, after all its pixels but the last.
struct alignas(4) Trial {
    uint16_t code, done;
};

struct Memory {
    Phrase phrases[LZW_CODES];
    StripMemory strip;
    Progress progress[QUEUE + 32]; ///< with a place for each lane to throw a trial away
    Trial queue[QUEUE + 32];
    float per_pixel[LONGEST]; ///< by the length less one
    uint16_t runs[LONGEST + 1];
    int best;
};

static_assert(sizeof(Memory) <= GIF_PAINTER_BYTES, "the host counts on this");

/// Unlike a chain of &&, this never becomes a branch.
template <class... Condition> DEVICE bool all_of(Condition... condition) { return (condition && ...); }

struct Choice {
    Colour carry;
    int rank;   ///< orders phrases by their cost for a pixel, then the newest first
    int length; ///< negated for a run of the transparent index

    DEVICE int code() const { return ~rank & (LZW_CODES - 1); }
};

DEVICE float cost_of(int rank) { return rank >> 11; }
static_assert(LZW_CODES == 1 << 11, "a rank has a code below its cost");

/**
 * A warp issues one instruction after another here, so each one counts, and a branch that lanes may take differently
 * counts for dozens. So loops are the same for all lanes, and the search has no such branch.
 */
struct Search {
    Memory &m;
    Strip &strip;
    const Colour carry;
    const float price, after, limit;

    Choice own = {{}, INT32_MAX, 0}; ///< the best that this lane has seen
    int head = 0, tail = 0, deepest = 1;

    DEVICE int rank_of(int code, int done, float excess) const
    {
        const float cost = clamp((excess + after) * m.per_pixel[done], (float)-MOST_COST, (float)MOST_COST);

        // The sum's low bits are the nearest integer.
        return bit_cast<uint32_t>(cost + 0x1.8p23F) * LZW_CODES + (LZW_CODES - 1 - code);
    }

    DEVICE void consider(bool is_fair, int code, int done, const Progress &p, int sign)
    {
        const int rank = rank_of(code, done, p.extra);
        const bool is_better = all_of(is_fair, rank < own.rank);

        own = {pick(is_better, p.colour, own.carry), is_better ? rank : own.rank,
               is_better ? sign * (done + 1) : own.length};
    }

    DEVICE bool has_hope(float excess, int length, float best) const
    {
        return excess <= mad(best, length, HOPE * price);
    }

    /// Adds the trials of the lanes that want to, while there is room.
    DEVICE void enqueue(bool wants, int code, int done, const Progress &p)
    {
        const uint32_t lanes = lanes_where(wants);
        const int place = tail + count_before(lanes);
        const int slot = all_of(wants, place < head + QUEUE) ? (unsigned)place % QUEUE : QUEUE + lane_id();

        m.queue[slot] = {(uint16_t)code, (uint16_t)done};
        m.progress[slot] = p;
        tail += count_bits(lanes);
    }

    /**
     * Takes the nearest colour, however poor it is, and queues the colours that may lead somewhere. Keeping the pixel
     * counts too: the palette is made for those that change, and may have nothing near it. Returns whether that is
     * fair.
     */
    DEVICE bool try_roots(const Colour (&roots)[ROOTS])
    {
        const Ahead pixel = strip.pixel(strip.position);
        const Colour wanted = pixel.wanted.colour + carry;
        uint32_t nearest = UINT32_MAX, hopeful = 0;
        float distance[ROOTS];

#pragma unroll
        for (int n = 0; n < ROOTS; n++) {
            distance[n] = norm(wanted - roots[n]);
            nearest = lesser(nearest, (bit_cast<uint32_t>(distance[n]) & ~0xff) | (n * 32 + lane_id()));
        }
        nearest = warp_min(nearest) & 0xff;

        Stroke s = strip.stroke(strip.position, nearest), kept(strip.a, pixel, pixel.canvas.colour, true);

        s.error = s.error + carry;
        kept.error = kept.error + carry;
        consider(all_of(limit > 0, pixel.canvas.colour.c[0] != -FAR), strip.keep, 0, {kept.carry(), kept.excess()}, -1);
        consider(strip.keep && pixel.canvas.colour.c[0] != FAR, nearest, 0, {s.carry(), s.excess()}, 1);

        const float bound = lesser(limit, mad(HOPE, price, cost_of(own.rank))) + s.least;

#pragma unroll
        for (int n = 0; n < ROOTS; n++)
            hopeful |= (s.weight * distance[n] <= bound) << n;
        for (; warp_any(hopeful); hopeful &= hopeful - 1)
            enqueue(hopeful, lowest_bit(hopeful) * 32 + lane_id(), 0, {carry, 0});
        return warp_any(kept.excess() <= limit); // all lanes agree
    }

    /// Tries the roots; and the runs of the transparent index, one in each lane. Queues what follows them.
    DEVICE void try_starts(const Colour (&roots)[ROOTS], int count)
    {
        Progress start = {carry, 0};
        int best = 0;

        for (int first = 0; first < count; first += 32) {
            strip.reach(lesser(first + 32, count));
            if (!first) {
                const bool may_keep = try_roots(roots);

                best = own.rank;
                if (!may_keep)
                    break;
            }

            const int done = lesser(first + lane_id(), count - 1), code = m.runs[done];
            const int child = m.phrases[code].first_child();
            Stroke s = strip.stroke(strip.position + done, strip.keep);

            s.spread(start.colour);

            const Progress p = {s.carry(), start.extra + warp_prefix(s.excess())};
            int best_so_far = lesser(best, rank_of(code, done, p.extra));

#pragma unroll
            for (int d = 1; d < 32; d *= 2)
                best_so_far = lesser(best_so_far, shuffle(best_so_far, greater(lane_id() - d, 0)));

            // A run ends before a pixel that is unfair, and after one that leaves it without hope.
            const uint32_t fair = lanes_where(all_of(first + lane_id() < count, s.excess() <= limit));
            const uint32_t hopeful = lanes_where(has_hope(p.extra, done + 1, cost_of(best_so_far)));
            const uint32_t unbroken = fair & (hopeful << 1 | 1), tried = unbroken & ~(unbroken + 1);

            if (!tried)
                break;
            best = shuffle(best_so_far, highest_bit(tried));
            consider(tried >> lane_id() & 1, code, done, p, -1);

            const bool branches = all_of(tried >> lane_id() & 1, child, done + 1 < strip.longest(),
                                         has_hope(p.extra, done + 1, cost_of(best)));

            deepest = greater(deepest, first + (int)highest_bit(lanes_where(branches)) + 2);
            enqueue(branches, child, done + 1, p);
            if (!((tried & hopeful) >> 31))
                break;
            start = shuffle(p, 31);
        }
        if (!lane_id())
            m.best = best;
    }

    /// Searches breadth first, 32 trials in a round, and prunes by the best of earlier rounds.
    DEVICE Choice try_the_rest()
    {
        const int longest = strip.longest();

        for (sync_warp(); head < tail; deepest++) {
            tail = lesser(tail, head + QUEUE);
            strip.reach(deepest);

            const bool is_active = head + lane_id() < tail;
            const unsigned slot = (unsigned)(is_active ? head + lane_id() : head) % QUEUE;
            const Trial trial = m.queue[slot];
            const Progress before = m.progress[slot];
            const Phrase phrase = m.phrases[trial.code];
            const float best = cost_of(m.best);
            const int done = trial.done;
            Stroke s = strip.stroke(strip.position + done, phrase.index());

            s.error = s.error + before.colour;

            const Progress p = {s.carry(), before.extra + s.excess()};
            const bool is_fair = all_of(is_active, s.excess() <= limit);
            const bool branches = all_of(is_active, has_hope(before.extra, done, best));

            consider(is_fair, trial.code, done, p, 1);
            sync_warp();
            atomic_min(&m.best, own.rank);
            head = lesser(head + 32, tail);
            // The children come first, so that no count of lanes is waited for before theirs.
            enqueue(all_of(is_fair, phrase.first_child(), done + 1 < longest, has_hope(p.extra, done + 1, best)),
                    phrase.first_child(), done + 1, p);
            enqueue(all_of(branches, phrase.sibling[0]), phrase.sibling[0], done, before);
            enqueue(all_of(branches, phrase.sibling[1]), phrase.sibling[1], done, before);
            sync_warp();
        }
        return shuffle(own, lowest_bit(lanes_where(own.rank == m.best)));
    }
};

KERNEL(gif_paint, GIFArgs, 32)
{
    SHARED(Memory, m);
    const int ticket = shuffle(lane_id() ? 0 : atomic_add(&a.counters->tickets, 1U), 0);
    const int frame = ticket / a.nb_strips, number = ticket % a.nb_strips;
    const GIFImage &image = a.images[frame];
    const Rectangle box(image.box);
    const int top = greater(box.top, number * a.strip_rows),
              bottom = lesser(box.top + box.height, (number + 1) * a.strip_rows);
    const bool is_exact = image.is_exact;
    Colour roots[ROOTS];

    if (!box.height || top >= bottom)
        return;
#pragma unroll
    for (int n = 0; n < ROOTS; n++) {
        const int i = n * 32 + lane_id();
        const uint32_t rgb = i < image.count ? image.rgb[i] : 0;

        roots[n] = pick(i < image.count, colour_of(rgb), {{0, FAR}});
        m.strip.palette[i] = {roots[n], bit_cast<float>(rgb)};
    }
    for (int i = lane_id(); i < LONGEST; i += 32)
        m.per_pixel[i] = 1 / ((float)(i + 1) + PIXELS_AFTER);

    Strip strip = {a,
                   m.strip,
                   frame,
                   image.count,
                   box.left,
                   top,
                   box.width,
                   box.width * (bottom - top),
                   is_exact ? 0 : STEADY_SHARE};
    Dictionary dictionary(m.phrases, m.runs, image.depth, image.count, a.codes + (int64_t)ticket * GIF_STRIP_WORDS(a));
    Colour carry = {};
    float recent_cost = 0;

    for (int first_index = 0; strip.position < strip.count;) {
        // Early phrases are the stuff of later ones, so their errors cost more than once.
        const float price = (float)a.lambda * (float)(dictionary.next + 7900) * (1.0F / 818);
        Search search = {m, strip, carry, price, mad(COST_AFTER, recent_cost, price), is_exact ? 0 : LIMIT * price};

        dictionary.guess_entry(first_index);
        search.try_starts(roots, lesser(dictionary.nb_runs, strip.longest()));

        const Choice choice = search.try_the_rest();

        first_index =
            choice.length < 0 ? strip.keep : dictionary.spell(choice.code(), choice.length, [&](int n, int index) {
                m.strip.indices[(unsigned)(strip.position + n) % WINDOW] = index;
            });
        strip.position += greater(choice.length, -choice.length);
        carry = choice.carry;
        recent_cost = mad(cost_of(choice.rank) - recent_cost, 0.1F, recent_cost);
        sync_warp();
        dictionary.emit(choice.code(), first_index, strip.position == strip.count);
    }
    while (strip.painted < strip.count)
        strip.paint();

    const uint32_t bits = dictionary.finish(bottom == box.top + box.height), words = (bits + 31) / 32;
    const uint32_t first_word = shuffle(lane_id() ? 0 : atomic_add(&a.counters->words, words), 0);

    for (uint32_t i = lane_id(); i < words; i += 32)
        a.packed[first_word + i] = dictionary.out[i];
    if (!lane_id())
        a.strips[ticket] = {first_word, bits};
}
