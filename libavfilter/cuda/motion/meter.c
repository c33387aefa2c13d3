/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Measures each frame against its reference.
 */

#include "libavutil/common.h"

#include "motion/meter.h"

#define FOLLOWED_REGIONS 16 ///< the largest, among which the model looks for visitors
/// How long the model bears too much change: if it came at once, as when the camera is turned; if a visitor brought it.
#define RELEARN_TIME AV_TIME_BASE
#define VISIT_TIME   (30 * AV_TIME_BASE)

static const CUDAImage *saved_image(const MotionMeter *m, const SavedFrame *saved)
{
    return saved->is_previous ? &m->previous : &saved->copy.image;
}

/// Before the previous frame is replaced: keeps the current frame, or else what was kept.
static void keep(CUDADevice *dev, MotionMeter *m, SavedFrame *saved, int current)
{
    if (saved->is_previous && !current)
        ff_cuda_scratch_copy(dev, &saved->copy, &m->previous);
    saved->is_previous = current;
}

/// A frame that is sent on as it is must be copied, so that it stays writable downstream.
void ff_cuda_meter_advance(CUDADevice *dev, MotionMeter *m, const MeterJob *job)
{
    const int copies = m->output == OUTPUT_SOURCE || job->image->plane[0].data != job->frame->data[0];

    FFSWAP(AVFrame *, m->previous_frame, m->older_frame);
    av_frame_unref(m->previous_frame);
    if (!m->nb_pending || m->output == OUTPUT_SOURCE)
        av_frame_unref(m->older_frame);
    if (m->nb_pending || !copies)
        ff_cuda_fail(dev, av_frame_ref(m->previous_frame, job->frame));
    m->previous = copies ? *ff_cuda_scratch_copy(dev, &m->previous_copy, job->image) : *job->image;
}

void ff_cuda_meter_restart(CUDADevice *dev, MotionMeter *m, const MeterJob *job, int64_t time)
{
    ff_cuda_meter_advance(dev, m, job);
    if (m->ref == REF_BACKGROUND)
        ff_cuda_framediff_follow(dev, &m->framediff, job->image, 1);
    if (m->ref == REF_MODEL)
        ff_cuda_fail(dev, ff_cuda_model_start(dev, &m->model, job->image, job->frame, 0));
    m->visitors.count    = 0;
    m->held.is_previous  = m->ref == REF_HELD;
    m->moved.is_previous = 1;
    m->time              = time;
    m->relearn_time      = time + VISIT_TIME;
}

static const CUDAImage *choose_reference(const MotionMeter *m, const MeterJob *job)
{
    switch (m->ref) {
    case REF_INPUT:
        return job->partner;
    case REF_BACKGROUND:
        return &m->framediff.background.image;
    case REF_HELD:
        return saved_image(m, &m->held);
    case REF_MODEL:
        return NULL;
    default:
        return &m->previous;
    }
}

static void draw(CUDADevice *dev, const MotionMeter *m, const MeterJob *job)
{
    if (m->output == OUTPUT_OVERLAY)
        ff_cuda_framediff_tint(dev, &m->framediff, job->out, job->image, job->tint);
    if (m->output == OUTPUT_MASK)
        ff_cuda_framediff_draw(dev, &m->framediff, job->out, job->is_full_range);
}

/// Makes the mask and its regions, and draws the output.
static void compare(CUDADevice *dev, MotionMeter *m, const MeterJob *job, const CUDAImage *reference)
{
    CUDAFrameDiff *d  = &m->framediff;
    const int regions = FFMAX(m->max_regions, m->min_area > 1);

    if (ff_cuda_framediff_compare(dev, d, job->image, reference, m->output == OUTPUT_DIFF ? job->out : NULL,
                                  regions || m->output == OUTPUT_MASK || m->output == OUTPUT_OVERLAY) < 0)
        return;
    if (regions)
        ff_cuda_label(dev, &d->labels, &d->results->regions, &d->mask, regions, m->min_area, 0);
    draw(dev, m, job);
}

/// The same by the model.
static int ask_model(CUDADevice *dev, MotionMeter *m, const MeterJob *job, int64_t elapsed)
{
    const int ret =
        ff_cuda_model_step(dev, &m->model, job->image, job->frame, (double)m->framediff.threshold / METER_THRESHOLD,
                           (double)elapsed / AV_TIME_BASE);

    if (ret < 0)
        return ret;
    ff_cuda_framediff_by_model(dev, &m->framediff, &m->model, FFMAX(m->max_regions, FOLLOWED_REGIONS), m->min_area);
    draw(dev, m, job);
    return 0;
}

/// Finds the zones that the regions touch, and with the model those that are visitors.
static void follow_regions(MotionMeter *m, MotionFigures *f)
{
    const int count        = m->ref == REF_MODEL ? FFMAX(m->max_regions, FOLLOWED_REGIONS) : FFMAX(m->max_regions, 1);
    const CUDABox *regions = m->ref == REF_MODEL || m->max_regions ? m->regions.box : &f->box;
    const int width = m->framediff.mask.width, height = m->framediff.mask.height;
    uint64_t zones[LABEL_MAX_REGIONS] = {0};

    for (int i = 0; i < count && regions[i].area; i++) {
        double box[4];

        ff_cuda_box_corners(box, &regions[i]);
        f->zones |= zones[i] = ff_cuda_polygons_touched(m->watched, box, width, height);
    }
    if (m->ref != REF_MODEL)
        return;
    ff_cuda_visitors_step(&m->visitors, f, regions, zones, count, FFMAX(width, height));
    for (int i = m->max_regions; i < count; i++) { // those that the user has not asked for
        m->regions.rest   = ff_cuda_box_union(m->regions.rest, m->regions.box[i]);
        m->regions.box[i] = (CUDABox){0};
    }
}

