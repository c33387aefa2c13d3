/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Polygons: their text, and their pixels against the area that clipping leaves of them.
 */

#include "check.h"
#include "regions/polygons.h"

#define WIDTH  70
#define HEIGHT 20
#define WORDS  3

static CUDAMask draw(const char *shapes)
{
    const CUDAMask mask = {scratch(HEIGHT, WORDS * sizeof(uint32_t)), WORDS, WIDTH, HEIGHT};
    CUDAPolygons *list  = scratch(1, sizeof(*list));

    describe(shapes);
    CHECK(ff_cuda_polygons_parse(NULL, list, shapes) >= 0);
    ff_cuda_polygons_draw(list, &mask, 1);
    return mask;
}

static int bit(CUDAMask mask, int x, int y) { return mask.bits[y * WORDS + x / 32] >> x % 32 & 1; }

static void check_same_pixels(const char *a, const char *b)
{
    CHECK(!memcmp(draw(a).bits, draw(b).bits, sizeof(uint32_t) * HEIGHT * WORDS));
}

/// The area of a triangle within a pixel, by cutting it at each of the pixel's sides.
static double area_within(const double triangle[3][2], int x, int y)
{
    double p[16][2], cut[16][2], area = 0;
    int count = 3;

    memcpy(p, triangle, 3 * sizeof(*p));
    for (int side = 0; side < 4; side++) {
        const int axis = side & 1, limit = (axis ? y : x) + side / 2, sign = side < 2 ? 1 : -1;
        int kept = 0;

        for (int i = 0; i < count; i++) {
            const double *a = p[i], *b = p[(i + 1) % count];
            const double in_a = sign * (a[axis] - limit), in_b = sign * (b[axis] - limit);

            if (in_a >= 0)
                memcpy(cut[kept++], a, sizeof(*cut));
            if (in_a * in_b < 0) {
                cut[kept][axis]    = limit;
                cut[kept++][!axis] = a[!axis] + (b[!axis] - a[!axis]) * in_a / (in_a - in_b);
            }
        }
        count = kept;
        memcpy(p, cut, count * sizeof(*p));
    }
    for (int i = 0; i < count; i++)
        area += p[i][0] * p[(i + 1) % count][1] - p[i][1] * p[(i + 1) % count][0];
    return fabs(area) / 2;
}

TEST(polygons_take_every_pixel_that_they_touch)
{
    for (int n = rounds(300); n--; release()) {
        const int steps = ONE_OF(1, 2, 8);
        double t[3][2];
        CUDAMask mask;

        for (int i = 0; i < 6; i++)
            t[i / 2][i % 2] = (double)random_in(-9 * steps, ((i % 2 ? HEIGHT : WIDTH) + 9) * steps) / steps;
        if ((t[1][0] - t[0][0]) * (t[2][1] - t[0][1]) == (t[2][0] - t[0][0]) * (t[1][1] - t[0][1]))
            continue;
        mask = draw(text("%g %g %g %g %g %g", t[0][0], t[0][1], t[1][0], t[1][1], t[2][0], t[2][1]));
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < 32 * WORDS; x++)
                CHECKF(bit(mask, x, y) == (x < WIDTH && area_within(t, x, y) > 1e-10), "at %d, %d", x, y);
    }
}

TEST(polygons_of_any_outline)
{
    const CUDAMask mask = draw("70x20+0+0");
    CUDAPolygons *hole  = scratch(1, sizeof(*hole));

    check_same_pixels("2 2 40 2 40 6 10 6 10 18 2 18", "38x4+2+2|8x16+2+2");
    check_same_pixels("2 2 40 2 40 9 2 9 2 2 40 2 40 9 2 9", "38x7+2+2"); // twice around
    check_same_pixels("0 0 40 20 40 0 0 20", "0 0 20 10 0 20|40 0 20 10 40 20");
    check_same_pixels("[(10%,25%), (100%,25%), (100%,15), (7,15)]", "63x10+7+5");
    check_same_pixels("-200000 -200000 200000% 0 0 200000", "99999x99999+-5+-5");

    CHECK(ff_cuda_polygons_parse(NULL, hole, "40x3+20+4") >= 0);
    ff_cuda_polygons_draw(hole, &mask, 0);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            CHECK(bit(mask, x, y) == (x < 20 || x >= 60 || y < 4 || y >= 7));
}

TEST(polygons_refuse_what_they_cannot_read)
{
    const char *many   = "1x1+0+0";
    char *corners      = scratch(CUDA_MAX_CORNERS + 2, 4);
    CUDAPolygons *list = scratch(1, sizeof(*list));

    for (int i = 1; i < CUDA_MAX_POLYGONS; i++)
        many = text("%s|1x1+0+0", many);
    for (int i = 0; i < 4 * (CUDA_MAX_CORNERS + 1); i++)
        corners[i] = "1 "[i & 1];
    CHECK(ff_cuda_polygons_parse(NULL, list, many) >= 0 && ff_cuda_polygons_parse(NULL, list, corners + 4) >= 0);

    const char *const bad[] = {
        "1 2 3 4", "1 2 3 4 5 6 7", "1 2 3 4 5 x", "1 2 3 4 5 nan", "1 2 3 4 5 6.1.2 3",      "1 2 3 4 5 999999",
        "0x5+1+1", "5x5+1+1 2",     "|",           "5x5+1",         text("%s|1x1+0+0", many), corners};

    for (int i = 0; i < FF_ARRAY_ELEMS(bad); i++) {
        describe(bad[i]);
        CHECK(ff_cuda_polygons_parse(NULL, list, bad[i]) < 0 && logged("Cannot take") == i + 1);
    }
}
