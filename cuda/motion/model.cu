/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The background model's cells: which of them differ, which of those make things, and what is learnt.
 *
 * A calm cell has a mean and its own noise, as in Wren's Pfinder, and one rival colour. Shadows are told by colour and
 * texture. A cell whose colours keep changing places with its neighbours' is restless, and is judged by samples and by
 * the mean around it instead. Ghosts and soft light are told by the edges along their outlines.
 */

#include "motion/cells.cuh"

DEVICE bool is_known(const ModelScene &scene, const ModelColour &c) { return c.seen >= 0 && !scene.is_new_light; }

/// How far a chroma value is outside the range that light may give it.
DEVICE float beyond(float is, float was, float first_ratio, float second_ratio)
{
    return is -
           clamp(is, lesser(was * first_ratio, was * second_ratio), greater(was * first_ratio, was * second_ratio));
}

KERNEL(model_differ, ModelArgs, CUDA_THREADS)
{
    const int x = cell_x(), y = cell_y(), i = in_frame(a, x, y);

    if (x >= a.width || y >= a.height)
        return;

    const ModelScene &scene = *a.scene;
    const View view(a);
    const ModelColour is = a.frame[i], was = light_of(scene)(a.background[view(x, y)]);
    const Slopes slopes(a, view, x, y);
    const float ratio = with_flare(is.y) / with_flare(was.y), shade = clamp(ratio, DARKEST, MOST_RATIO);
    const float least = lesser(shade, 1.0F), most = greater(shade, 1 / scene.recent_gain);
    ModelDifference d = {.luma = is.y, .luma2 = square(is.y)};

    if (is_known(scene, was))
        d = {is.y - was.y,
             beyond(is.u, was.u, least, most),
             beyond(is.v, was.v, least, most),
             slopes.is.length() - slopes.was.length() * scene.gain,
             slopes.mismatch(ratio, scene.gain),
             slopes.was.squared() * square(scene.gain),
             d.luma,
             d.luma2};
    a.difference[i] = d;
    a.slopes[view(x, y)] = slopes.was.bytes() * 0x10001;
}

DEVICE ModelDifference operator+(const ModelDifference &p, const ModelDifference &q)
{
    return {p.y + q.y,         p.u + q.u,       p.v + q.v,       p.texture + q.texture,
            p.slope + q.slope, p.edge + q.edge, p.luma + q.luma, p.luma2 + q.luma2};
}

/// The mean around each of the block's cells: first along the rows, and then down the columns.
DEVICE ModelDifference wide_mean(const ModelArgs &a)
{
    constexpr int ROWS = CUDA_THREADS / 32;
    constexpr float SHARE = 1.0F / WIDE_CELLS;
    struct Rows {
        ModelDifference sum[ROWS + 2 * WIDE_RADIUS][32];
    };
    SHARED(Rows, rows);

    for (int row = warp_id(); row < ROWS + 2 * WIDE_RADIUS; row += ROWS) {
        const int y = block_y() * ROWS + row - WIDE_RADIUS;
        ModelDifference sum = a.difference[in_frame(a, cell_x() - WIDE_RADIUS, y)];

#pragma unroll
        for (int dx = 1 - WIDE_RADIUS; dx <= WIDE_RADIUS; dx++)
            sum = sum + a.difference[in_frame(a, cell_x() + dx, y)];
        rows.sum[row][lane_id()] = sum;
    }
    sync_block();

    ModelDifference s = rows.sum[warp_id()][lane_id()];

#pragma unroll
    for (int row = 1; row <= 2 * WIDE_RADIUS; row++)
        s = s + rows.sum[warp_id() + row][lane_id()];
    return {s.y * SHARE,     s.u * SHARE,    s.v * SHARE,    s.texture * SHARE,
            s.slope * SHARE, s.edge * SHARE, s.luma * SHARE, s.luma2 * SHARE};
}

DEVICE uint32_t sample_in_light(uint32_t sample, const Light &light)
{
    const ModelColour c = light({(sample & 255) - 16.0F, (sample >> 8 & 255) - 128.0F, (sample >> 16) - 128.0F, 0});

    return colour_bytes(c.y, c.u, c.v);
}

