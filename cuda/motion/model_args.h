/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The background model's state and constants.
 *
 * The model has a cell for each pixel, or for a square of them in a large picture. Colours are Y, U and V in 8-bit
 * steps of limited range, with 0 for black and grey. Times are in seconds. Floats use only operations that IEEE 754
 * fixes, in a fixed order, and sums across threads are integers; so results never vary.
 *
 * The background lies on a canvas with a margin, across which the frame moves when the camera shakes.
 */

#ifndef AVFILTER_CUDA_MOTION_MODEL_ARGS_H
#define AVFILTER_CUDA_MOTION_MODEL_ARGS_H

#include "core/image_args.h"
#include "regions/label_args.h"

// What counts as a difference in a calm cell: a little more than compression alone makes.
#define LUMA_STEPS   14.0F
#define CHROMA_STEPS 6.0F
#define SLOPE_STEPS  27.0F ///< of the gradient, which is taken over two cells

// The same for the mean of the cells around it. Noise and leaves mostly cancel in that, and a person does not.
#define WIDE_RADIUS        2
#define WIDE_CELLS         25
#define WIDE_LUMA_STEPS    10.0F
#define WIDE_CHROMA_STEPS  4.0F
#define WIDE_TEXTURE_STEPS 12.0F

#define VARIANCES   9.0F  ///< noise adds three standard deviations to each of those
#define MOST_LEARNT 4.0F  ///< times the threshold: what stands out is learnt as noise only by degrees
#define NOISY       12.0F ///< a variance of the whole picture from which single cells say little
#define USUAL_LEVEL 60.0F ///< in a darker picture the steps shrink,
#define LEAST_SCALE 0.4F  ///< down to this share

// What light alone may explain.
#define FLARE       8.0F  ///< added to luma before a ratio is taken
#define DARKEST     0.4F  ///< the deepest shadow, as a ratio
#define BRIGHTEST   1.2F  ///< more where the whole picture was lighter a short while ago
#define MOST_RATIO  2.0F  ///< by which colour and contrast may follow the light
#define LIGHT_TIME  30.0F ///< for which such light is remembered: a cloud's passage
#define GREY_CHROMA 3     ///< a mean square below which a picture has no colour to tell shadows by

// Restless cells, as in leaves and water, are judged by the colours that have been seen near them (as in ViBe).
#define MODEL_SAMPLES 16
#define SAMPLE_RADIUS 3
#define SAMPLE_LUMA   24.0F ///< within which a colour matches a sample; so few samples cover the range
#define SAMPLE_CHROMA 7.0F
#define SAMPLE_TIME   8.0F ///< in which all are replaced; sooner at the start
#define STIR_TIME     1.0F ///< of stirring that makes a cell restless; a passer-by stirs it for less
#define FRINGE_RATE   0.5F ///< at which it counts beside new colours, as at a lone branch against the sky
#define MOST_STIR     4.0F
#define CALM_RATE     0.4F  ///< at which stirring is forgotten; so it must last 30% of the time
#define LULL_RATE     0.06F ///< the same once the cell is restless: it bridges 50 s between gusts

// Learning.
#define MEAN_TIME      4.0F
#define NOISE_TIME     8.0F ///< for noise that grows; it fades as slowly as light is forgotten
#define PATIENCE       4.0F ///< a rival colour must outlast the background so many times,
#define LEAST_PATIENCE 3.0F ///< and this long: someone who pauses just after the start is no wall
#define LONGEST_MEMORY 15.0F
#define GHOST_TIME     0.1F  ///< for which the place that a thing has left must stay the same,
#define GHOST_PATIENCE 0.06F ///< and this share of the time that the thing was seen
#define GHOST_CONTRAST 1.4F  ///< by which the outline must be stronger in the background than in the frame
#define UNREST_TIME    2.0F  ///< after which a cell in which no colour stays is learnt, whatever covers it

// Whoever stands in the first frame sways, which shifts their outline. That is trusted only in a calm, young scene.
#define YOUNG_TIME   10.0F
#define SHIFT_TIME   0.2F ///< for which the shift must stay
#define MOST_FLICKER 15   ///< thousandths of the cells
#define MOST_COVERED 80

// A thing has a sharp outline, where light has a soft one. Each step along it gains up to so many votes, and costs one.
#define VOTE_UNIT      16
#define SHARP_VOTES    4.0F
#define RESTLESS_VOTES 2.0F
#define LEAST_VOTES    32 ///< so a speck of less than about 3x3 cells is nothing

