/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The face tracker, on plain figures at 25 frames a second.
 */

#include <math.h>

#include "check.h"
#include "faces/tracker.h"

#define FRAMES 150
#define SIDE   0.05

/// Whether a person is found in a frame, and where they are whether or not.
typedef int Script(int person, int frame, double *x);

typedef struct Result {
    CUDATracks of[FRAMES];
} Result;

static void free_boxes(void *boxes) { ff_cuda_tracks_free(*(CUDATracks **)boxes); }

/// @param shots frames from one and before the other show another scene
static const Result *follow(Script *script, int64_t lookahead, int cut, int cut_back)
{
    CUDAFaceTracker t = {.lookahead = lookahead, .max_gap = 1000000};
    Result *r         = scratch(1, sizeof(*r));
    int taken         = 0;

    for (int n = 0; n < FRAMES; n++) {
        float luma[CUT_LATTICE * CUT_LATTICE];
        CUDATracks faces = {0};
        double x;

        for (int i = 0; i < FF_ARRAY_ELEMS(luma); i++)
            luma[i] = (n >= cut && n < cut_back ? i % 7 : i % 5) / 8.0F;
        for (int person = 0; person < 2; person++)
            if (script(person ^ n & 1, n, &x))
                CHECK(ff_cuda_tracks_add(&faces,
                                         (CUDASighting){.box = {x, 0.5, x + SIDE, 0.5 + SIDE}, .confidence = 1}) >= 0);
        CHECK(ff_cuda_tracker_add(NULL, &t, (FaceMoment){n + 1, 40000LL * (n + 1)}, &faces, luma) >= 0);
        ff_cuda_tracks_free(&faces);
        while (ff_cuda_tracker_is_ready(&t) || (n == FRAMES - 1 && t.nb_waiting))
            CHECK(ff_cuda_tracker_take(&t, own(&r->of[taken++], free_boxes)) >= 0);
        CHECK(lookahead || taken == n + 1);
    }
    ff_cuda_tracker_free(&t);
    return r;
}

/// The id of the first box that holds the person, or 0.
static int cover_of(const Result *r, Script *script, int person, int frame)
{
    double x;

    script(person, frame, &x);
    for (int i = 0; i < r->of[frame].count; i++)
        if (r->of[frame].at[i].box[0] < x + 1e-4 && r->of[frame].at[i].box[2] > x + SIDE - 1e-4)
            return r->of[frame].at[i].id;
    return 0;
}

/// Three face widths a second, with a gap of 0.9 s.
static int walker(int person, int frame, double *x)
{
    *x = frame * SIDE * 3 / 25;
    return !person && frame >= 30 && frame < 100 && (frame < 50 || frame >= 72);
}

TEST(a_face_is_covered_before_between_and_after)
{
    const Result *r = follow(walker, 500000, FRAMES, 0), *live = follow(walker, 0, FRAMES, 0);

    for (int n = 0; n < FRAMES; n++) {
        double x;

        describe(text("frame %d", n));
        CHECK(cover_of(r, walker, 0, n) == (n >= 17 && n < 112) && r->of[n].count == (n >= 17 && n < 112));
        CHECK(cover_of(live, walker, 0, n) == (n >= 30 && n < 125));
        CHECK(!r->of[n].count || r->of[n].at->is_inferred == !walker(0, n, &x));
    }
}

static int crossing(int person, int frame, double *x)
{
    *x = 0.4 + (frame - 75) * SIDE * (person ? 0.1 : -0.1);
    return !person || abs(frame - 75) > 5;
}

TEST(faces_that_cross_keep_their_ids)
{
    const Result *r = follow(crossing, 500000, FRAMES, 0);

    for (int n = 0; n < FRAMES; n++)
        CHECK(r->of[n].count == 2 &&
              (n == 75 || (cover_of(r, crossing, 0, n) == 1 && cover_of(r, crossing, 1, n) == 2)));
}

static int sitter(int person, int frame, double *x)
{
    *x = 0.4;
    return !person && (frame < 55 || frame > 64);
}

TEST(tracks_end_at_a_cut_and_cover_outlasts_a_flash)
{
    const Result *cut = follow(sitter, 500000, 60, FRAMES), *live = follow(sitter, 0, 60, FRAMES);
    const Result *flash = follow(sitter, 0, 60, 62);

    for (int n = 0; n < FRAMES; n++) {
        describe(text("frame %d", n));
        CHECK(cut->of[n].count == 1 && cover_of(cut, sitter, 0, n) == 1 + (n >= 60));
        CHECK(n < 65 || cover_of(live, sitter, 0, n) == 2);
        CHECK(cover_of(flash, sitter, 0, n));
    }
}