DEVICE bool has_changed(const Light &light) { return light.gain != 1 || light.offset != 0 || light.chroma_gain != 1; }

DEVICE int matching_samples(const ModelArgs &a, int place, const ModelColour &is)
{
    const Light light = light_of(*a.scene);
    const int slack = 2 * square_root((uint32_t)a.scene->noise);
    const int luma = (int)(a.sensitivity * SAMPLE_LUMA) + slack, chroma = (int)(a.sensitivity * SAMPLE_CHROMA) + slack;
    const uint32_t own = colour_bytes(is.y, is.u, is.v);
    uint32_t samples[MODEL_SAMPLES];
    int count = 0;

#pragma unroll
    for (int k = 0; k < MODEL_SAMPLES; k++)
        samples[k] = a.samples[k * canvas_cells(a) + place];
    if (has_changed(light)) {
#pragma unroll
        for (uint32_t &sample : samples)
            sample = sample_in_light(sample, light);
    }
#pragma unroll
    for (const uint32_t sample : samples) {
        const uint32_t d = difference_u8x4(own, sample, 0);

        count += (int)(d & 255) <= luma && (int)dot_u8x4(d, 0x010100, 0) <= chroma;
    }
    return count;
}

DEVICE ModelNoise limits_of(const ModelNoise &noise, float factor, float scale, float luma, float chroma, float slope)
{
    return {factor * noise.luma + scale * square(luma), factor * noise.chroma + scale * square(chroma),
            factor * noise.slope + scale * square(slope), 0};
}

DEVICE ModelNoise at_least(const ModelNoise &n, float luma, float chroma, float slope)
{
    return {greater(n.luma, luma), greater(n.chroma, chroma), greater(n.slope, slope), 0};
}

DEVICE ModelNoise to_learn(const ModelNoise &d, const ModelNoise &limit)
{
    return {lesser(d.luma, MOST_LEARNT * limit.luma), lesser(d.chroma, MOST_LEARNT * limit.chroma),
            lesser(d.slope, MOST_LEARNT * limit.slope), 0};
}

