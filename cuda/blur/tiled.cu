/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Box blur of bytes with a small radius r, on tiles that stay in shared memory for all passes.
 *
 * A thread sums its own first window and slides it along a stretch of a line, which needs no scan. Each
 * mean replaces the first sample of its window, so a pass moves the line back by r and spoils its end:
 *
 *     loaded   | 2r |  output  | 2r |
 *     pass 1   | r |  output  | r |
 *     pass 2   |  output  |
 *
 * A mirrored line is still mirrored after a blur. So the edges are mirrored once, on loading.
 */

#include "blur/mirror.cuh"
#include "blur/tiled_args.h"
#include "blur/window.cuh"

/// Words at any byte offset along a line, whose own words are STRIDE apart.
template <int STEP, int STRIDE> struct Stream {
    const uint32_t *words;
    const uint32_t shift;
    uint32_t last;

    DEVICE Stream(const uint32_t *line, int offset)
        : words(line + (offset >> 2) * STRIDE), shift(STEP == 4 ? 0 : 8 * (offset & 3)), last(*words)
    {
    }

    /// The bytes of the first aligned word that come before the stream.
    DEVICE uint32_t skipped() const { return last & ~(~0U << shift); }

    /// Word i, for one i after the other.
    DEVICE uint32_t next(int i)
    {
        const uint32_t low = last;

        last = words[(i + 1) * STRIDE];
        return STEP == 4 ? low : funnel_right(low, last, shift);
    }
};

/// The sum of each byte of up to 257 words. Whole words are added, and the odd bytes taken out afterwards.
struct ByteSums {
    uint32_t all = 0, odd = 0;

    DEVICE void add(uint32_t word, int sign)
    {
        all += sign * word;
        odd += sign * permute_bytes(word, 0, 0x4341);
    }

    DEVICE uint32_t of(int byte) const { return (uint16_t)((byte & 1 ? odd : all - (odd << 8)) >> 16 * (byte / 2)); }
};

/// The means of the windows that start at this byte of a line, and after it. Pixels have STEP bytes.
template <int STEP, int STRIDE, int STRETCH>
DEVICE void slide(const BlurJob &job, const uint32_t *line, int start, uint32_t (&out)[STRETCH])
{
    const int end = start + 2 * job.radius * STEP;
    Stream<STEP, STRIDE> leaving(line, start - STEP), entering(line, end);
    ByteSums head;
    uint32_t sum[STEP] = {};

    head.add(entering.skipped(), 1);
    for (int i = 0; i < (end >> 2) - ((start - STEP) >> 2); i++)
        head.add(leaving.words[i * STRIDE], 1);
    head.add(leaving.skipped(), -1);
#pragma unroll
    for (int byte = 0; byte < 4; byte++)
        sum[byte % STEP] += head.of(byte);

#pragma unroll
    for (int i = 0; i < STRETCH; i++) {
        const uint32_t in = entering.next(i), gone = leaving.next(i);
        const uint32_t pairs[2] = {permute_bytes(in, gone, 0x5140), permute_bytes(in, gone, 0x7362)};

        out[i] = 0;
#pragma unroll
        for (int byte = 0; byte < 4; byte++) {
            uint32_t &window = sum[byte % STEP];

            window = dot_u8x4(pairs[byte / 2], 0xff01U << 16 * (byte % 2), window); // + in - gone
            out[i] += IntegerWindow<uint8_t>::mean(window, job, 0) << 8 * byte;
        }
    }
}

/// A thread's part in the passes over a line. The pixel before the line is read, but cancels out.
template <int STEP, int STRIDE, int STRETCH> struct Line {
    uint32_t *const own;
    const int bytes; ///< from this thread's first word to the end of what the last pass must give
    uint32_t out[STRETCH];

    static DEVICE void sync() { STRIDE == 1 ? sync_warp() : sync_block(); }

    /// Replaces the stretch, once all have read it.
    DEVICE void put_back(bool is_needed) const
    {
        sync();
        if (is_needed) {
#pragma unroll
            for (int i = 0; i < STRETCH; i++)
                own[i * STRIDE] = out[i];
        }
    }

    /// Leaves the last pass's means in out. The first pass's windows start so many bytes late.
    DEVICE void blur(const BlurJob &job, int start)
    {
#pragma unroll 1
        for (int left = job.passes - 1;; left--, start = 0) {
            const bool is_needed = STRIDE == 1 || bytes + 2 * job.radius * STEP * left > 0;

            sync();
            if (is_needed)
                slide<STEP, STRIDE>(job, own, start, out);
            if (!left)
                return;
            put_back(is_needed);
        }
    }
};

/// Moves vectors 0, STRIDE, 2 STRIDE and so on below count <= LIMIT, with all the loads under way at once.
template <int LIMIT, int STRIDE, class From, class To> DEVICE void move_vectors(int count, From from, To to)
{
    constexpr int MOST = (LIMIT + STRIDE - 1) / STRIDE;
    Vector held[MOST];

#pragma unroll
    for (int n = 0; n < MOST; n++)
        if (n * STRIDE < count)
            held[n] = from(n * STRIDE) ^ splat(0); // clang would take a bare copy through local memory
#pragma unroll
    for (int n = 0; n < MOST; n++)
        if (n * STRIDE < count)
            to(n * STRIDE) = held[n];
}

template <int STRETCH> struct RowTiles {
    /// The most vectors of a row that a tile needs.
    static constexpr int LOADED = (TILED_ROW_SPAN(STRETCH) + TILED_ROW_REACH(STRETCH)) / CUDA_VECTOR + 1;

    Vector row[TILED_ROWS][LOADED + 3]; ///< with one before the line
    static_assert(sizeof(row[0]) % 128 == 4 * TILED_ROW_LANES, "the rows of a warp should use different banks");
};

