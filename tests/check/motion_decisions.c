/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Events, freezes, cuts and the gate, on plain figures: no device and no graph.
 */

#include <string.h>

#include "check.h"
#include "shots/cuts.h"
#include "motion/freezes.h"
#include "motion/gate.h"
#include "motion/visitors.h"

#define TENTH 100000LL ///< of a second, for which each frame lasts

/// In a script, each character is a frame: '#' has motion, and '.' is still.
static MotionFigures figures_of(const char *script, int n)
{
    const int moves = script[n] == '#';

    return (MotionFigures){n * TENTH, TENTH, n + 1, !n, 1, .has_motion = moves, .changed = moves, .is_still = !moves};
}

/// For each frame: '>' if it went on at once, '+' if after a wait, and '-' if it was dropped.
static const char *gated(MotionGate gate, MotionEvents events, const char *script)
{
    char *fates = scratch(strlen(script) + 1, 1);
    int decided = 0;

    memset(fates, '-', strlen(script));
    CHECK(ff_cuda_gate_init(&gate) >= 0);
    for (int n = 0; script[n]; n++) {
        const MotionFigures frame = figures_of(script, n);
        const EventNews news      = ff_cuda_events_step(&events, &frame);
        GateOrder order;

        CHECK(ff_cuda_gate_step(&gate, &order, &frame, &events.event, news.has_started, 0) >= 0);
        for (decided += order.nb_dropped; order.nb_sent--; decided++)
            fates[decided] = decided == n ? '>' : '+';
    }
    CHECK(decided + ff_cuda_gate_clear(&gate) == strlen(script));
    ff_cuda_gate_uninit(&gate);
    return fates;
}

#define CHECK_TEXT(actual, expected) CHECKF(!strcmp(actual, expected), "%s", actual)

TEST(motion_gate_keeps_pre_and_post_roll)
{
    const MotionEvents events = {2 * TENTH, 3 * TENTH};
    MotionGate gate           = {1, .pre_roll = 2 * TENTH, .post_roll = TENTH, .capacity = 9};

    CHECK_TEXT(gated(gate, events, "....###......#....."), "--+++>>>-----------");
    gate.capacity = 2;
    CHECK_TEXT(gated(gate, events, "....###..."), "---++>>>--");
    CHECK_TEXT(gated((MotionGate){1, .keeps_first = 1, .capacity = 9}, (MotionEvents){0}, "..#.#."), ">->->-");
}

TEST(motion_gaps_are_closed)
{
    MotionGaps gaps = {0};

    CHECK(ff_cuda_gaps_close(&gaps, 10) == 10);
    ff_cuda_gaps_drop(&gaps, 20, 3); // its duration is too short
    CHECK(ff_cuda_gaps_close(&gaps, 30) == 20 && gaps.total == 10);
}

TEST(motion_events_join_across_a_gap)
{
    static const char script[] = ".##..#....#....###";
    MotionEvents events        = {2 * TENTH, 3 * TENTH};
    const char *spans          = "";

    for (int n = 0; n <= strlen(script); n++) {
        const MotionFigures frame = figures_of(script, n);
        const EventNews news      = script[n] ? ff_cuda_events_step(&events, &frame) : ff_cuda_events_end(&events);

        if (news.ended.state == EVENT_CONFIRMED)
            spans = text("%s %d-%d", spans, (int)(news.ended.start / TENTH), (int)(news.ended.end / TENTH));
    }
    CHECK_TEXT(spans, " 1-6 15-18");
}

TEST(motion_freezes_have_a_least_duration)
{
    static const char script[] = "#.#....#....";
    MotionFreezes freezes      = {3 * TENTH};
    const char *spans          = "";

    for (int n = 0; n <= strlen(script); n++) {
        const MotionFigures frame = figures_of(script, n);
        const FreezeNews news     = script[n] ? ff_cuda_freezes_step(&freezes, &frame) : ff_cuda_freezes_end(&freezes);

        if (news.has_ended)
            spans = text("%s %d+%d", spans, (int)(news.start / TENTH), (int)(news.duration / TENTH));
    }
    CHECK_TEXT(spans, " 2+5 7+5");
}

/// The frame at which a box of 20x20, with its left edge at these places, first counts as motion; or -1.
static int first_motion(const int *left, int count)
{
    MotionVisitors visitors = {0};

    for (int n = 0; n < count; n++) {
        MotionFigures frame = {n * TENTH, TENTH, .has_motion = left[n] > 0};

        ff_cuda_visitors_step(&visitors, &frame, &(CUDABox){~left[n], ~50, left[n] + 19, 69, 400}, &(uint64_t){0}, 1,
                              320);
        if (frame.has_motion) {
            CHECK(frame.lead == n * TENTH);
            return n;
        }
    }
    return -1;
}

TEST(motion_needs_something_that_travels_or_stays)
{
    int walks[40], stands[40], swings[40], blinks[40];

    for (int n = 0; n < 40; n++) {
        walks[n]  = 50 + 5 * n;
        stands[n] = 50 + n % 2;
        swings[n] = 50 + 6 * abs(n % 4 - 2);
        blinks[n] = n % 8 < 5 ? 50 : 0;
    }
    CHECK(first_motion(walks, 40) == 3 && first_motion(stands, 40) == 15);
    CHECK(first_motion(swings, 40) < 0 && first_motion(blinks, 40) < 0);
}

/// The picture is a pattern of its shot's own, and opaque points at that letter.
static void read_shot(void *opaque, float *points, int of_previous)
{
    for (int i = 0; i < CUT_LATTICE * CUT_LATTICE; i++)
        points[i] = i * i * ((const char *)opaque)[-of_previous] % 251;
}

TEST(motion_cuts_are_no_flashes)
{
    static char shots[] = "aaaaaaZZZZZZ++ZZZZZZZ@@@@@@";
    CUDACuts cuts       = {1.7};
    const char *found   = "";

    for (int n = 1; shots[n]; n++)
        if (ff_cuda_cuts_step(&cuts, shots[n] == shots[n - 1] ? 0.002 : 0.2, &(CutPictures){read_shot, shots + n}) ==
            CUT_FOUND)
            found = text("%s %d", found, n - CUT_NEIGHBOURS);
    CHECK_TEXT(found, " 6 21");
}

/// At 2 frames a second, the tip of a branch swings out, changing its shape; another seems to stand for 5 s.
TEST(a_few_frames_far_apart_make_no_visitor_of_a_branch)
{
    MotionVisitors visitors = {0};

    for (int n = 0; n < 15; n++) {
        const int left = n < 5 ? 50 + 10 * FFMIN(n, 2) : 250, side = n ? 14 : 20;
        MotionFigures frame = {5LL * n * TENTH, 5 * TENTH, .has_motion = 1};

        ff_cuda_visitors_step(&visitors, &frame, &(CUDABox){~left, ~50, left + side, 50 + side, 200}, &(uint64_t){0}, 1,
                              320);
        CHECK(!frame.has_motion);
    }
}