/// With four blocks to a multiprocessor, 1080p is one wave on an H100.
KERNEL(model_classify, ModelArgs, CUDA_THREADS, 4)
{
    const int x = cell_x(), y = cell_y(), i = in_frame(a, x, y);
    const ModelDifference w = wide_mean(a);

    if (y >= a.height)
        return;

    ModelScene &scene = *a.scene;
    const int place = View(a)(x, y);
    const ModelColour is = a.frame[i], rival = a.rival[place];
    const ModelDifference d = a.difference[i];
    const ModelNoise wide_noise = a.wide_noise[place];

    // Blur and a shake of less than a cell show at the edges.
    const float factor = VARIANCES * square(a.sensitivity), at_edges = scene.edge_noise * w.edge;
    const float least = scene.noise + at_edges / 4;
    const ModelNoise noise = at_least(a.noise[place], least, scene.noise / 2, 4 * scene.noise + at_edges);
    const ModelNoise limit = limits_of(noise, factor, scene.scale, LUMA_STEPS, CHROMA_STEPS, SLOPE_STEPS);
    const ModelNoise wide_limit = // subsampled chroma has fewer values in the mean
        limits_of(
            at_least(wide_noise, noise.luma / WIDE_CELLS, 2 * noise.chroma / WIDE_CELLS, noise.slope / WIDE_CELLS),
            factor, scene.scale, WIDE_LUMA_STEPS, WIDE_CHROMA_STEPS, WIDE_TEXTURE_STEPS);
    const ModelNoise plain =
        limits_of({scene.noise, scene.noise, 0, 0}, factor, scene.scale, LUMA_STEPS, CHROMA_STEPS, 0);

    const ModelNoise own = {square(d.y), square(d.u) + square(d.v), d.slope, 0};
    const ModelNoise wide = {square(w.y), square(w.u) + square(w.v), square(w.texture), 0};
    const float by_surface = own.chroma / limit.chroma + own.slope / limit.slope;
    const float wide_by_surface = wide.chroma / wide_limit.chroma + wide.slope / wide_limit.slope;
    const bool differs = by_surface + own.luma / limit.luma > 1;
    const bool wide_differs = wide_by_surface + wide.luma / wide_limit.luma > 1;

    const float ratio = with_flare(is.y) / with_flare(is.y - d.y);
    const bool may_be_light =
        a.hides_shadows && !scene.is_grey && ratio > DARKEST && ratio * scene.recent_gain < BRIGHTEST;
    const bool known = is_known(scene, a.background[place]), is_restless = wide_noise.time > STIR_TIME;
    const bool stands_out = own.luma > scene.scale * square(LUMA_STEPS) + factor * least;
    const bool is_unusual = own.luma / plain.luma + own.chroma / plain.chroma > 1,
               is_far = own.luma > square(2 * SAMPLE_LUMA);
    // The samples are a third of the model's memory, and most cells need none.
    const int matches =
        is_restless || is_unusual || is_far || stands_out || own.luma > plain.luma ? matching_samples(a, place, is) : 0;
    bool changed = differs, object = may_be_light ? by_surface > 1 : differs;

    if (scene.noise > NOISY && wide_differs) {
        changed = object = true;
    } else if (is_restless && matches >= 2 && !wide_differs) {
        changed = object = false;
    } else if (is_restless) {
        changed |= wide_differs || (!matches && !may_be_light);
        object |=
            may_be_light ? wide_by_surface > 1 || (!matches && own.chroma > plain.chroma) : wide_differs || !matches;
    }

    const bool stays = square(is.y - rival.y) < square(LUMA_STEPS);

    write_word(a, MASK_CHANGED, x, y, known && changed);
    write_word(a, MASK_OBJECT, x, y, known && object);
    // The background's colour is within 2.5 standard deviations of the cells around, and the texture has moved.
    write_word(a, MASK_DISPLACED, x, y,
               matches && own.luma > plain.luma && own.luma < 6 * (w.luma2 - square(w.luma)) &&
                   2 * w.slope > square(SLOPE_STEPS));
    write_word(a, MASK_ALIEN, x, y, !matches && is_unusual);
    write_word(a, MASK_RESTLESS, x, y, is_restless);
    write_word(a, MASK_SHIFTED, x, y,
               scene.is_calm && stands_out && stays && matches && rival.seen > SHIFT_TIME &&
                   3 * square(d.y - w.y) > square(LUMA_STEPS));
    count_cells(&scene.nb_flickering, scene.is_calm && x < a.width && stands_out && !stays);
    if (lane_id() < LABELS_PER_WORD)
        a.votes[(y * a.covered.mask.words + block_x()) * LABELS_PER_WORD + lane_id()] = {};
    if (x < a.width)
        a.finding[i] = {to_learn(own, limit),
                        to_learn(wide, wide_limit),
                        w.y,
                        w.u,
                        w.v,
                        with_flare(w.luma - w.y),
                        wide_limit.luma,
                        wide_limit.chroma,
                        2 * matches >= MODEL_SAMPLES && is_far,
                        !is_restless && (wide.chroma > 4 * wide_limit.chroma ||
                                         ((ratio < DARKEST || !a.hides_shadows) && wide.luma > 4 * wide_limit.luma))};
}

DEVICE float contrast_of(const ModelColour &p, const ModelColour &q)
{
    return magnitude(p.y - q.y) + magnitude(p.u - q.u) + magnitude(p.v - q.v);
}

/// A thing has its outline in the frame. The place that a thing has left has it in the background.
DEVICE int ghost_vote(const ModelArgs &a, const View &view, int x, int y, int dx, int dy)
{
    const ModelColour is = a.frame[in_frame(a, x + 2 * dx, y + 2 * dy)],
                      was = a.background[view(x + 2 * dx, y + 2 * dy)];
    const ModelColour is_inside = a.frame[in_frame(a, x - 3 * dx, y - 3 * dy)];
    const ModelColour was_inside = a.background[view(x - 3 * dx, y - 3 * dy)];
    // A shadow on either side weakens an edge of the background too.
    const float inner =
        is_in(a, MASK_SOLID, x - 3 * dx, y - 3 * dy) ? 1 : with_flare(was_inside.y) / with_flare(is_inside.y);
    const float shade = greater(with_flare(was.y) / with_flare(is.y), inner);

    return (int)(contrast_of(was, was_inside) -
                 GHOST_CONTRAST * clamp(shade, 1.0F, 1 / DARKEST) * contrast_of(is, is_inside));
}

