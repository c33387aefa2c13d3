/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The background model's first steps: a frame's cells, and what has happened to the picture as a whole.
 */

#include "core/vector.cuh"
#include "motion/cells.cuh"

KERNEL(model_sample, SampleArgs, CUDA_THREADS)
{
    const int x = cell_x(), y = cell_y();
    float mean[3];

    if (x >= a.width || y >= a.height)
        return;
#pragma unroll
    for (int k = 0; k < 3; k++) {
        const CUDAPlane &p = a.component[k];
        const int log2_w = k ? a.log2_w : 0, log2_h = k ? a.log2_h : 0;
        const int left = x << a.log2_cell >> log2_w,
                  right = lesser(left + greater(1 << a.log2_cell >> log2_w, 1), p.width);
        const int top = y << a.log2_cell >> log2_h,
                  bottom = lesser(top + greater(1 << a.log2_cell >> log2_h, 1), p.height);
        int sum = 0;

        if (a.bytes == 1 && a.log2_cell == 2 && p.step == 1 << log2_w &&
            (right - left) * p.step == 4) { // a word a row, as at 1080p
            const int offset = (uintptr_t)p.data % 2;
#pragma unroll
            for (int v = 0; v < 4; v++)
                sum = dot_u8x4(*(const uint32_t *)&row_of(p, lesser(top + v, bottom - 1))[left * p.step - offset],
                               top + v >= bottom ? 0
                               : p.step == 1     ? 0x01010101
                                                 : 0x00010001 << 8 * offset,
                               sum);
        } else {
            for (int v = top; v < bottom; v++)
                for (int u = left; u < right; u++)
                    sum += a.bytes == 1 ? row_of(p, v)[u * p.step]
                                        : *(const uint16_t *)&row_of(p, v)[u * p.step] >> a.shift;
        }
        mean[k] = (float)sum / (float)((right - left) * (bottom - top));
    }

    const auto row = [&](int k) {
        return mad(a.matrix[k][0], mean[0], mad(a.matrix[k][1], mean[1], mad(a.matrix[k][2], mean[2], a.matrix[k][3])));
    };

    a.cells[y * a.width + x] = {row(0), row(1), row(2), 0};
}

/// A block takes one vertical shift and a part of the points, and a thread one horizontal shift and a part of those.
KERNEL(model_try_shifts, ModelArgs, CUDA_THREADS)
{
    constexpr int PER_BLOCK = LATTICE_POINTS / SHAKE_PARTS, PER_THREAD = PER_BLOCK * SHAKE_SIDE / CUDA_THREADS;
    static_assert(PER_BLOCK == CUDA_THREADS, "a thread fetches one point");
    struct Points {
        int place[PER_BLOCK];
        uint32_t slope[PER_BLOCK];
    };
    SHARED(Points, points);
    // The points keep off the border. Each has a row and column of its own, so that thin lines are met.
    const int n = block_y() * PER_BLOCK + thread_id(), column = n % LATTICE, row = n / LATTICE;
    const int left = lesser(a.margin + 1, a.width / 4), top = lesser(a.margin + 1, a.height / 4);
    const int x = left + (column * LATTICE + row * 13 % LATTICE) * (a.width - 2 * left) / LATTICE_POINTS;
    const int y = top + (row * LATTICE + column * 13 % LATTICE) * (a.height - 2 * top) / LATTICE_POINTS;
    const int shift = thread_id() % SHAKE_SIDE, first = thread_id() / SHAKE_SIDE * PER_THREAD;
    int cost = 0;

    points.place[thread_id()] = (y + block_x()) * canvas_width(a) + x;
    points.slope[thread_id()] = frame_slope(a, x, y).bytes() | Slope{}.bytes() << 16;
    sync_block();
    if (shift > 2 * a.margin)
        return;
        // The distance from the frame's gradient, less that from none: a flat or unknown background has no say.
#pragma unroll 16
    for (int i = first; i < first + PER_THREAD; i++)
        cost = dot_u8x4(difference_u8x4(points.slope[i], a.slopes[points.place[i] + shift], 0), 0xffff0101, cost);
    atomic_add(&a.scene->costs[block_x()][shift], cost);
}