int ff_cuda_meter_may_wait(const MotionMeter *m, const MotionFigures *figures)
{
    const int64_t oldest = m->nb_pending ? m->pending[0].figures.time : figures->time;

    // Whatever the pending frames show, the model bears it for RELEARN_TIME.
    return !figures->is_first &&
           (m->ref == REF_PREVIOUS || (m->ref == REF_MODEL && figures->time >= m->time &&
                                       figures->time < FFMIN(m->relearn_time, oldest + RELEARN_TIME)));
}

/// Differences go by the previous frame or the partner; freezes by the last frame that moved. No two are taken twice.
int ff_cuda_meter_measure(CUDADevice *dev, MotionMeter *m, const MeterJob *job, const MotionFigures *figures, int waits)
{
    const CUDAImage *reference = choose_reference(m, job), *image = job->image, *moved;
    const CUDAImage *before = m->ref == REF_INPUT ? reference : &m->previous;
    const int64_t elapsed   = figures->time > m->time ? figures->time - m->time : figures->duration;
    CUDAFrameDiff *d        = &m->framediff;
    PendingFrame *p         = &m->pending[m->nb_pending];
    int ret;

    m->time = figures->time;
    if ((ret = ff_cuda_framediff_start(dev, d)) < 0 || (!reference && (ret = ask_model(dev, m, job, elapsed)) < 0))
        return ret;
    if (reference)
        compare(dev, m, job, reference);
    if (waits) // from here on, the device keeps the copy up to date
        keep(dev, m, &m->moved, 0);
    moved = saved_image(m, &m->moved);
    *p    = (PendingFrame){*figures, before == reference ? 0 : ff_cuda_framediff_sum(dev, d, image, before),
                           .age = m->model.args.age};
    if (m->nb_pending++)
        p->drift = ff_cuda_framediff_drift(dev, d, image, moved, before, p[-1].drift, m->noise);
    else
        p->drift = moved == before ? p->scene : ff_cuda_framediff_sum(dev, d, image, moved);
    return dev->error;
}

static void read_figures(MotionMeter *m, const PendingFrame *p, const FrameDiffResults *r, MotionFigures *f)
{
    const CUDAFrameDiff *d = &m->framediff;
    const CUDAImage *shape = &m->previous;

    *f                 = p->figures;
    m->regions         = r->regions;
    f->box             = r->totals[0].changed;
    f->extent          = f->box;
    f->changed         = (double)f->box.area / FFMAX(d->pixels, 1);
    f->has_motion      = f->changed > m->min_changed && (m->min_area == 1 || r->regions.box[0].area);
    f->difference      = ff_cuda_framediff_mean(d, &r->totals[p->scene], shape, shape->nb_planes);
    f->luma_difference = ff_cuda_framediff_mean(d, &r->totals[p->scene], shape, 1);
    f->is_still = !f->is_first && ff_cuda_framediff_mean(d, &r->totals[p->drift], shape, shape->nb_planes) <= m->noise;
    follow_regions(m, f);
}

/// What a frame that was not allowed to wait leaves for the next.
static int learn(CUDADevice *dev, MotionMeter *m, const MeterJob *job, MotionFigures *f)
{
    const int has_changed = m->drops ? f->has_motion : f->changed > m->min_changed;

    keep(dev, m, &m->held, m->ref == REF_HELD && (f->is_first || has_changed));
    if (m->ref == REF_BACKGROUND) {
        f->has_relearned = f->changed > m->relearn;
        ff_cuda_framediff_follow(dev, &m->framediff, job->image, f->has_relearned ? 1 : m->rate);
    }
    if (m->ref != REF_MODEL || !(f->has_relearned = f->time >= m->relearn_time))
        return 0;
    m->relearn_time = f->time + VISIT_TIME;
    return ff_cuda_model_start(dev, &m->model, job->image, job->frame, 0);
}

int ff_cuda_meter_read(CUDADevice *dev, MotionMeter *m, const MeterJob *newest, MotionFigures *f)
{
    const PendingFrame *p = &m->pending[m->nb_read];

    if (!m->nb_read && ff_cuda_framediff_fetch(dev, &m->framediff, m->results, m->nb_pending) < 0)
        return dev->error;
    read_figures(m, p, &m->results[m->nb_read++], f);
    // Leaves that fill the view are too much change from the start, and need the time to be learnt.
    if (f->changed <= m->relearn && p->age > (double)RELEARN_TIME / AV_TIME_BASE)
        m->relearn_time = f->time + (m->visitors.count && f->changed > m->relearn / 2 ? VISIT_TIME : RELEARN_TIME);
    if (--m->nb_pending)
        return 0;
    m->nb_read = 0;
    if (f->is_measured)
        keep(dev, m, &m->moved, !f->is_still);
    return newest ? learn(dev, m, newest, f) : 0;
}
