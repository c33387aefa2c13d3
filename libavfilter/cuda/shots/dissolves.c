/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Tells a dissolve from motion.
 */

#include <math.h>

#include "libavutil/common.h"

#include "shots/gradual.h"

/// The weights of the evidence, beside 1 for the change that no motion explains.
#define TONES_WEIGHT       0.27
#define DIP_WEIGHT         0.15
#define CORRELATION_WEIGHT 0.38
#define DETOUR_WEIGHT      0.36
#define UNEVEN_WEIGHT      1.0
#define BREVITY_WEIGHT     0.5
#define LEAST_SCORE        0.63

#define LEAST_UNEXPLAINED 0.45 ///< with less it is motion
#define LEAST_LEVELLED    0.5  ///< with less it is motion in a changing light
#define DEEPEST_DIP       1.2  ///< more is blur, and no better evidence

#define PACE_TOLERANCE 0.6 ///< how much faster or slower a dissolve may seem to go, beyond the part that was found
#define PATIENCE       2   ///< it has ended once the pace was off by as many steps more than that

/// The share of the difference between the ends that came about in place.
static double unexplained_share(const StripPicture *a, const StripPicture *b, int k)
{
    int64_t along = 0, whole = 1;

    for (int y = 0; y < CORE_SIDE; y++) {
        for (int x = 0; x < CORE_SIDE; x++) {
            const int change =
                b->relief[k][CORE_MARGIN + y][CORE_MARGIN + x] - a->relief[k][CORE_MARGIN + y][CORE_MARGIN + x];

            along += (int64_t)(int32_t)(b->unexplained[k][y * CORE_SIDE + x] - a->unexplained[k][y * CORE_SIDE + x]) *
                     change;
            whole += (int64_t)change * change;
        }
    }
    return (double)along / whole;
}

/// The share of the difference that is one of colours, and not of their places. Motion keeps the colours.
static double tones_share(const StripPicture *a, const StripPicture *b, double distance)
{
    int sum = 0;

    for (int k = 0; k < 3; k++)
        for (int i = 0; i < TONE_STEPS; i++)
            sum += (a->tones[k][i] - b->tones[k][i]) * (a->tones[k][i] - b->tones[k][i]);
    return sqrt(sum / (distance * sizeof(a->tones)));
}

Gradual ff_cuda_judge_dissolve(const Strip *s, int64_t first, int64_t last)
{
    const StripPicture *a = ff_cuda_strip_at(s, first), *b = ff_cuda_strip_at(s, last);
    const Likeness ends      = ff_cuda_strip_likeness(s, first, last);
    const double energy[2]   = {a->earlier->product, b->earlier->product},
                 unexplained = unexplained_share(a, b, RELIEF_PLAIN);
    double lost = 0, due = 0, detour = 0, uneven = 0, score;

    if (unexplained < LEAST_UNEXPLAINED || unexplained_share(a, b, RELIEF_LEVELLED) < LEAST_LEVELLED)
        return (Gradual){KIND_NONE};
    for (int64_t n = first + 1; n < last; n++) {
        const double share = (double)(n - first) / (last - first), mixed = share * (1 - share);
        // The squared distances to the ends give the progress along the line between them, and the distance from it.
        const double gone  = ff_cuda_strip_likeness(s, first, n).distance / ends.distance;
        const double left  = ff_cuda_strip_likeness(s, n, last).distance / ends.distance;
        const double ahead = (1 + gone - left) / 2 - share;

        // Half of each of two pictures has half of their detail's energy, however they move.
        lost += (1 - share) * energy[0] + share * energy[1] - ff_cuda_strip_at(s, n)->earlier->product;
        due += mixed * (energy[0] + energy[1] - 2 * ends.product);
        detour += (1 - share) * gone + share * left - mixed;
        uneven += ahead * ahead;
    }
    score = unexplained + TONES_WEIGHT * tones_share(a, b, ends.distance) +
            DIP_WEIGHT * av_clipd(lost / due, -1, DEEPEST_DIP) -
            CORRELATION_WEIGHT * ff_cuda_strip_correlation(a, b, ends) - DETOUR_WEIGHT * detour / (last - first - 1) -
            UNEVEN_WEIGHT * sqrt(uneven / (last - first - 1)) - BREVITY_WEIGHT / (last - first);
    return (Gradual){score >= LEAST_SCORE ? KIND_DISSOLVE : KIND_NONE, first, last, score};
}

/// How far the colours move from picture n to the next, in the part's direction and in its mean steps.
static double pace(const Strip *s, const Gradual *part, int64_t n)
{
    const StripPicture *a = ff_cuda_strip_at(s, part->first), *b = ff_cuda_strip_at(s, part->last);
    double along = 0, whole = 1;

    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < PATCHES * PATCHES; i++) {
            const double change = b->patches[k][i] - a->patches[k][i];

            along += change * (ff_cuda_strip_at(s, n + 1)->patches[k][i] - ff_cuda_strip_at(s, n)->patches[k][i]);
            whole += change * change;
        }
    }
    return along / whole * (part->last - part->first);
}

/// The picture up to which the part's pace is best kept, from one of its ends towards a bound.
static int64_t follow(const Strip *s, const Gradual *part, int64_t end, int64_t bound)
{
    const int64_t other = part->first + part->last - end, step = FFDIFFSIGN(end, other);
    double gain = 0, most = 0;

    for (int64_t n = end + step;
         (bound - n) * step >= 0 && gain > most - PATIENCE && ff_cuda_strip_span(s, other, n) <= LONGEST_TRANSITION;
         n += step) {
        gain += PACE_TOLERANCE - fabs(pace(s, part, FFMIN(n, n - step)) - 1);
        if (gain > most) {
            most = gain;
            end  = n;
        }
    }
    return end;
}

Gradual ff_cuda_widen_dissolve(const Strip *s, Gradual part, int64_t earliest)
{
    return (Gradual){KIND_DISSOLVE, follow(s, &part, part.first, earliest), follow(s, &part, part.last, s->count - 1),
                     part.score};
}