/// Eight lanes share a row, so warps never wait for each other.
template <class Pixel, int STRETCH> DEVICE void blur_row_tile(const BlurJob &job, RowTiles<STRETCH> &tiles)
{
    constexpr int STEP = sizeof(Pixel), LANES = TILED_ROW_LANES;
    const int own = (unsigned)thread_id() % LANES, row = (unsigned)thread_id() / LANES;
    const int y = block_y() * TILED_ROWS + row, width = job.src.width, halo = job.radius * job.passes;
    const int left = block_x() * job.share, bytes = y < job.src.height ? lesser(job.share, width * STEP - left) : 0;

    if (left >= width * STEP || y - row >= job.src.height)
        return;

    // The line starts with the vector that holds the halo's first pixel.
    const int from = (left - halo * STEP) >> 4, end = bytes ? left + bytes + halo * STEP : 0,
              first = greater(from, 0) + own;
    Vector *const tile = tiles.row[row] + 1, *const loaded = tile + (first - from);
    const Vector *const src = (const Vector *)row_of(job.src, y) + first;
    Vector *const dst = (Vector *)(row_of(job.dst, y) + left) + own;
    Pixel *const pixels = (Pixel *)tile;
    const int zero = -from * (CUDA_VECTOR / STEP);

    move_vectors<RowTiles<STRETCH>::LOADED, LANES>(
        lesser((end + CUDA_VECTOR - 1) >> 4, vectors_in(job.src)) - first, [&](int v) -> auto & { return src[v]; },
        [&](int v) -> auto & { return loaded[v]; });
    sync_warp();
    for (int x = own; bytes && x < halo - left / STEP; x += LANES)
        pixels[zero - 1 - x] = pixels[zero + x];
    for (int x = own; x < end / STEP - width; x += LANES)
        pixels[zero + width + x] = pixels[zero + width - 1 - x];

    Line<STEP, 1, STRETCH> line = {(uint32_t *)tile + own * STRETCH, bytes - 4 * own * STRETCH, {}};

    line.blur(job, -halo * STEP & (CUDA_VECTOR - 1));
    line.put_back(true);
    sync_warp();
    move_vectors<TILED_ROW_SPAN(STRETCH) / CUDA_VECTOR, LANES>(
        ((bytes + CUDA_VECTOR - 1) >> 4) - own, [&](int v) -> auto & { return tile[own + v]; },
        [&](int v) -> auto & { return dst[v]; });
}

template <int STRETCH> DEVICE void blur_row_tiles_of(const BlurArgs &a)
{
    SHARED(RowTiles<STRETCH>, tiles);
    const BlurJob job = a.job[block_z()];

    if (job.src.step == 1)
        blur_row_tile<uint8_t>(job, tiles);
    else
        blur_row_tile<uint16_t>(job, tiles);
}

KERNEL(blur_row_tiles, BlurArgs, TILED_ROW_THREADS, 6) { blur_row_tiles_of<TILED_LONG>(a); }
KERNEL(blur_short_row_tiles, BlurArgs, TILED_ROW_THREADS, 8) { blur_row_tiles_of<TILED_SHORT>(a); }

KERNEL(blur_row_tiles_packed, BlurArgs, TILED_ROW_THREADS)
{
    SHARED(RowTiles<TILED_LONG>, tiles);
    blur_row_tile<uint32_t>(a.job[0], tiles);
}

/// A column of words is a line whose pixels have four bytes.
template <int STRETCH> DEVICE void blur_column_tile(const BlurArgs &a)
{
    constexpr int WORDS = 4 * TILED_VECTORS, ROWS_AT_ONCE = CUDA_THREADS / TILED_VECTORS;
    const BlurJob job = a.job[block_z()];
    const unsigned own = thread_id();
    const int left = block_x() * TILED_VECTORS, vectors = vectors_in(job.src) - left;
    const int top = block_y() * job.share, rows = lesser(job.share, job.src.height - top),
              halo = job.radius * job.passes;

    if (vectors <= 0 || rows <= 0)
        return;

    const int column = own % TILED_VECTORS, row = own / TILED_VECTORS;
    Vector *const tile = (Vector *)dynamic_shared() + TILED_VECTORS;
    CUDAPlane src = job.src;

    src.data += (left + column) * CUDA_VECTOR;
    move_vectors<TILED_COLUMN_SPAN(STRETCH) + TILED_COLUMN_REACH(STRETCH), ROWS_AT_ONCE>(
        column < vectors ? rows + 2 * halo - row : 0,
        [&](int down) -> auto & { return vector_at(src, 0, mirror(top - halo + row + down, src.height)); },
        [&](int down) -> auto & { return (tile + own)[down * TILED_VECTORS]; });

    const int word = own % WORDS, first = own / WORDS * STRETCH, count = word < 4 * vectors ? rows - first : 0;
    Line<4, WORDS, STRETCH> line = {(uint32_t *)tile + first * WORDS + word, 4 * (rows - first), {}};
    uint8_t *dst = (uint8_t *)&pixel_at<uint32_t>(job.dst, 4 * left + word, top + first);

    line.blur(job, 0);
#pragma unroll
    for (int i = 0; i < STRETCH; i++, dst += (uint32_t)job.dst.pitch)
        if (i < count)
            *(uint32_t *)dst = line.out[i];
}

KERNEL(blur_column_tiles, BlurArgs, CUDA_THREADS, 4) { blur_column_tile<TILED_LONG>(a); }
KERNEL(blur_short_column_tiles, BlurArgs, CUDA_THREADS) { blur_column_tile<TILED_SHORT>(a); }
