/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * YuNet, a unit to a launch. A block keeps the 1x1 convolution of its tile in shared memory, and takes the 3x3 one from
 * there; so only what a unit gives out reaches global memory, and already pooled where the next one wants that.
 *
 * Every sum starts with its bias, and adds its products in the order of the weights, each by one fused multiply-add.
 */

#include "core/vector.cuh"
#include "faces/yunet_args.h"

constexpr int ROWS = (YUNET_TILE_HEIGHT + 2) / (YUNET_THREADS / 32); ///< of a thread, in the 1x1 convolution

struct alignas(8) Pair {
    float v[2];
};

template <int CHANNELS> struct alignas(16) Staged {
    YuNetWeights weights;
    union {
        float at[CHANNELS][YUNET_TILE_HEIGHT + 2][32];
        Pair pair[CHANNELS][YUNET_TILE_HEIGHT + 2][16];
    };
};

/// The block's place.
struct Tile {
    int index, left, top;
    YuNetView own, half;

    DEVICE explicit Tile(const YuNetArgs &a) : index(block_x() >= a.first_tiles)
    {
        own = either(a.own.view, index);
        half = either(a.half.view, index);

        const int number = block_x() - index * a.first_tiles, across = (own.width - 1) / YUNET_TILE_WIDTH + 1;

        left = number % across * YUNET_TILE_WIDTH;
        top = number / across * YUNET_TILE_HEIGHT;
    }

    /// The thread's pixels in the 1x1 convolution, which has the border.
    DEVICE int x() const { return left - 1 + lane_id(); }
    DEVICE int y(int row) const { return top - 1 + warp_id() * ROWS + row; }
    DEVICE bool has(int row) const
    {
        return (unsigned)x() < (unsigned)own.width && (unsigned)y(row) < (unsigned)own.height;
    }

    /// The first of its 2x2 pixels in the 3x3 convolution.
    DEVICE int quad_x() const { return left + 2 * (thread_id() % 16); }
    DEVICE int quad_y() const { return top + 2 * (thread_id() / 16); }
    DEVICE bool has_quad() const
    {
        return quad_x() < lesser(left + YUNET_TILE_WIDTH, own.width) &&
               quad_y() < lesser(top + YUNET_TILE_HEIGHT, own.height);
    }
};

DEVICE int place(const YuNetView &view, int x, int y) { return view.first + y * view.pitch + x; }

template <class T> DEVICE void stage(T &to, const T &from)
{
    for (int i = thread_id(); i < (int)(sizeof(T) / sizeof(Vector)); i += YUNET_THREADS)
        ((Vector *)&to)[i] = ((const Vector *)&from)[i];
}

template <int N> DEVICE void start_sums(float (&sum)[N], const float *bias)
{
#pragma unroll
    for (int k = 0; k < N; k++)
        sum[k] = bias[k];
}

template <int N> DEVICE void add_products(float (&sum)[N], const float *weight, float value)
{
#pragma unroll
    for (int k = 0; k < N; k++)
        sum[k] = mad(weight[k], value, sum[k]);
}

/// The 3x3 convolution pads with zeros, and not with the 1x1 convolution's bias.
template <int N> DEVICE void keep_sums(Staged<N> &s, const Tile &t, int row, const float (&sum)[N])
{
#pragma unroll
    for (int k = 0; k < N; k++)
        s.at[k][warp_id() * ROWS + row][lane_id()] = t.has(row) ? sum[k] : 0;
}

template <bool MERGES, int N> DEVICE void pointwise(const YuNetArgs &a, const Tile &t, Staged<N> &s)
{
    constexpr int AT_ONCE = 4; // channels whose loads are in flight together
    const int x = clamp(t.x(), 0, t.own.width - 1), inputs = t.y(0) < t.own.height ? a.inputs : 0;
    const float *in = a.in, *coarse = a.coarse;
    int at[ROWS], coarse_at[ROWS];
    float sum[ROWS][N];

    stage(s.weights, a.weights[block_y()]);
    sync_block();
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const int y = clamp(t.y(row), 0, t.own.height - 1);

        at[row] = place(t.own, x, y);
        coarse_at[row] = place(t.half, x / 2, y / 2);
        start_sums(sum[row], s.weights.bias);
    }
#pragma unroll 1
    for (int first = 0; first < inputs; first += AT_ONCE) {
        float value[AT_ONCE][ROWS];

#pragma unroll
        for (auto &v : value) {
#pragma unroll
            for (int row = 0; row < ROWS; row++)
                v[row] = MERGES ? in[at[row]] + coarse[coarse_at[row]] : in[at[row]];
            in += a.own.plane;
            coarse += MERGES ? a.half.plane : 0;
        }
#pragma unroll
        for (int n = 0; n < AT_ONCE * ROWS; n++)
            add_products(sum[n % ROWS], s.weights.pointwise[first + n / ROWS], value[n / ROWS][n % ROWS]);
    }
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        keep_sums(s, t, row, sum[row]);
    sync_block();
}

struct Quad {
    Pair row[2];
};

