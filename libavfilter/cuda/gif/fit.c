/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Finds the best GIF under a size: first by its quality, then by its frame rate.
 */

#include <math.h>

#include "libavutil/common.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "gif/fit.h"
#include "gif/syntax.h"

#define SLOWEST      20   ///< the delay of 5 frames a second
#define GOOD_ENOUGH  0.95 ///< of the cap
#define AIM          0.98
#define USUAL_SLOPE  (-0.5) ///< of log(size) over log(lambda)
#define LEAST_IMAGE  80     ///< bytes that an image takes however small it is, with its palette
#define WIDTH_MARGIN 0.7    ///< scaling gives flat graphics more colours
#define MAX_PASSES   24     ///< at one frame rate

typedef struct Search {
    GIFCoder *coder;
    const GIFFit *job;
    GIFPicture *pictures; ///< those of this frame rate
    int count;
    AVFifo *best; ///< the largest result that fits
    int64_t best_size;
    int best_lambda;
} Search;

/// One result. lambda is 0 if there is none yet.
typedef struct Pass {
    int lambda;
    int64_t size;
} Pass;

static void thin_out(Search *s, int least_delay)
{
    const GIFPicture *all = s->job->pictures;
    GIFPacer pacer        = {s->coder->time_base, least_delay};

    s->count = 0;
    for (int i = 0; i < s->job->count; i++) {
        const int64_t end       = i + 1 < s->job->count ? all[i + 1].pts : s->job->end;
        const enum GIFPace pace = ff_cuda_gif_pace(&pacer, all[i].pts, end - all[i].pts);

        if (pace == PACE_ADD)
            s->pictures[s->count++] = all[i];
        else if (pace == PACE_REPLACE)
            s->pictures[s->count - 1].argb = all[i].argb;
    }
}

/// @return the file's size, or an error
static int64_t run_pass(Search *s, int lambda)
{
    AVFifo *chunks = ff_cuda_gif_new_chunks();
    int ret        = chunks ? 0 : AVERROR(ENOMEM);
    int64_t size;

    ff_cuda_gif_start(s->coder, lambda);
    for (int done = 0; done < s->count && ret >= 0; done += s->coder->batch)
        if ((ret = ff_cuda_gif_submit(s->coder, s->pictures + done, s->count - done)) >= 0)
            ret = ff_cuda_gif_collect(s->coder, chunks);
    size = ret < 0 ? 0 : ff_cuda_gif_file_size(chunks);
    av_log(s->coder->dev.log, AV_LOG_VERBOSE, "%d frames at lambda %d: %" PRId64 " bytes.\n", s->count, lambda, size);
    if (ret >= 0 && size <= s->job->max_size &&
        (size > s->best_size || lambda == ff_cuda_gif_lambda(s->job->best_quality))) {
        FFSWAP(AVFifo *, s->best, chunks);
        s->best_size   = size;
        s->best_lambda = lambda;
    }
    ff_cuda_gif_free_chunks(&chunks);
    return ret < 0 ? ret : size;
}

/// Size falls about as a power of lambda. Between two passes, the guess keeps off both, so that the gap must close.
static double next_lambda(Pass over, Pass under, double aim)
{
    const Pass known = over.lambda ? over : under;

    if (over.lambda && under.lambda)
        return over.lambda * pow((double)under.lambda / over.lambda,
                                 av_clipd(log(aim / over.size) / log((double)under.size / over.size), 0.1, 0.9));
    return known.lambda * pow(aim / known.size, 1 / USUAL_SLOPE) * (over.lambda ? 1.05 : 0.95);
}

/// @return the size of the last pass, which if nothing fits is that of the least quality; or an error
static int64_t fit_quality(Search *s, int lambda)
{
    int low = ff_cuda_gif_lambda(s->job->best_quality), high = ff_cuda_gif_lambda(1);
    Pass over = {0}, under = {0};
    int64_t size = 0;

    for (int n = 1; n <= MAX_PASSES && low <= high && s->best_size < GOOD_ENOUGH * s->job->max_size; n++) {
        lambda = n == MAX_PASSES && !under.lambda ? high : av_clip(lambda, low, high);
        if ((size = run_pass(s, lambda)) < 0)
            break;
        if (size > s->job->max_size) {
            over = (Pass){lambda, size};
            low  = lambda + 1;
        } else {
            under = (Pass){lambda, size};
            high  = lambda - 1;
        }
        lambda = lrint(FFMIN(next_lambda(over, under, AIM * s->job->max_size), INT_MAX));
    }
    return size;
}

static int quality_of(int lambda)
{
    int quality = 100;

    while (ff_cuda_gif_lambda(quality) < lambda)
        quality--;
    return quality;
}

static int refuse(const Search *s, int64_t size)
{
    // Smaller pictures have more detail in a pixel, so size falls no faster than the width.
    const int64_t overhead = FFMIN(GIF_MUXER_BYTES + LEAST_IMAGE * (int64_t)s->count, size - 1);
    const int width =
        (int)(s->coder->args.width * WIDTH_MARGIN * (s->job->max_size - overhead) / (size - overhead)) & ~1;

    av_log(s->coder->dev.log, AV_LOG_ERROR,
           "The GIF cannot fit in %" PRId64 " bytes: at quality 1 and %d frames a second it has %" PRId64 ". ",
           s->job->max_size, 100 / SLOWEST, size);
    if (width >= 16)
        av_log(s->coder->dev.log, AV_LOG_ERROR, "A width of %d should fit: use convert_cuda=%d.\n", width, width);
    else
        av_log(s->coder->dev.log, AV_LOG_ERROR, "No useful width would fit: shorten the clip, or raise max_size.\n");
    return AVERROR(EINVAL);
}

int ff_cuda_gif_fit(GIFCoder *c, const GIFFit *job, AVFifo **chunks)
{
    Search s             = {c, job, av_malloc_array(job->count, sizeof(*s.pictures))};
    const double seconds = (job->end - job->pictures->pts) * av_q2d(c->time_base);
    int64_t size         = s.pictures ? 0 : AVERROR(ENOMEM);

    for (int delay = GIF_LEAST_DELAY, last_count = 0; delay <= SLOWEST && size >= 0 && !s.best; delay++) {
        thin_out(&s, delay);
        // Size falls no faster than the number of frames, so rates in between need no trial.
        if (last_count &&
            (s.count == last_count || (delay < SLOWEST && (double)s.count / last_count * size > 1.1 * job->max_size)))
            continue;
        size       = fit_quality(&s, ff_cuda_gif_lambda(last_count ? 1 : 75));
        last_count = s.count;
    }
    if (size >= 0 && !s.best)
        size = refuse(&s, size);
    if (size >= 0) {
        av_log(c->dev.log, AV_LOG_INFO, "%" PRId64 " bytes, at quality %d, with %d of %d frames.\n", s.best_size,
               quality_of(s.best_lambda), s.count, job->count);
        if (s.count < job->count)
            av_log(c->dev.log, AV_LOG_WARNING,
                   "To fit max_size, the frame rate falls from %.3g to %.3g frames/s. A smaller width would keep it.\n",
                   job->count / seconds, s.count / seconds);
        FFSWAP(AVFifo *, *chunks, s.best);
    }
    ff_cuda_gif_free_chunks(&s.best);
    av_free(s.pictures);
    return FFMIN(size, 0);
}
