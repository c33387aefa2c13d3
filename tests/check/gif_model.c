/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A model of gif_cuda's plan for each image, and of the file around it.
 */

#include <math.h>
#include <string.h>

#include "gif_model.h"

#define OPAQUE   0xff000000
#define MAX_BINS 6144
#define FOR_BOX(m)                               \
    for (int y = (m)->top; y < (m)->bottom; y++) \
        for (int x = (m)->left; x < (m)->right; x++)

typedef struct Bin {
    uint32_t key, rgb;
    int64_t weight, sum[3];
    Shade point;
    float gap;
} Bin;

Shade shade(uint32_t rgb)
{
    static const float mixes[3][3] = {{0.3F, 0.622F, 0.078F}, {0.23F, 0.692F, 0.078F}, {0.243F, 0.205F, 0.552F}};
    float cone[3]                  = {0};

    for (int k = 0; k < 3; k++) {
        float inverse;

        for (int i = 2; i >= 0; i--)
            cone[k] = fmaf(mixes[k][i], powf((rgb >> (16 - 8 * i) & 255) + 10, 2), cone[k]);
        inverse = av_int2float(0x5f376000 - av_float2int(cone[k]) / 2);
        for (int step = 0; step < 2; step++)
            inverse *= fmaf(-cone[k] / 2 * inverse, inverse, 1.5F);
        cone[k] *= inverse;
    }
    return (Shade){
        {8 * (cone[0] + cone[1]), (16 * cone[2] - 8 * (cone[0] + cone[1])) * 1.25F, 90 * (cone[0] - cone[1])}};
}

static Shade for_palette(uint32_t rgb)
{
    const Shade s = shade(rgb);

    return (Shade){{s.c[0], s.c[1] * 1.4375F, s.c[2] * 1.4375F}};
}

int rough(uint32_t rgb, int k)
{
    static const int matrix[3][3] = {{5, 9, 2}, {-2, -5, 7}, {7, -6, -1}};

    return matrix[k][0] * (int)(rgb >> 16 & 255) + matrix[k][1] * (int)(rgb >> 8 & 255) +
           matrix[k][2] * (int)(rgb & 255);
}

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
    int sum = 0, squares = 0;
    float visibility, root;
    Bin mean = {0};

    for (int n = 0; n < 25; n++) {
        const int luma = rough(near(*clip, x + n % 5 - 2, y + n / 5 - 2), 0) / 4;

        sum += luma;
        squares += luma * luma;
    }
    visibility = sqrtf(280000 / (float)(280000 + 25 * squares - sum * sum));
    for (int n = 0; n <= 16 && clip[n] && near(clip[n], x, y) >> 31; n++) {
        double change = 0;

        for (int i = 0; i < 18; i++)
            change += pow(rough(near(*clip, x + around[i / 3][0], y + around[i / 3][1]), i % 3) -
                              rough(near(clip[n], x + around[i / 3][0], y + around[i / 3][1]), i % 3),
                          2);
        if (change > 2.25F * (float)m->tolerance / visibility)
            break;
        add(&mean, near(clip[n], x, y), 1);
    }
    root           = sqrtf(mean.weight);
    p->last_target = p->target;
    p->target      = mean.weight ? OPAQUE | mean.rgb : 0;
    p->weight      = fmaxf(32 * visibility * (mean.weight ? root * sqrtf(sqrtf(root)) : 1), 1);
}

static int64_t staleness(const ModelPixel *p)
{
    return !p->target || p->target == p->shadow ? 0
           : !p->shadow
               ? 1 << 24
               : av_clipf(shade_distance(shade(p->target), shade(p->shadow)) * (float)p->weight / 32, 1, 1 << 24);
}

static void grow_box(GIFModel *m, int x, int y)
{
    m->left   = FFMIN(m->left, x);
    m->top    = FFMIN(m->top, y);
    m->right  = FFMAX(m->right, x + 1);
    m->bottom = FFMAX(m->bottom, y + 1);
}

static void find_box(GIFModel *m, AVFrame *const *clip, int is_whole)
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
            vanishes ? 1 << 24 : FFMAX(staleness(p) - m->tolerance * 5 / 4, 0);
    }
    FOR_PIXELS(*clip)
        if (gain[y * m->width + x] && tile[y / 4 * m->width + x / 8] > 20LL * m->tolerance)
            grow_box(m, x, y);
    if (is_whole) {
        grow_box(m, 0, 0);
        grow_box(m, m->width - 1, m->height - 1);
    }
    if (disposed)
        grow_box(m, corner[0], corner[1]);
    FOR_BOX(m) {
        ModelPixel *p      = &m->pixels[y * m->width + x];
        const int repaints = staleness(p) > m->tolerance * 5 / 4;

        p->need   = repaints ? p->weight : p->target && !m->tolerance;
        p->shadow = m->disposes ? 0 : repaints ? p->target : p->shadow;
    }
}

