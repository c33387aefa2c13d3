/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A palette for each frame of a GIF: weighted k-means over the pixels that need paint.
 * A block does a whole frame. Choices never depend on a colour's slot, and sums are integers.
 */

#include "gif/pixel.cuh"

constexpr int MAX_BINS = GIF_SLOTS * 3 / 4, OWN = GIF_SLOTS / GIF_PALETTE_THREADS, ROUNDS = 3;
constexpr uint32_t OCCUPIED = 1 << 24;

static_assert(MAX_BINS + GIF_PALETTE_THREADS < GIF_SLOTS, "each thread may add a bin after the limit");

struct Workspace {
    uint32_t key[GIF_SLOTS]; ///< and later each bin's mean
    uint32_t nb_bins;
    uint64_t worst[GIF_MAX_COLOURS]; ///< for each seed: the error of a bin, then its RGB
    uint64_t error[9];               ///< for each depth
    uint32_t rgb[GIF_MAX_COLOURS];
    ColourAnd colour[GIF_MAX_COLOURS];
    GIFBin cluster[GIF_MAX_COLOURS];
};

/// The bins in a thread's slots. An empty one has no weight.
struct Points {
    Colour colour[OWN];
    uint32_t weight[OWN];
};

DEVICE int own_slot(int n) { return n * GIF_PALETTE_THREADS + thread_id(); }

/// Dither mends an error in lightness more cheaply than one in hue, so a palette cares more for hue.
DEVICE Colour point_of(uint32_t rgb)
{
    const Colour v = colour_of(rgb);

    return {{v.c[0], 1.4375F * v.c[1], 1.4375F * v.c[2]}};
}

/// Each step of coarseness drops a bit: of red, then blue, then green.
DEVICE uint32_t key_of(uint32_t rgb, int coarseness)
{
    return OCCUPIED | (rgb & ((0xff << (coarseness + 2) / 3 & 0xff) << 16 | (0xff << coarseness / 3 & 0xff) << 8 |
                              (0xff << (coarseness + 1) / 3 & 0xff)));
}

