/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A palette for each frame of a GIF: weighted k-means over the pixels that need paint.
 * A block does a whole frame. Choices never depend on a colour's slot, and sums are integers.
 */

#include "gif/pixel.cuh"

constexpr int MAX_BINS = GIF_SLOTS * 3 / 4, OWN = GIF_SLOTS / GIF_PALETTE_THREADS, ROUNDS = 6;
constexpr uint32_t OCCUPIED = 1 << 24;

static_assert(MAX_BINS + GIF_PALETTE_THREADS < GIF_SLOTS, "each thread may add a bin after the limit");

struct Workspace {
    uint32_t key[GIF_SLOTS];
    uint32_t nb_bins;
    uint64_t worst[GIF_MAX_COLOURS]; ///< for each seed: the error of a bin, then its RGB
    uint64_t error[9];               ///< for each depth
    uint32_t rgb[GIF_MAX_COLOURS];
    Short4 colour[GIF_MAX_COLOURS];
    GIFBin cluster[GIF_MAX_COLOURS];
};

/// The bins in a thread's slots. An empty one has no weight.
struct Points {
    uint32_t rgb[OWN];
    uint64_t weight[OWN];
};

/// Each step of coarseness drops a bit: of blue, then red, then green.
DEVICE uint32_t key_of(uint32_t rgb, int coarseness)
{
    return OCCUPIED | (rgb & ((0xff << (coarseness + 1) / 3 & 0xff) << 16 | (0xff << coarseness / 3 & 0xff) << 8 |
                              (0xff << (coarseness + 2) / 3 & 0xff)));
}

DEVICE int slot_of(Workspace &w, uint32_t key)
{
    for (uint32_t slot = key * 0x9e3779b1 / (0x100000000 / GIF_SLOTS);; slot = (slot + 1) % GIF_SLOTS) {
        uint32_t found = load_live(&w.key[slot]);

        if (!found && !(found = atomic_claim(&w.key[slot], key)))
            atomic_add(&w.nb_bins, 1U);
        if (!found || found == key)
            return slot;
    }
}

/// Calls visit() for the pixels that need paint, on every nth row, until it returns false.
template <class Visit> DEVICE void for_needy(const GIFArgs &a, const Rectangle &box, int nth, Visit visit)
{
    for (int y = warp_id() * nth; y < box.height; y += GIF_PALETTE_THREADS / 32 * nth) {
        for (int x = lane_id(); x < box.width; x += 32) {
            const GIFPixel pixel = Record(a, block_x(), box.left + x, box.top + y).load();

            if (pixel.need && !visit(pixel))
                return;
        }
    }
}

DEVICE void add(GIFBin &bin, uint32_t rgb, uint64_t weight)
{
    atomic_add(&bin.weight, weight);
#pragma unroll
    for (int k = 0; k < 3; k++)
        atomic_add(&bin.sum[k], weight * (rgb >> 8 * k & 0xff));
}

DEVICE_OUTLINE uint32_t mean_of(const GIFBin *bin)
{
    const uint64_t weight = load_live(&bin->weight);
    uint32_t rgb = 0;

#pragma unroll 1
    for (int k = 0; k < 3; k++)
        rgb |= (load_live(&bin->sum[k]) + weight / 2) / weight << 8 * k;
    return rgb;
}

/// The finest histogram that fits. Returns its coarseness.
DEVICE int count_pixels(const GIFArgs &a, Workspace &w, const Rectangle &box, Points &points)
{
    GIFBin *bins = a.bins + block_x() * GIF_SLOTS;
    int coarseness = -1;
    bool fits;

    do {
        coarseness++;
        for (int i = thread_id(); i < GIF_SLOTS; i += GIF_PALETTE_THREADS) {
            w.key[i] = 0;
            bins[i] = {};
        }
        if (!thread_id())
            w.nb_bins = 0;
        sync_block();
        for_needy(a, box, 1, [&](const GIFPixel &pixel) {
            slot_of(w, key_of(pixel.target, coarseness));
            return load_live(&w.nb_bins) <= MAX_BINS;
        });
        sync_block();
        fits = w.nb_bins <= MAX_BINS;
        sync_block();
    } while (!fits);
    for_needy(a, box, (box.width * box.height >> 22) + 1, [&](const GIFPixel &pixel) {
        add(bins[slot_of(w, key_of(pixel.target, coarseness))], pixel.target, pixel.need);
        return true;
    });
    sync_block();
#pragma unroll
    for (int n = 0; n < OWN; n++) {
        const int slot = n * GIF_PALETTE_THREADS + thread_id();
        const uint64_t weight = load_live(&bins[slot].weight);

        points.rgb[n] = weight ? mean_of(&bins[slot]) : w.key[slot] & RGB_BITS;
        points.weight[n] = weight ? weight : !!w.key[slot];
    }
    return coarseness;
}