/// The step across the outline: in luma's difference or in its ratio, whichever is less, and in chroma's.
DEVICE int sharp_vote(const ModelArgs &a, int x, int y, int dx, int dy)
{
    const ModelFinding &in = a.finding[in_frame(a, x - 2 * dx, y - 2 * dy)];
    const ModelFinding &out = a.finding[in_frame(a, x + 3 * dx, y + 3 * dy)];
    const float luma = lesser(square(in.y - out.y), square(in.y - out.y / out.level * in.level));
    const float step = luma / greater(in.luma_limit, out.luma_limit) +
                       (square(in.u - out.u) + square(in.v - out.v)) / greater(in.chroma_limit, out.chroma_limit);
    const float most = is_in(a, MASK_NEAR_RESTLESS, x + 3 * dx, y + 3 * dy) ? RESTLESS_VOTES : SHARP_VOTES;

    return (int)(VOTE_UNIT * lesser(step, most)) - VOTE_UNIT;
}

KERNEL(model_judge_outlines, ModelArgs, CUDA_THREADS)
{
    const int x = cell_x(), y = cell_y();
    const bool is_covered = x < a.width && y < a.height && is_in(a, MASK_COVERED, x, y);

    count_cells(&a.scene->nb_covered, is_covered && a.scene->is_calm);
    if (!is_covered)
        return;

    const View view(a);
    const bool is_candidate = is_in(a, MASK_CANDIDATE, x, y);
    // Blur softens the outline of a fast car, so its inside votes too: one cell in 16, for fewer atomics.
    ModelVotes votes = {0,
                        is_candidate && !((x | y) & 3) && a.finding[in_frame(a, x, y)].is_strong ? 4 * VOTE_UNIT : 0};

#pragma unroll 1
    for (int side = 0; side < 4; side++) {
        const int dx = side < 2 ? 2 * side - 1 : 0, dy = side < 2 ? 0 : 2 * side - 5;

        if (!is_in(a, MASK_COVERED, x + dx, y + dy))
            votes.ghost += ghost_vote(a, view, x, y, dx, dy);
        if (is_candidate && !is_in(a, MASK_CANDIDATE, x + dx, y + dy))
            votes.sharp += sharp_vote(a, x, y, dx, dy);
    }
    if (votes.ghost)
        atomic_add(&a.votes[region_at(a.covered.mask, a.covered.parent, x, y)].ghost, votes.ghost);
    if (votes.sharp)
        atomic_add(&a.votes[region_at(a.candidate.mask, a.candidate.parent, x, y)].sharp, votes.sharp);
}

DEVICE ModelColour towards(const ModelColour &from, const ModelColour &to, float share)
{
    return {from.y + (to.y - from.y) * share, from.u + (to.u - from.u) * share, from.v + (to.v - from.v) * share,
            from.seen};
}

DEVICE ModelNoise towards(const ModelNoise &from, const ModelNoise &to, float share)
{
    const auto step = [&](float was, float is) {
        return was + (is - was) * (is > was ? share : share * (NOISE_TIME / LIGHT_TIME));
    };

    return {step(from.luma, to.luma), step(from.chroma, to.chroma), step(from.slope, to.slope), from.time};
}

/// The cell that gives sample k its colour.
DEVICE void choose_neighbour(const ModelArgs &a, int k, int &x, int &y)
{
    uint32_t hash = (in_frame(a, x, y) * MODEL_SAMPLES + k + a.number * 7919) * 0x9e3779b1U;

    hash = (hash ^ hash >> 15) * 0x85ebca77U;
    x += (int)((hash >> 8 & 255) * (2 * SAMPLE_RADIUS + 1) >> 8) - SAMPLE_RADIUS;
    y += (int)((hash >> 24) * (2 * SAMPLE_RADIUS + 1) >> 8) - SAMPLE_RADIUS;
}

