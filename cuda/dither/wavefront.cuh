/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Error diffusion as a wavefront.
 *
 * A pixel needs the errors of the rows above as far as REACH columns to its
 * right, so each row can run LAG = REACH + 1 columns behind the one above:
 *
 *     lane 0   . . . . . . . . x
 *     lane 1   . . . . . . x
 *     lane 2   . . . . x
 *
 * A frame is thus one chain of width + LAG x height steps, and takes as long as that chain. A block
 * has a band of 32 rows. One warp walks the chain, and passes errors down by shuffles. The others
 * spare it all else. They meet after each chunk of steps, and swap two sets of buffers:
 *
 *     band above --courier--> +--------+ --courier--> band below
 *     pixels -----porters---> | walker | --porters--> indices
 *       chunk c + 1           +chunk c-+    chunk c - 1
 *
 * A word between bands is 0 until it is written, so no fence is needed. Bands are
 * taken by ticket, so a band waits only for one that is already running.
 *
 * Invariant: at step s, lane n starts on column s - DIFFUSE_LEAD - n LAG, and gets what lane n - 1 has just
 * finished. For lane 0, that is what lane 31 of the band above finished at its step s + 32 LAG.
 */

#ifndef AVFILTER_CUDA_DITHER_WAVEFRONT_CUH
#define AVFILTER_CUDA_DITHER_WAVEFRONT_CUH

#include "core/vector.cuh"
#include "dither/dither_args.h"
#include "dither/stencils.cuh"

constexpr int MAX_POLLS = 1 << 26; ///< about half a minute

/// The warps of a block.
enum Role { WALKER, COURIER, PORTERS };

struct Area {
    int x, y, width, height;
};

DEVICE Area area_to_dither(const DiffuseJob &job)
{
    if (!job.changes)
        return {0, 0, job.argb.width, job.argb.height};
    const CUDABox box = *job.changes;
    if (!box.area) // paletteuse redoes the last pixel of an unchanged frame
        return {job.argb.width - 1, job.argb.height - 1, 1, 1};
    return {(int)~box.not_x1, (int)~box.not_y1, (int)(box.x2 - ~box.not_x1) + 1, (int)(box.y2 - ~box.not_y1) + 1};
}

/// A pixel or an error, for one access to shared memory.
struct alignas(16) Channels {
    float c[3];
    float strength; ///< of a pixel's error
};

/// What a row gives the next: something for each row that its stencil reaches.
template <class Stencil> struct Handed {
    Channels row[Stencil::ROWS];
};

template <class Stencil> struct ChunkBuffers {
    Channels pixels[DIFFUSE_CHUNK][DIFFUSE_BAND + 8 / DIFFUSE_CHUNK]; // padded so that a porter meets no bank twice
    uint32_t indices[DIFFUSE_CHUNK][DIFFUSE_BAND + 32 / DIFFUSE_CHUNK];
    Handed<Stencil> from_above[DIFFUSE_CHUNK], to_below[DIFFUSE_CHUNK];
};

/**
 * A block's band. The Method has:
 *
 *     Pixel            the type in the source plane
 *     channels(p)      its Channels
 *     fixed_index(p)   the index that it has whatever its neighbours are; or -1
 *     UNROLLED         how many steps the compiler lays out in a row
 *     carried(e)       a channel of an error, as it arrives in the next band
 *     start(p, from)   begins on the lane's next pixel, with what the row above has handed it
 *     finish(to)       gives a word with that pixel's index as its low byte, and what to hand to the row below
 *     follow_up(word)  loads what may spare the walker a wait later on; gives anything that depends on the loads
 */