#define LATTICE        32 ///< on a side: the points by which the whole picture is judged
#define LATTICE_POINTS (LATTICE * LATTICE)
#define MOST_SHAKE     31 ///< cells
#define SHAKE_SIDE     64
#define SHAKE_PARTS    4
#define SHAKE_SLOPE    31     ///< steeper edges count no more, so that one bright thing cannot drag the picture along
#define SHAKE_DOUBT    300    ///< by which a new shift must be better, beside a tenth: noise alone gives less
#define EDGE_SLOPE     200.0F ///< a squared gradient that has a direction in spite of noise
#define LEAST_EDGES    30
#define NOISE_BINS     128 ///< four to an octave, from 2^-12

/// A colour, and for how long it has been seen: negative if it is not known.
typedef struct __attribute__((aligned(16))) ModelColour {
    float y, u, v, seen;
} ModelColour;

/// Squared differences, their means, or their limits.
typedef struct __attribute__((aligned(16))) ModelNoise {
    float luma, chroma, slope;
    float time; ///< of a cell's own noise: for how long no colour has stayed; of its wide noise: of stirring
} ModelNoise;

/// How a cell differs from the background.
typedef struct __attribute__((aligned(16))) ModelDifference {
    float y, u, v, texture;
    float slope;       ///< the squared difference of the gradients
    float edge;        ///< the background's squared gradient
    float luma, luma2; ///< the frame's, and its square
} ModelDifference;

/// What learning needs to know of a cell's test.
typedef struct __attribute__((aligned(16))) ModelFinding {
    ModelNoise own, wide; ///< the deviations to learn
    float y, u, v, level; ///< the wide difference, and the background's wide luma with FLARE
    float luma_limit, chroma_limit;
    int is_old_colour; ///< it is far from the mean, yet most samples have it
    int is_strong;     ///< no light explains it
} ModelFinding;

/// The picture as a whole.
typedef struct ModelScene {
    int shift[2];                    ///< of the frame's first cell on the canvas
    float gain, offset, chroma_gain; ///< of the light since the last frame
    float recent_gain;               ///< the product of the gains, fading
    float noise, edge_noise, scale;  ///< a cell's least variance; what an edge adds for its slope; of squared steps
    int is_grey, is_new_light, is_calm;
    int nb_changed;                    ///< lattice points
    int nb_flickering, nb_covered;     ///< cells, summed for the next frame
    int costs[SHAKE_SIDE][SHAKE_SIDE]; ///< of each shift
} ModelScene;

enum ModelMask {
    MASK_CHANGED,   ///< it differs,
    MASK_OBJECT,    ///< and light cannot explain that
    MASK_DISPLACED, ///< it has a neighbour's colour, and a neighbour has its own
    MASK_ALIEN,     ///< it has a colour that was not seen near it
    MASK_RESTLESS,
    MASK_SHIFTED, ///< an edge has moved a little, and stays
    MASK_SOLID,   ///< these are votes on the six above
    MASK_COVERED,
    MASK_STIRRED,
    MASK_INTRUDED,
    MASK_NEAR_RESTLESS,
    MASK_OUTLINE,
    MASK_JOINED, ///< SOLID and OUTLINE with their gaps closed
    MASK_FILLED,
    MASK_CANDIDATE, ///< and those two, smoothed
    MASK_STANDING,
    MASK_RESULT,
    MODEL_MASKS
};

/// The sums along a region's outline.
typedef struct ModelVotes {
    int ghost, sharp;
} ModelVotes;

typedef struct ModelArgs {
    int width, height, margin; ///< in cells
    ModelScene *scene;

    // For each cell of the frame.
    ModelColour *frame;
    ModelDifference *difference;
    ModelFinding *finding;
    uint32_t *masks;
    Regions covered, candidate;
    ModelVotes *votes; ///< by label

    // For each cell of the canvas.
    ModelColour *background;
    ModelColour *rival; ///< what covers the background, and may replace it
    ModelNoise *noise, *wide_noise;
    uint32_t *slopes;  ///< the background's gradient as bytes, twice
    uint32_t *samples; ///< Y, U and V as bytes; a whole canvas for each

    float sensitivity; ///< scales the steps
    int hides_shadows;
    int is_empty_scene;
    float elapsed, age; ///< since the last frame, and since the start
    uint32_t number;    ///< of the frame, for the choice of samples
    int first_sample, nb_new_samples;
} ModelArgs;

typedef struct SampleArgs {
    CUDAPlane component[3]; ///< data points at the first sample
    int log2_w, log2_h;     ///< of the second and third
    int bytes, shift, log2_cell;
    float matrix[3][4];
    ModelColour *cells;
    int width, height;
} SampleArgs;

#endif /* AVFILTER_CUDA_MOTION_MODEL_ARGS_H */