enum Count { LIGHTER, DARKER, SAME, EDGES, AGREEING, CHANGED, CHANGED_EDGES, LEVEL, COLOUR, NB_COUNTS };

struct Survey {
    uint64_t best; ///< the least cost, and below it its shift
    int counts[NB_COUNTS];
    int64_t sums[LATTICE_POINTS / 32][8];
    int bins[2][NOISE_BINS];
};

struct Point {
    ModelColour is, was;
    Slopes slopes;
    bool is_known, agrees;
};

DEVICE void add_up(int *total, int value)
{
    value = warp_sum(value);
    if (!lane_id())
        atomic_add(total, value);
}

DEVICE void count(int *total, bool condition)
{
    const int lanes = count_bits(lanes_where(condition));

    if (!lane_id())
        atomic_add(total, lanes);
}

/// The camera has moved only if another shift is clearly better than the last.
DEVICE View choose_shift(const ModelArgs &a, Survey &s)
{
    constexpr int BIAS = 1 << 30, ROWS = LATTICE_POINTS / SHAKE_SIDE;
    const int row = thread_id() / SHAKE_SIDE, column = thread_id() % SHAKE_SIDE;
    ModelScene &scene = *a.scene;
    int x = scene.shift[0], y = scene.shift[1], costs[SHAKE_SIDE / ROWS];
    const int staying = scene.costs[y][x], side = 2 * a.margin + 1;
    uint64_t best = ~0ULL;

#pragma unroll
    for (int n = 0; n < SHAKE_SIDE / ROWS; n++)
        costs[n] = scene.costs[n * ROWS + row][column];
    sync_block();
#pragma unroll
    for (int n = 0; n < SHAKE_SIDE / ROWS; n++) {
        if (n * ROWS + row < side && column < side)
            best = lesser(best, (uint64_t)(costs[n] + BIAS) << 32 | (n * LATTICE_POINTS + thread_id()));
        scene.costs[n * ROWS + row][column] = 0;
    }
    best = warp_min(best);
    if (!lane_id())
        atomic_min(&s.best, best);
    sync_block();

    const int least = (int)(s.best >> 32) - BIAS;

    if (least < 0 && staying - least > SHAKE_DOUBT - least / 10) {
        x = (uint32_t)s.best % SHAKE_SIDE;
        y = (uint32_t)s.best / SHAKE_SIDE;
    }
    if (!thread_id()) {
        scene.shift[0] = x;
        scene.shift[1] = y;
    }
    return View(a, x, y);
}

/// Each lane gets the warp's sum of value number lane % 8. In each step, two lanes trade the halves that they give up.
DEVICE int64_t warp_sums(int64_t (&v)[8])
{
#pragma unroll
    for (int half = 4; half; half /= 2) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            if (i >= half)
                continue;

            const int64_t given = v[i + half] + ((v[i] - v[i + half]) & -(int64_t) !!(lane_id() & half));

            v[i] += v[i + half] - given + shuffle(given, lane_id() ^ half);
        }
    }
    v[0] += shuffle(v[0], lane_id() ^ 8);
    return v[0] + shuffle(v[0], lane_id() ^ 16);
}