/// @return the number of bins, or more than MAX_BINS
static int count_bins(const GIFModel *m, Bin *bins, int coarseness)
{
    static uint16_t bin_of[1 << 24];
    uint32_t mask = 0xffffff;
    int count     = 0;

    for (int i = 0; i < coarseness; i++)
        mask &= ~(1U << ((const int[]){16, 0, 8}[i % 3] + i / 3));
    FOR_BOX(m) {
        const ModelPixel *p = &m->pixels[y * m->width + x];
        uint16_t *last_bin  = &bin_of[p->target & mask];
        int i;

        if (!p->need)
            continue;
        i = *last_bin = *last_bin < count && bins[*last_bin].key == (p->target & mask) ? *last_bin : count;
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
    uint32_t rgb = 0;
    float most   = 0;
    Shade seed;

    for (const Bin *b = bins; b < bins + nb_bins; b++) {
        const float claim = sqrtf((float)b->weight * sqrtf(b->weight)) * b->gap;

        if (claim > most || (claim == most && b->rgb > rgb)) {
            most = claim;
            rgb  = b->rgb;
        }
    }
    if (!most)
        return 0;
    m->palette[m->count++] = rgb;
    seed                   = for_palette(rgb);
    for (Bin *b = bins; b < bins + nb_bins; b++)
        b->gap = fminf(b->gap, shade_distance(b->point, seed));
    return 1;
}

static void move_to_means(GIFModel *m, const Bin *bins, int nb_bins)
{
    Bin cluster[256] = {0};
    float distance[256];

    for (int i = 0; i < m->count; i++)
        cluster[i].point = for_palette(m->palette[i]);
    for (const Bin *b = bins; b < bins + nb_bins; b++) {
        int best = 0;

        for (int i = 0; i < m->count; i++)
            if ((distance[i] = shade_distance(b->point, cluster[i].point)) < distance[best])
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
    for (int i = 0; i < nb_bins; i++)
        bins[i].point = for_palette(bins[i].rgb);
    memset(m->palette, 0, sizeof(m->palette));
    m->count = 0;
    m->depth = 1;
    do {
        m->depth++;
        while (m->count < (1 << m->depth) - 1 && add_seed(m, bins, nb_bins))
            continue;
        error = 0;
        for (int i = 0; i < nb_bins; i++)
            error += bins[i].weight * ((int64_t)bins[i].gap + (bins[i].gap > 0));
    } while (m->depth < 8 && error > 1152LL * m->tolerance << m->depth);
    for (int round = 0; round < 3; round++)
        move_to_means(m, bins, nb_bins);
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

static int has_few_colours(const AVFrame *f)
{
    uint32_t seen[256];
    int count = 0;

    FOR_PIXELS(f) {
        int i = 0;

        seen[count] = get_argb(f, x, y) & 0xffffff;
        while (seen[i] != seen[count])
            i++;
        if (i == count && get_argb(f, x, y) >> 31 && ++count > 255)
            return 0;
    }
    return 1;
}

static int lambda_of(int quality)
{
    return quality >= 85   ? 600 + 104 * (100 - quality)
           : quality >= 75 ? 2160 + 360 * (85 - quality)
           : quality >= 55 ? 5760 + 540 * (75 - quality)
           : quality >= 30 ? 16560 + 800 * (55 - quality)
                           : 36560 + 39440 * (30 - quality) / 29;
}

ModelGIF model_gif(AVFrame *const *clip, int quality)
{
    const int lambda = lambda_of(quality), area = (*clip)->width * (*clip)->height;
    GIFModel m = {(*clip)->width, (*clip)->height, lambda, 0, scratch(area, sizeof(ModelPixel))};
    ModelGIF gif;
    int frames = 0;

    while (clip[frames])
        frames++;
    gif = (ModelGIF){scratch(frames, 2 * area + 1000), 0, scratch(frames + 1, sizeof(AVFrame *))};
    put_bytes(&gif, 0x613938464947, 6);
    put_bytes(&gif, m.width | m.height << 16 | 0x70ULL << 32, 7);
    for (int n = 0; n < frames; n++) {
        const int was_exact = m.is_exact;

        m.is_exact  = quality == 100 && has_few_colours(clip[n]);
        m.tolerance = m.is_exact ? 0 : lambda > 5760 ? lambda / 2 : FFMIN(lambda * 3 / 4, 2880);
        find_box(&m, clip + n, !n || m.is_exact > was_exact);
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