DEVICE void clear_keys(Workspace &w)
{
    for (int i = thread_id(); i < GIF_SLOTS; i += GIF_PALETTE_THREADS)
        w.key[i] = 0;
    if (!thread_id())
        w.nb_bins = 0;
    sync_block();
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

/// A block for each frame. It soon gives up on a filmed one.
KERNEL(gif_count_colours, GIFArgs, GIF_PALETTE_THREADS)
{
    SHARED(Workspace, w);

    clear_keys(w);
    for (int y = warp_id(); y < a.height && load_live(&w.nb_bins) <= GIF_MAX_COLOURS; y += GIF_PALETTE_THREADS / 32) {
        for (int x = lane_id(); x < a.width && load_live(&w.nb_bins) <= GIF_MAX_COLOURS; x += 32)
            if (const uint32_t argb = a.source[block_x()][y * a.pitch + x]; is_opaque(argb))
                slot_of(w, key_of(argb, 0));
    }
    sync_block();
    if (!thread_id())
        a.images[block_x()].is_exact = w.nb_bins <= GIF_MAX_COLOURS;
}

/// Calls visit() for the pixels that need paint, on every nth row, until it returns false.
template <class Visit> DEVICE void for_needy(const GIFArgs &a, const Rectangle &box, int nth, Visit visit)
{
    for (int y = warp_id() * nth; y < box.height; y += GIF_PALETTE_THREADS / 32 * nth) {
        const auto load = [&](int x) {
            return Record(a, block_x(), box.left + lesser(x, box.width - 1), box.top + y).load();
        };
        GIFPixel next = load(lane_id());

        for (int x = lane_id(); x < box.width; x += 32) {
            const GIFPixel pixel = next;

            next = load(x + 32);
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

/// The finest histogram that fits.
DEVICE void count_pixels(const GIFArgs &a, Workspace &w, const Rectangle &box, Points &points)
{
    GIFBin *bins = a.bins + block_x() * GIF_SLOTS;
    int coarseness = -1;
    bool fits;

    for (int i = thread_id(); i < GIF_SLOTS; i += GIF_PALETTE_THREADS)
        bins[i] = {};
    do {
        coarseness++;
        clear_keys(w);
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
        const int slot = own_slot(n);
        const uint32_t weight = load_live(&bins[slot].weight); // of at most 2^23 pixels

        points.weight[n] = weight ? weight : !!w.key[slot];
        w.key[slot] = weight ? mean_of(&bins[slot]) : w.key[slot] & RGB_BITS;
        points.colour[n] = point_of(w.key[slot]);
    }
}

/**
 * Each seed is the bin with the most error so far. Weights count to the power 3/4 in that, since a rare colour that is
 * far off shows more than its share. The palette doubles while that is worth its bytes.
 */
DEVICE int seed(const GIFArgs &a, Workspace &w, const Points &points, int &depth)
{
    float gap[OWN], claim[OWN];
    int count = 0;

#pragma unroll
    for (int n = 0; n < OWN; n++) {
        gap[n] = 1 << 26;
        claim[n] = exact_sqrt((float)points.weight[n] * exact_sqrt(points.weight[n]));
    }
    for (depth = 2;; depth++) {
        uint64_t error = 0;

        for (; count < (1 << depth) - 1; count++) {
            float most = 0;

#pragma unroll
            for (int n = 0; n < OWN; n++)
                most = greater(most, claim[n] * gap[n]);
            most = -warp_min(-most);
#pragma unroll
            for (int n = 0; n < OWN; n++)
                if (claim[n] * gap[n] == most && most > 0)
                    atomic_max(&w.worst[count], (uint64_t)bit_cast<uint32_t>(most) << 32 | w.key[own_slot(n)]);
            sync_block();
            if (!w.worst[count])
                break;

            const Colour chosen = point_of(w.worst[count]);

#pragma unroll
            for (int n = 0; n < OWN; n++)
                gap[n] = lesser(gap[n], norm(points.colour[n] - chosen));
        }
#pragma unroll
        for (int n = 0; n < OWN; n++)
            error += (uint64_t)points.weight[n] * ((uint32_t)gap[n] + (gap[n] > 0));
        if ((error = warp_sum(error)) && !lane_id())
            atomic_add(&w.error[depth], error);
        sync_block();
        if (depth == 8 || w.error[depth] <= (uint64_t)tolerance_of(a, block_x()) * GIF_UNIT * (36 << depth))
            return count;
    }
}

DEVICE void refine(Workspace &w, const Points &points, int count)
{
    const int own = thread_id();
    float least[OWN];
    int nearest[OWN] = {};

    if (own < count) {
        w.colour[own] = {point_of(w.rgb[own]), 0};
        w.cluster[own] = {};
    }
    sync_block();
#pragma unroll
    for (float &distance : least)
        distance = 0x1p40F;
    for (int i = 0; i < count; i++) {
        const Colour centre = ColourAnd(w.colour[i]).colour;

#pragma unroll
        for (int n = 0; n < OWN; n++) {
            const float distance = norm(points.colour[n] - centre);

            nearest[n] = distance < least[n] ? i : nearest[n];
            least[n] = lesser(least[n], distance);
        }
    }
#pragma unroll
    for (int n = 0; n < OWN; n++)
        if (points.weight[n])
            add(w.cluster[nearest[n]], w.key[own_slot(n)], points.weight[n]);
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
    count_pixels(a, w, Rectangle(image.box), points);

    const int count = seed(a, w, points, depth);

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
    }
}

/// Painting needs the best that each pixel can get, and has no time to look for it. |v - p|^2 is |v|^2 + |p|^2 - 2 v.p.
KERNEL(gif_find_nearest, GIFArgs, CUDA_THREADS)
{
    struct Palette {
        ColourAnd entry[CUDA_THREADS];
    };
    SHARED(Palette, palette);
    const GIFImage &image = a.images[block_z()];
    const Rectangle box(image.box);
    const int x = block_x() * 32 + lane_id(), top = (block_y() * (CUDA_THREADS / 32) + warp_id()) * GIF_NEAREST_ROWS;
    GIFPixel pixel[GIF_NEAREST_ROWS];
    Colour target[GIF_NEAREST_ROWS];
    float least[GIF_NEAREST_ROWS];

    if (thread_id() < image.count) {
        const Colour p = colour_of(image.rgb[thread_id()]);

        palette.entry[thread_id()] = {Colour{} - (p + p), norm(p)};
    }
    sync_block();
    if (x >= box.width || top >= box.height)
        return;
#pragma unroll
    for (int n = 0; n < GIF_NEAREST_ROWS; n++) {
        pixel[n] = Record(a, block_z(), box.left + x, box.top + lesser(top + n, box.height - 1)).load();
        target[n] = colour_of(pixel[n].target);
        least[n] = 0x1p40F;
    }
    for (int i = 0, count = image.count; i < count; i++) {
        const ColourAnd p = palette.entry[i];

#pragma unroll
        for (int n = 0; n < GIF_NEAREST_ROWS; n++)
            least[n] =
                lesser(least[n], mad(target[n].c[0], p.colour.c[0],
                                     mad(target[n].c[1], p.colour.c[1], mad(target[n].c[2], p.colour.c[2], p.extra))));
    }
#pragma unroll
    for (int n = 0; n < GIF_NEAREST_ROWS; n++) {
        pixel[n].nearest = image.is_exact ? 0 : bit_cast<uint32_t>(greater(least[n] + norm(target[n]), 0.0F)) >> 16;
        if (top + n < box.height)
            Record(a, block_z(), box.left + x, box.top + top + n).store(pixel[n]);
    }
}