/// Fits a line from the background's luma to the frame's, and heeds outliers less and less. Values count in quarters.
DEVICE Light fit_light(const Point &p, Survey &s)
{
    constexpr float PRIOR = 9; ///< a variance below which the picture is flat, and the gain is the ratio of the means
    Light light = {1, 0, 1};

#pragma unroll 1
    for (int reach = 64; reach >= 2; reach /= 2) {
        const int w = (int)(256 / (1 + square((p.is.y - (p.was.y * light.gain + light.offset)) / reach)));
        const int x4 = (int)(4 * p.was.y), y4 = (int)(4 * p.is.y);
        const int terms[] = {1,
                             x4,
                             y4,
                             x4 * x4,
                             x4 * y4,
                             (int)(p.was.u * p.is.u + p.was.v * p.is.v),
                             (int)(square(p.was.u) + square(p.was.v)),
                             0};
        int64_t sums[8], total = 0;

#pragma unroll
        for (int i = 0; i < 8; i++)
            sums[i] = multiply_wide(w, terms[i], 0);

        const int64_t of_warp = warp_sums(sums);

        sync_block();
        if (lane_id() < 8)
            s.sums[warp_id()][lane_id()] = of_warp;
        sync_block();
#pragma unroll
        for (int i = 0; i < LATTICE_POINTS / 32; i += 4)
            total += s.sums[i + lane_id() / 8][lane_id() % 8];
        total += shuffle(total, lane_id() ^ 8);
        total += shuffle(total, lane_id() ^ 16);

        const float share = (float)total / shuffle((float)(total + 1), 0);
        const auto mean = [&](int i) { return shuffle(share, i); };
        const float x = mean(1) / 4, y = mean(2) / 4;

        light.gain =
            clamp((mean(4) / 16 - x * y + PRIOR * with_flare(y) / with_flare(x)) / (mean(3) / 16 - x * x + PRIOR),
                  0.25F, 4.0F);
        light.offset = y - light.gain * x;
        light.chroma_gain = clamp((mean(5) + PRIOR * light.gain) / (mean(6) + PRIOR), 0.0F, 4.0F);
    }
    return light;
}

constexpr int FIRST_BIN = (127 - 12) * 4; ///< the top bits of the float 2^-12

DEVICE void add_to_bin(int *bins, float value)
{
    atomic_add(&bins[clamp((bit_cast<int>(value) >> 21) - FIRST_BIN, 0, NOISE_BINS - 1)], 1);
}

/// The lower quartile, which a visitor who fills most of the view does not raise. It is 0 for too few values.
DEVICE float lower_quartile(const int *bins)
{
    constexpr int PER_LANE = NOISE_BINS / 32;
    int own = 0, bin = 0;

    sync_block();
#pragma unroll
    for (int i = 0; i < PER_LANE; i++)
        own += bins[lane_id() * PER_LANE + i];

    const int through = warp_prefix(own), total = shuffle(through, 31);
    int below = through - own;

#pragma unroll
    for (int i = 0; i < PER_LANE; i++)
        bin += (below += bins[lane_id() * PER_LANE + i]) <= total / 4;
    bin = warp_sum(bin);
    return total < LEAST_EDGES ? 0 : bit_cast<float>((bin + FIRST_BIN) << 21 | 1 << 20);
}