DEVICE void take_samples(const ModelArgs &a, int place, int x, int y, int count, bool takes_any)
{
#pragma unroll 1
    for (int n = 0; n < count; n++) {
        const int k = (a.first_sample + n) % MODEL_SAMPLES;
        int u = x, v = y;

        choose_neighbour(a, k, u, v);
        if (takes_any || !is_in(a, MASK_COVERED, u, v) ||
            (is_in(a, MASK_RESTLESS, u, v) && !is_in(a, MASK_CANDIDATE, u, v))) {
            const ModelColour c = a.frame[in_frame(a, u, v)];

            a.samples[k * canvas_cells(a) + place] = colour_bytes(c.y, c.u, c.v);
        }
    }
}

DEVICE void adopt(const ModelArgs &a, int place, int x, int y, float seen)
{
    a.background[place] = a.rival[place] = a.frame[in_frame(a, x, y)];
    a.background[place].seen = seen;
    take_samples(a, place, x, y, MODEL_SAMPLES, true);
}

/// The grid covers the canvas. The host has cleared the rest.
KERNEL(model_start, ModelArgs, CUDA_THREADS)
{
    const int place = cell_y() * canvas_width(a) + cell_x(), x = cell_x() - a.margin, y = cell_y() - a.margin;
    const bool is_shown = x >= 0 && y >= 0 && x < a.width && y < a.height;

    if (x >= a.width + a.margin || y >= a.height + a.margin)
        return;
    if (is_shown)
        adopt(a, place, x, y, a.is_empty_scene ? LONGEST_MEMORY : 0);
    else
        a.background[place].seen = -1;
    a.slopes[place] = (is_shown ? frame_slope(a, x, y) : Slope{}).bytes() * 0x10001;
    if (!place) {
        a.scene->shift[0] = a.scene->shift[1] = a.margin;
        a.scene->recent_gain = 1;
        a.scene->is_calm = !a.is_empty_scene;
    }
}

/// The colour that covers the background gains time while it stays, and takes over once it has had enough.
DEVICE void compete(const ModelArgs &a, ModelColour &background, ModelColour &rival, const ModelColour &is, bool stays,
                    float needed)
{
    rival.seen += stays ? a.elapsed : -4 * a.elapsed;
    if (rival.seen <= 0)
        rival = {is.y, is.u, is.v, a.elapsed};
    else if (stays)
        rival = towards(rival, is, a.elapsed / greater(lesser(rival.seen, MEAN_TIME), a.elapsed));
    if (stays && rival.seen > needed) {
        const ModelColour old = background;

        background = {rival.y, rival.u, rival.v, lesser(rival.seen, LONGEST_MEMORY)};
        rival = {old.y, old.u, old.v, lesser(old.seen, background.seen)};
    }
}