/// Each seed is the bin with the most error so far. The palette doubles while that is worth its bytes.
DEVICE int seed(const GIFArgs &a, Workspace &w, const Points &points, int &depth)
{
    int gap[OWN], count = 0;

#pragma unroll
    for (int &g : gap)
        g = 1 << 26;
    for (depth = 2;; depth++) {
        uint64_t error = 0;

        for (; count < (1 << depth) - 1; count++) {
            uint64_t worst = 0;

#pragma unroll
            for (int n = 0; n < OWN; n++)
                worst = greater(worst, lesser<uint64_t>(points.weight[n] * gap[n], ~0ULL >> 24) << 24 | points.rgb[n]);
            if (warp_any(worst >> 24) && (worst = ~warp_min(~worst)) && !lane_id())
                atomic_max(&w.worst[count], worst);
            sync_block();
            if (!(worst = w.worst[count]))
                break;
#pragma unroll
            for (int n = 0; n < OWN; n++)
                gap[n] = lesser(gap[n], norm(colour_of(points.rgb[n]) - colour_of(worst)));
        }
#pragma unroll
        for (int n = 0; n < OWN; n++)
            error += points.weight[n] * gap[n];
        if (error)
            atomic_add(&w.error[depth], error);
        sync_block();
        if (depth == 8 || w.error[depth] <= (uint64_t)a.tolerance * 64 * 4 * (24 << depth))
            return count;
    }
}

DEVICE void refine(Workspace &w, const Points &points, int count)
{
    const int own = thread_id();

    if (own < count) {
        w.colour[own] = shorten(colour_of(w.rgb[own]));
        w.cluster[own] = {};
    }
    sync_block();
#pragma unroll
    for (int n = 0; n < OWN; n++)
        if (points.weight[n])
            add(w.cluster[nearest_of(w.colour, count, colour_of(points.rgb[n]))], points.rgb[n], points.weight[n]);
    sync_block();
    if (own < count && w.cluster[own].weight)
        w.rgb[own] = mean_of(&w.cluster[own]);
}

KERNEL(gif_choose_palettes, GIFArgs, GIF_PALETTE_THREADS)
{
    SHARED(Workspace, w);
    GIFImage &image = a.images[block_x()];
    const int own = thread_id();
    Points points;
    int depth;

    if (!image.box.area)
        return;
    if (own < GIF_MAX_COLOURS)
        w.worst[own] = 0;
    if (own < 9)
        w.error[own] = 0;
    const int coarseness = count_pixels(a, w, Rectangle(image.box), points), count = seed(a, w, points, depth);

    if (own < count)
        w.rgb[own] = w.worst[own] & RGB_BITS;
#pragma unroll 1
    for (int round = 0; round < ROUNDS && w.error[depth]; round++)
        refine(w, points, count);
    if (own < count)
        image.rgb[own] = w.rgb[own];
    if (!own) {
        image.depth = depth;
        image.count = count;
        image.is_exact = !a.tolerance && !coarseness && !w.error[depth];
    }
}

/// Painting needs the best that each pixel can get, and has no time to look for it.
KERNEL(gif_find_nearest, GIFArgs, CUDA_THREADS)
{
    struct Palette {
        Short4 colour[CUDA_THREADS];
    };
    SHARED(Palette, palette);
    const GIFImage &image = a.images[block_z()];

    if (thread_id() < image.count)
        palette.colour[thread_id()] = shorten(colour_of(image.rgb[thread_id()]));
    sync_block();
    if (!Rectangle(image.box).holds(tile_x(), tile_y()))
        return;
    const Record record(a, block_z(), tile_x(), tile_y());
    GIFPixel pixel = record.load();

    pixel.nearest = nearest_of(palette.colour, image.count, colour_of(pixel.target));
    record.store(pixel);
}