/// Judges the picture as a whole: its shift, its light and its noise. A thread has one point.
KERNEL(model_survey, ModelArgs, LATTICE_POINTS)
{
    SHARED(Survey, s);
    ModelScene &scene = *a.scene;
    const int x = (2 * lane_id() + 1) * a.width / (2 * LATTICE), y = (2 * warp_id() + 1) * a.height / (2 * LATTICE);
    Point p;

    if (thread_id() < 2 * NOISE_BINS)
        s.bins[thread_id() / NOISE_BINS][thread_id() % NOISE_BINS] = 0;
    if (thread_id() < NB_COUNTS)
        s.counts[thread_id()] = 0;
    if (!thread_id())
        s.best = ~0ULL;
    p.is = a.frame[in_frame(a, x, y)];

    const View view = choose_shift(a, s);

    p.was = a.background[view(x, y)];
    p.slopes = Slopes(a, view, x, y);
    if (!(p.is_known = p.was.seen >= 0))
        p.was = p.is;

    const float along = p.slopes.is.x * p.slopes.was.x + p.slopes.is.y * p.slopes.was.y;
    const float is_slope = p.slopes.is.squared(), was_slope = p.slopes.was.squared();

    // Within 18 degrees, and with at least a sixth of its contrast, it is the same edge.
    p.agrees = was_slope > EDGE_SLOPE && along > 0 && square(along) > 0.9F * is_slope * was_slope &&
               is_slope > 0.03F * was_slope;
    count(&s.counts[EDGES], was_slope > EDGE_SLOPE);
    count(&s.counts[AGREEING], p.agrees);
    count(&s.counts[LIGHTER], p.is.y > p.was.y + 3);
    count(&s.counts[DARKER], p.is.y < p.was.y - 3);
    count(&s.counts[SAME], p.was.y > 3 * FLARE && magnitude(p.is.y - p.was.y) <= 3);
    add_up(&s.counts[LEVEL], (int)p.is.y);
    add_up(&s.counts[COLOUR], (int)(square(p.was.u) + square(p.was.v)));
    sync_block();

    // A shadow leaves a part of the picture as it was, and a visitor hides its edges. Neither is a change of light.
    const int edges = s.counts[EDGES], agreeing = s.counts[AGREEING];
    const bool is_light = greater(s.counts[LIGHTER], s.counts[DARKER]) > LATTICE_POINTS * 3 / 5 &&
                          s.counts[SAME] < LATTICE_POINTS / 7 && (edges < LEAST_EDGES || 2 * agreeing > edges);
    const Light light = is_light ? fit_light(p, s) : Light{1, 0, 1};
    const ModelColour was = light(p.was);
    const bool differs =
        p.is_known && square(p.is.y - was.y) / square(LUMA_STEPS) +
                              (square(p.is.u - was.u) + square(p.is.v - was.v)) / square(CHROMA_STEPS) >
                          1;
    const float mismatch = p.slopes.mismatch(with_flare(p.is.y) / with_flare(was.y), light.gain);

    count(&s.counts[CHANGED], differs);
    count(&s.counts[CHANGED_EDGES], differs && p.agrees);
    add_to_bin(s.bins[0], mismatch);

    // Noise of variance v gives mismatches of mean 4 v, and their lower quartile is ln(4/3) of that.
    const float noise = lower_quartile(s.bins[0]) / (4 * 0.288F);
    const float edge = was_slope * square(light.gain);

    if (edge > 2 * EDGE_SLOPE + 16 * noise)
        add_to_bin(s.bins[1], mismatch / edge);

    const float edge_noise = 2 * lower_quartile(s.bins[1]);
    const int cells = a.width * a.height;

    if (thread_id())
        return;
    // As when the camera turns to infrared: at once a quarter of the picture has other colours, but the same edges.
    scene.is_new_light = s.counts[CHANGED] - scene.nb_changed > LATTICE_POINTS / 4 && edges >= LEAST_EDGES &&
                         5 * agreeing > 3 * edges && 4 * s.counts[CHANGED_EDGES] > agreeing;
    scene.nb_changed = scene.is_new_light ? 0 : s.counts[CHANGED];
    scene.gain = light.gain;
    scene.offset = light.offset;
    scene.chroma_gain = light.chroma_gain;
    scene.recent_gain *= (light.gain * 5 * FLARE + light.offset + FLARE) / (6 * FLARE); // as a dim cell sees it
    scene.recent_gain =
        scene.is_new_light
            ? 1
            : clamp(scene.recent_gain + (1 - scene.recent_gain) * a.elapsed / (LIGHT_TIME + a.elapsed), DARKEST, 1.0F);
    scene.noise = noise;
    scene.edge_noise = edge_noise;
    scene.scale =
        square(a.sensitivity * clamp((float)s.counts[LEVEL] / (LATTICE_POINTS * USUAL_LEVEL), LEAST_SCALE, 1.0F));
    scene.is_grey = s.counts[COLOUR] < GREY_CHROMA * LATTICE_POINTS;
    scene.is_calm &= a.age <= YOUNG_TIME && 1000 * scene.nb_flickering <= MOST_FLICKER * cells &&
                     1000 * scene.nb_covered <= MOST_COVERED * cells;
    scene.nb_flickering = scene.nb_covered = 0;
}