template <int N> DEVICE Quad depthwise(const Staged<N> &s, int channel)
{
    const YuNetTaps taps = s.weights.depthwise[channel];
    Pair around[4][2];
    Quad q;

#pragma unroll
    for (int n = 0; n < 8; n++)
        around[n / 2][n % 2] = s.pair[channel][2 * (thread_id() / 16) + n / 2][thread_id() % 16 + n % 2];
#pragma unroll
    for (int n = 0; n < 4; n++) {
        float sum = taps.bias;

#pragma unroll
        for (int k = 0; k < 9; k++)
            sum = mad(taps.tap[k], around[n / 2 + k / 3][(n % 2 + k % 3) / 2].v[(n % 2 + k % 3) % 2], sum);
        q.row[n / 2].v[n % 2] = sum;
    }
    return q;
}

DEVICE void finish_unit(const YuNetArgs &a, const Tile &t, const Staged<YUNET_GROUP> &s)
{
    const int at = place(t.own, t.quad_x(), t.quad_y()), pooled_at = place(t.half, t.quad_x() / 2, t.quad_y() / 2);

    if (!t.has_quad())
        return;
#pragma unroll 4
    for (int k = 0; k < YUNET_GROUP; k++) {
        const int channel = block_y() * YUNET_GROUP + k;
        Quad q = depthwise(s, k);
        float most = 0;

#pragma unroll
        for (int row = 0; row < 2; row++) {
#pragma unroll
            for (float &v : q.row[row].v)
                most = greater(most, v = greater(v, 0.0F));
            if (a.out)
                *(Pair *)&a.out[channel * a.own.plane + at + row * t.own.pitch] = q.row[row];
        }
        if (a.pooled)
            a.pooled[channel * a.half.plane + pooled_at] = most;
    }
}

/// The first convolution, which has a stride of 2, and the first unit.
KERNEL(yunet_stem, YuNetArgs, YUNET_THREADS)
{
    struct alignas(16) Stem : YuNetStem {};
    SHARED(Staged<YUNET_GROUP>, s);
    SHARED(Stem, stem);
    const Tile t(a);
    const CUDAPlane picture = either(a.picture, t.index);

    stage(s.weights, *a.weights);
    stage<YuNetStem>(stem, *a.stem);
    sync_block();
#pragma unroll 1
    for (int row = 0; row < ROWS; row++) {
        float first[YUNET_GROUP], sum[YUNET_GROUP];
        uint32_t pixel[9];

        sync_warp(); // or the compiler would hold all 720 weights in registers across this loop
#pragma unroll
        for (int k = 0; k < 9; k++) {
            const unsigned x = 2 * t.x() - 1 + k % 3, y = 2 * t.y(row) - 1 + k / 3;

            pixel[k] =
                x < (unsigned)picture.width && y < (unsigned)picture.height ? pixel_at<uint32_t>(picture, x, y) : 0;
        }
        start_sums(first, stem.bias);
        start_sums(sum, s.weights.bias);
        if (t.has(row)) {
#pragma unroll
            for (int n = 0; n < 27; n++)
                add_products(first, stem.tap[n % 9][n / 9], (float)(pixel[n % 9] >> 8 * (n / 9) & 255));
#pragma unroll
            for (int k = 0; k < YUNET_GROUP; k++)
                add_products(sum, s.weights.pointwise[k], greater(first[k], 0.0F));
        }
        keep_sums(s, t, row, sum);
    }
    sync_block();
    finish_unit(a, t, s);
}

template <bool MERGES> DEVICE void run_unit(const YuNetArgs &a)
{
    SHARED(Staged<YUNET_GROUP>, s);
    const Tile t(a);

    pointwise<MERGES>(a, t, s);
    finish_unit(a, t, s);
}

KERNEL(yunet_unit, YuNetArgs, YUNET_THREADS, 3) { run_unit<false>(a); }
KERNEL(yunet_merge, YuNetArgs, YUNET_THREADS, 3) { run_unit<true>(a); }

/// The three heads of a stride, as one unit. Only the cells that can reach the least score leave the GPU.
KERNEL(yunet_head, YuNetArgs, YUNET_THREADS)
{
    SHARED(Staged<YUNET_OUTPUTS>, s);
    const Tile t(a);
    Quad q[YUNET_OUTPUTS];

    pointwise<false>(a, t, s);
    if (!t.has_quad())
        return;
#pragma unroll
    for (int k = 0; k < YUNET_OUTPUTS; k++)
        q[k] = depthwise(s, k);
#pragma unroll
    for (int n = 0; n < 4; n++) {
        YuNetCell c = {(uint8_t)t.index,
                       (uint8_t)a.log2_stride,
                       (uint16_t)(t.quad_x() + n % 2),
                       (uint16_t)(t.quad_y() + n / 2),
                       {}};

#pragma unroll
        for (int k = 0; k < YUNET_OUTPUTS; k++)
            c.output[k] = q[k].row[n / 2].v[n % 2];
        if (c.x < t.own.width && c.y < t.own.height && c.output[YUNET_CLASS] >= a.least_logit &&
            c.output[YUNET_OBJECT] >= a.least_logit)
            a.cells[atomic_add(a.nb_cells, 1U)] = c;
    }
}