DEVICE void learn(const ModelArgs &a, int place, int x, int y, bool is_thing, ModelColour &background,
                  ModelColour &rival)
{
    const ModelScene &scene = *a.scene;
    const ModelColour is = a.frame[in_frame(a, x, y)];
    const ModelFinding &found = a.finding[in_frame(a, x, y)];
    const float elapsed = a.elapsed, moment = lesser(elapsed, STIR_TIME / 2); // one frame makes nothing restless
    ModelNoise noise = a.noise[place], wide = a.wide_noise[place];

    const ModelNoise limit = limits_of(noise, VARIANCES, 1, LUMA_STEPS, CHROMA_STEPS, 0);
    const bool stays =
        square(is.y - rival.y) / limit.luma + (square(is.u - rival.u) + square(is.v - rival.v)) / limit.chroma < 1;
    const bool is_covered = is_in(a, MASK_COVERED, x, y), is_restless = wide.time > STIR_TIME;
    // Beside new colours, a displacement is a thing's own edge; unless it is the fringe of a restless area.
    const bool is_stirred = is_in(a, MASK_STIRRED, x, y) &&
                            (!is_in(a, MASK_INTRUDED, x, y) || (is_in(a, MASK_NEAR_RESTLESS, x, y) && !is_thing));
    const bool is_frozen =
        scene.is_calm && 3 * square(is.y - background.y) > square(LUMA_STEPS) + 3 * VARIANCES * scene.noise;
    const bool is_background = !is_frozen && (!is_covered || (is_restless && is_stirred));
    const float stirring = is_stirred ? 1 : is_in(a, MASK_STIRRED, x, y) && !stays ? FRINGE_RATE : 0;

    wide.time = clamp(wide.time + moment * (stirring > 0 && !scene.is_calm ? stirring
                                            : is_restless                  ? -LULL_RATE
                                                                           : -CALM_RATE),
                      0.0F, MOST_STIR);
    noise.time = clamp(noise.time + moment * (is_thing && !stays ? 1 : -2), 0.0F, 2 * UNREST_TIME);
    if (is_background || (!is_frozen && noise.time > UNREST_TIME)) {
        const float share = elapsed / (lesser(lesser(background.seen, a.age) + 1, NOISE_TIME) + elapsed);

        noise = towards(noise, found.own, share);
        wide = towards(wide, found.wide, share);
    }
    if (!is_covered || is_restless)
        take_samples(a, place, x, y, a.nb_new_samples, false);
    if (is_background) {
        background = towards(background, is, elapsed / (lesser(background.seen, MEAN_TIME) + elapsed));
        background.seen = lesser(background.seen + elapsed, LONGEST_MEMORY);
        rival.seen -= elapsed / 4;
        if (rival.seen <= 0 || !stays)
            rival = is;
    } else {
        const bool is_ghost =
            is_covered && (found.is_old_colour || a.votes[region_at(a.covered.mask, a.covered.parent, x, y)].ghost > 0);
        const float needed =
            is_ghost ? GHOST_PATIENCE * background.seen : greater(PATIENCE * background.seen, LEAST_PATIENCE);

        compete(a, background, rival, is, stays, GHOST_TIME + (is_covered ? needed : YOUNG_TIME));
    }
    a.noise[place] = noise;
    a.wide_noise[place] = wide;
}

/// Writes the result, and learns. A warp has a word of the frame's masks, and the grid reaches past them over the
/// canvas.
KERNEL(model_learn, ModelArgs, CUDA_THREADS)
{
    const ModelScene &scene = *a.scene;
    const int x = cell_x() - SHAKE_SIDE, y = cell_y() - 2 * a.margin;
    const int column = x + scene.shift[0], row = y + scene.shift[1], place = row * canvas_width(a) + column;
    const bool is_shown = x >= 0 && y >= 0 && x < a.width && y < a.height;
    const bool is_thing =
        is_shown && is_in(a, MASK_CANDIDATE, x, y) &&
        a.votes[region_at(a.candidate.mask, a.candidate.parent, x, y)].sharp >= LEAST_VOTES * VOTE_UNIT;
    const Light light = light_of(scene);

    if (x >= 0 && x - lane_id() < a.width && y >= 0 && y < a.height)
        write_word(a, MASK_RESULT, x, y, is_thing || (scene.is_calm && is_in(a, MASK_STANDING, x, y)));
    if (column < 0 || row < 0 || column >= canvas_width(a) || row >= a.height + 2 * a.margin)
        return;

    ModelColour background = light(a.background[place]), rival = light(a.rival[place]);

    if (!is_known(scene, background)) {
        if (is_shown)
            adopt(a, place, x, y, 0);
        else
            a.background[place].seen = -1;
        return;
    }
#pragma unroll 1
    for (int k = 0; k < MODEL_SAMPLES && has_changed(light); k++)
        a.samples[k * canvas_cells(a) + place] = sample_in_light(a.samples[k * canvas_cells(a) + place], light);
    if (is_shown)
        learn(a, place, x, y, is_thing, background, rival);
    a.background[place] = background;
    a.rival[place] = rival;
}