template <class Stencil, class Method> struct Band {
    using Buffers = ChunkBuffers<Stencil>;
    using Pixel = typename Method::Pixel;
    static constexpr int LAG = Stencil::REACH + 1, HANDED_WORDS = DIFFUSE_CHUNK * sizeof(Handed<Stencil>) / 4;
    static_assert(Stencil::REACH <= DIFFUSE_LEAD && 32 % DIFFUSE_CHUNK == 0, "chunks must match between bands");
    static_assert(HANDED_WORDS <= 32, "the courier is one warp");

    /// The nearest pixel of the band.
    struct Place {
        int x, y, row;
        bool is_inside;
    };

    const DiffuseArgs &a;
    const DiffuseJob job;
    const Area area;
    const int number, rows;
    Method method;

    DEVICE int chunks(int of_rows) const { return DIFFUSE_CHUNKS(area.width, of_rows, LAG); }

    /// A porter has one step of a chunk, in a few rows.
    DEVICE void carry_pixels(Buffers &b, int chunk) const
    {
        constexpr int ROWS_APART = (DIFFUSE_THREADS - 32 * PORTERS) / DIFFUSE_CHUNK, EACH = DIFFUSE_BAND / ROWS_APART;
        const unsigned own = thread_id() - 32 * PORTERS, step = own % DIFFUSE_CHUNK;
        const float strength = (float)a.strength / DITHER_UNIT;
        const auto place = [&](int n, int first_step) {
            const int row = n * ROWS_APART + own / DIFFUSE_CHUNK;
            const unsigned x = first_step + step - DIFFUSE_LEAD - row * LAG;

            return Place{area.x + (int)lesser(x, area.width - 1U),
                         area.y + number * DIFFUSE_BAND + lesser(row, rows - 1), row,
                         x < (unsigned)area.width && row < rows};
        };
        const int next = (chunk + 1) * DIFFUSE_CHUNK, done = (chunk - 1) * DIFFUSE_CHUNK - 1;
        Pixel coming[EACH], finished[EACH];
        uint32_t chosen[EACH], seen = 0;

#pragma unroll
        for (int n = 0; n < EACH; n++) {
            chosen[n] = chunk > 0 ? b.indices[step][place(n, done).row] : 0;
            seen |= method.follow_up(chosen[n]);
            coming[n] = pixel_at<Pixel>(job.argb, place(n, next).x, place(n, next).y);
            finished[n] = pixel_at<Pixel>(job.argb, place(n, done).x, place(n, done).y);
        }
#pragma unroll
        for (int n = 0; n < EACH; n++) {
            const Place out = place(n, done), in = place(n, next);
            const int fixed = method.fixed_index(finished[n]);
            const bool is_free = method.fixed_index(coming[n]) < 0;
            Channels pixel = method.channels(coming[n]);

            pixel.strength = in.is_inside && is_free ? strength : 0;
            b.pixels[step][in.row] = pixel;
            if (out.is_inside)
                pixel_at<uint8_t>(job.indices, out.x, out.y) = fixed < 0 ? chosen[n] : fixed;
        }
        b.indices[step][place(0, done).row] = seen; // unused loads would be dropped
    }

    /// A lane has one float of a chunk. They travel inverted, since no error has all its bits set.
    DEVICE void carry_errors(Buffers &b, int chunk) const
    {
        const int all = chunks(DIFFUSE_BAND), wanted = chunk + 1 + DIFFUSE_BAND * LAG / DIFFUSE_CHUNK;
        const int i = lane_id();
        uint32_t *const words = job.handoff + DIFFUSE_HEADER + i;

        if (i >= HANDED_WORDS)
            return;
        if (chunk > 0)
            store_live(&words[(number * all + chunk - 1) * HANDED_WORDS],
                       ~bit_cast<uint32_t>(Method::carried(((const float *)b.to_below)[i])));

        uint32_t word = number && wanted < all ? 0 : ~0U;

        for (int polls = 0; !word; polls++) {
            if (polls == MAX_POLLS)
                trap();
            word = load_live(&words[((number - 1) * all + wanted) * HANDED_WORDS]);
        }
        ((float *)b.from_above)[i] = bit_cast<float>(~word);
    }

    DEVICE void walk(Buffers &b)
    {
#pragma unroll Method::UNROLLED
        for (int step = 0; step < DIFFUSE_CHUNK; step++) {
            const Channels pixel = b.pixels[step][lane_id()];
            Handed<Stencil> from = b.from_above[step], to = {};
            const uint32_t index = method.finish(to);

#pragma unroll
            for (int n = 0; n < 3 * Stencil::ROWS; n++) {
                const float from_lane = shuffle(to.row[n / 3].c[n % 3], lane_id() - 1);

                from.row[n / 3].c[n % 3] = lane_id() ? from_lane : from.row[n / 3].c[n % 3];
            }
            method.start(pixel, from);
            b.indices[step][lane_id()] = index;
            if (lane_id() == DIFFUSE_BAND - 1)
                b.to_below[step] = to;
        }
    }

    DEVICE void run(Buffers (&buffers)[2])
    {
        const int role = shuffle(warp_id(), 0), end = chunks(rows);

#pragma unroll 1
        for (int chunk = -1; chunk <= end; chunk++) {
            if (role == COURIER)
                carry_errors(buffers[~chunk & 1], chunk);
            else if (role >= PORTERS)
                carry_pixels(buffers[~chunk & 1], chunk);
            else if (chunk >= 0 && chunk < end)
                walk(buffers[chunk & 1]);
            sync_block();
        }
    }
};

/// The block's shared memory, and its ticket.
template <class Stencil> struct Wavefront {
    ChunkBuffers<Stencil> buffers[2];
    int ticket;

    /// What the block has written to shared memory so far is there for the method to read.
    template <class Method> DEVICE void run(const DiffuseArgs &a, const Method &method)
    {
        const DiffuseJob &job = a.job[block_y()];
        const Area area = area_to_dither(job);

        if (!thread_id())
            ticket = atomic_add(job.handoff, 1U);
        sync_block();

        const int number = ticket, rows = lesser(area.height - number * DIFFUSE_BAND, DIFFUSE_BAND);

        if (rows > 0)
            Band<Stencil, Method>{a, job, area, number, rows, method}.run(buffers);
    }
};

#endif /* AVFILTER_CUDA_DITHER_WAVEFRONT_CUH */
