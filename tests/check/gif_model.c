/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A model of gif_cuda's plan for each image, and of the file around it.
 */

#include <math.h>
#include <string.h>

#include "gif_model.h"

#define OPAQUE   0xff000000
#define MAX_BINS 3072
#define FOR_BOX(m)                               \
    for (int y = (m)->top; y < (m)->bottom; y++) \
        for (int x = (m)->left; x < (m)->right; x++)

typedef struct Bin {
    uint32_t key, rgb;
    int64_t weight, sum[3], gap;
} Bin;

static uint32_t near(const AVFrame *f, int x, int y)
{
    return get_argb(f, av_clip(x, 0, f->width - 1), av_clip(y, 0, f->height - 1));
}

static void add(Bin *bin, uint32_t rgb, int64_t weight)
{
    bin->weight += weight;
    bin->rgb = 0;
    for (int k = 0; k < 3; k++) {
        bin->sum[k] += weight * (rgb >> 8 * k & 255);
        bin->rgb |= (bin->sum[k] + bin->weight / 2) / bin->weight << 8 * k;
    }
}

static void analyse(const GIFModel *m, ModelPixel *p, AVFrame *const *clip, int x, int y)
{
    static const int around[6][2] = {{0, 0}, {0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    int sum = 0, squares = 0, calm;
    Bin mean = {0};

    for (int n = 0; n < 25; n++) {
        const int luma = ycc(near(*clip, x + n % 5 - 2, y + n / 5 - 2)).c[0] / 4;

        sum += luma;
        squares += luma * luma;
    }
    calm = FFMAX(4096 * 48 / (48 + (25 * squares - sum * sum) / 10000), 1);
    for (int n = 0; n <= 8 && clip[n] && near(clip[n], x, y) >> 31; n++) {
        int64_t change = 0;

        for (int i = 0; i < 6; i++)
            change += ycc_distance(ycc(near(*clip, x + around[i][0], y + around[i][1])),
                                   ycc(near(clip[n], x + around[i][0], y + around[i][1])));
        if (change * (int)sqrt(calm) > 480LL * m->tolerance)
            break;
        add(&mean, near(clip[n], x, y), 1);
    }
    p->target = mean.weight ? OPAQUE | mean.rgb : 0;
    p->weight = m->tolerance ? (int)sqrt(calm * mean.weight) : 64;
}

static int64_t staleness(const ModelPixel *p)
{
    return !p->target   ? 0
           : !p->shadow ? 1 << 24
                        : FFMIN(p->weight * ycc_distance(ycc(p->target), ycc(p->shadow)) / 64, 1 << 24);
}

static void grow_box(GIFModel *m, int x, int y)
{
    m->left   = FFMIN(m->left, x);
    m->top    = FFMIN(m->top, y);
    m->right  = FFMAX(m->right, x + 1);
    m->bottom = FFMAX(m->bottom, y + 1);
}

static void find_box(GIFModel *m, AVFrame *const *clip, int is_first)
{
    int64_t *gain = scratch(m->width * m->height, sizeof(*gain)), *tile = scratch(m->width * m->height, sizeof(*tile));
    const int disposed = m->disposes, corner[2] = {m->left, m->top};

    m->left = m->top = INT_MAX;
    m->right = m->bottom = m->disposes = 0;
    FOR_PIXELS(*clip) {
        ModelPixel *p = &m->pixels[y * m->width + x];
        int vanishes;

        analyse(m, p, clip, x, y);
        vanishes = p->target && clip[1] && !(get_argb(clip[1], x, y) >> 31);
        m->disposes |= vanishes;
        tile[y / 4 * m->width + x / 8] += gain[y * m->width + x] =
            vanishes ? 1 << 24 : FFMAX(staleness(p) - m->tolerance * 7 / 2, 0);
    }
    FOR_PIXELS(*clip)
        if (gain[y * m->width + x] && tile[y / 4 * m->width + x / 8] > 64LL * m->tolerance)
            grow_box(m, x, y);
    if (is_first || (m->right && !m->tolerance)) {
        grow_box(m, 0, 0);
        grow_box(m, m->width - 1, m->height - 1);
    }
    if (disposed)
        grow_box(m, corner[0], corner[1]);
    FOR_BOX(m) {
        ModelPixel *p       = &m->pixels[y * m->width + x];
        const int64_t stale = staleness(p);
        const int repaints  = stale > m->tolerance * 7 / 2;

        p->need   = repaints ? FFMAX(p->weight * stale / (stale + 7 * m->tolerance), 1) : p->target && !m->tolerance;
        p->shadow = m->disposes ? 0 : repaints ? p->target : p->shadow;
    }
}

/// @return the number of bins, or more than MAX_BINS
static int count_bins(const GIFModel *m, Bin *bins, int coarseness)
{
    uint32_t mask = 0xffffff;
    int count     = 0;

    for (int i = 0; i < coarseness; i++)
        mask &= ~(1U << ((const int[]){0, 16, 8}[i % 3] + i / 3));
    FOR_BOX(m) {
        const ModelPixel *p = &m->pixels[y * m->width + x];
        int i               = 0;

        if (!p->need)
            continue;
        while (i < count && bins[i].key != (p->target & mask))
            i++;
        if (i == MAX_BINS)
            return i + 1;
        if (i == count)
            bins[count++] = (Bin){p->target & mask, .gap = 1 << 26};
        add(&bins[i], p->target, p->need);
    }
    return count;
}

static int add_seed(GIFModel *m, Bin *bins, int nb_bins)
{
    uint64_t worst = 0;

    for (const Bin *b = bins; b < bins + nb_bins; b++)
        worst = FFMAX(worst, (uint64_t)FFMIN(b->weight * b->gap, (1LL << 40) - 1) << 24 | b->rgb);
    if (!(worst >> 24))
        return 0;
    m->palette[m->count++] = worst & 0xffffff;
    for (Bin *b = bins; b < bins + nb_bins; b++)
        b->gap = FFMIN(b->gap, ycc_distance(ycc(b->rgb), ycc(worst)));
    return 1;
}

static void move_to_means(GIFModel *m, const Bin *bins, int nb_bins)
{
    Bin cluster[256] = {0};

    for (const Bin *b = bins; b < bins + nb_bins; b++) {
        int best = 0;

        for (int i = 1; i < m->count; i++)
            if (ycc_distance(ycc(b->rgb), ycc(m->palette[i])) < ycc_distance(ycc(b->rgb), ycc(m->palette[best])))
                best = i;
        add(&cluster[best], b->rgb, b->weight);
    }
    for (int i = 0; i < m->count; i++)
        m->palette[i] = cluster[i].weight ? cluster[i].rgb : m->palette[i];
}

static void choose_palette(GIFModel *m)
{
    Bin *bins      = scratch(MAX_BINS, sizeof(*bins));
    int coarseness = 0, nb_bins;
    int64_t error;

    while ((nb_bins = count_bins(m, bins, coarseness)) > MAX_BINS)
        coarseness++;
    memset(m->palette, 0, sizeof(m->palette));
    m->count = 0;
    m->depth = 1;
    do {
        m->depth++;
        while (m->count < (1 << m->depth) - 1 && add_seed(m, bins, nb_bins))
            continue;
        error = 0;
        for (int i = 0; i < nb_bins; i++)
            error += bins[i].weight * bins[i].gap;
    } while (m->depth < 8 && error > 256LL * m->tolerance * (24 << m->depth));
    for (int round = 0; round < 6; round++)
        move_to_means(m, bins, nb_bins);
    m->is_exact = !m->tolerance && !coarseness && !error;
}

static void put_bytes(ModelGIF *gif, uint64_t value, int count)
{
    for (; count--; value >>= 8)
        gif->bytes[gif->size++] = value;
}

static void write_image(ModelGIF *gif, const GIFModel *m)
{
    put_bytes(gif, 0x04f921 | (m->disposes ? 9 : 5) << 24 | (uint64_t)m->count << 48, 8);
    put_bytes(gif, ',', 1);
    put_bytes(gif, m->left | m->top << 16, 4);
    put_bytes(gif, (m->right - m->left) | (m->bottom - m->top) << 16, 4);
    put_bytes(gif, 127 + m->depth, 1);
    for (int i = 0; i < 3 << m->depth; i++)
        put_bytes(gif, m->palette[i / 3] >> (16 - i % 3 * 8), 1);
    put_bytes(gif, m->depth, 1);
    for (size_t i = 0, size = (m->bits + 7) / 8; i < size; i++) {
        if (i % 255 == 0)
            put_bytes(gif, FFMIN(size - i, 255), 1);
        put_bytes(gif, m->codes[i], 1);
    }
    put_bytes(gif, 0, 1);
}

ModelGIF model_gif(AVFrame *const *clip, int quality)
{
    const int lambda = 16 + (100 - quality) * (100 - quality) * 8 / 5, area = (*clip)->width * (*clip)->height;
    GIFModel m = {(*clip)->width, (*clip)->height, lambda, quality < 100 ? lambda : 0,
                  scratch(area, sizeof(ModelPixel))};
    ModelGIF gif;
    int frames = 0;

    while (clip[frames])
        frames++;
    gif = (ModelGIF){scratch(frames, 2 * area + 1000), 0, scratch(frames + 1, sizeof(AVFrame *))};
    put_bytes(&gif, 0x613938464947, 6);
    put_bytes(&gif, m.width | m.height << 16 | 0x70ULL << 32, 7);
    for (int n = 0; n < frames; n++) {
        find_box(&m, clip + n, !n);
        if (m.right) {
            choose_palette(&m);
            model_paint(&m);
            write_image(&gif, &m);
        }
        gif.canvas[n] = new_picture(AV_PIX_FMT_RGB32, m.width, m.height);
        FOR_PIXELS(*clip)
            put_argb(gif.canvas[n], x, y, m.pixels[y * m.width + x].canvas);
        FOR_BOX(&m)
            m.pixels[y * m.width + x].canvas *= !m.disposes;
    }
    return gif;
}
