/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A whole comparison's figures, and whether they pass.
 */

#include <string.h>

#include "libavutil/common.h"
#include "libavutil/log.h"
#include "libavutil/pixdesc.h"

#include "colour/yuv.h"
#include "core/orientation.h"
#include "metrics/verdict.h"

#define LARGEST_SD 576

static const char *const tag_names[NB_TAGS] = {"colorspace", "range", "color_primaries", "color_trc"};
static const char *const input_names[2]     = {"main", "reference"};

int ff_cuda_verdict_has_limits(const Verdict *v)
{
    return FFMAX3(v->limit[LIMIT_MEAN], v->limit[LIMIT_PERCENTILE], v->limit[LIMIT_FRAME]) > v->terms->no_limit;
}

static int is_worse(const Verdict *v, double figure, double than)
{
    return v->terms->is_score ? figure < than : figure > than;
}

static void set_tag(VerdictInput *in, int tag, int is_missing, const char *name, const char *otherwise)
{
    in->assumed[tag] = is_missing;
    in->tag[tag]     = is_missing ? otherwise : name;
}

static void read_tags(VerdictInput *in, const CUDAImage *image, const AVFrame *frame, int trc)
{
    const int matrix = frame->colorspace == AVCOL_SPC_SMPTE170M ? AVCOL_SPC_BT470BG : frame->colorspace;

    *in = (VerdictInput){frame->width, frame->height, image->format};
    if (av_dict_get(frame->metadata, CUDA_LAB_KEY, NULL, 0))
        return;
    if (!image->is_rgb) {
        set_tag(in, TAG_MATRIX, matrix == AVCOL_SPC_UNSPECIFIED, av_color_space_name(matrix), "bt470bg");
        set_tag(in, TAG_RANGE, !frame->color_range, av_color_range_name(frame->color_range), "tv");
    }
    trc = trc == AVCOL_TRC_UNSPECIFIED ? frame->color_trc : trc;
    set_tag(in, TAG_PRIMARIES, frame->color_primaries == AVCOL_PRI_UNSPECIFIED,
            av_color_primaries_name(frame->color_primaries), "bt709");
    set_tag(in, TAG_TRC, trc == AVCOL_TRC_UNSPECIFIED, av_color_transfer_name(trc), "iec61966-2-1");
}

void ff_cuda_verdict_tags(void *log, Verdict *v, const CUDAImage image[2], const AVFrame *const frame[2], int trc)
{
    for (int i = 0; i < 2; i++)
        read_tags(&v->input[i], &image[i], frame[i], trc);
    v->rotations_differ |= ff_cuda_orientation_of(frame[0]) != ff_cuda_orientation_of(frame[1]);
    for (int n = 0; n < 2 * NB_TAGS; n++) {
        const int i = n / NB_TAGS, tag = n % NB_TAGS;
        const char *own = v->input[i].tag[tag], *other = v->input[!i].tag[tag];
        const int differs = v->input[i].assumed[tag] && other && strcmp(own, other) != 0;

        if (v->has_warned >> n & 1 ||
            !(differs || (v->input[i].assumed[tag] && tag == TAG_MATRIX && frame[i]->height > LARGEST_SD)))
            continue;
        av_log(
            log, AV_LOG_WARNING,
            "The %s input has no %s tag and is read as %s, but %s %s. If that is true of it, put setparams=%s=%s before this filter.\n",
            input_names[i], tag_names[tag], own, differs ? "the other has" : "HD video is usually",
            differs ? other : "bt709", tag_names[tag], differs ? other : "bt709");
        v->has_warned |= 1 << n;
    }
}

void ff_cuda_verdict_add(Verdict *v, const double figures[VERDICT_FIGURES], double time)
{
    VerdictFrame frame = {++v->nb_frames, time};

    v->sum += figures[0];
    for (int i = 0; i < VERDICT_FIGURES; i++) {
        frame.figures[i] = figures[i];
        if (frame.number == 1 || is_worse(v, figures[i], v->extreme[i]))
            v->extreme[i] = figures[i];
    }
    for (int i = 0, moved = 0; i < VERDICT_WORST; i++)
        if ((moved |= !v->worst[i].number || is_worse(v, frame.figures[0], v->worst[i].figures[0])))
            FFSWAP(VerdictFrame, frame, v->worst[i]);
}

int ff_cuda_verdict_passes(void *log, const Verdict *v)
{
    const double figure[NB_LIMITS] = {v->sum / FFMAX(v->nb_frames, 1), v->percentile, v->extreme[0]};
    const double unpaired          = FFMAX((double)v->input[0].unpaired / FFMAX(v->nb_frames, 1),
                                           (double)v->input[1].unpaired / FFMAX(v->input[1].unpaired + v->nb_frames, 1));
    const int is_uneven            = v->lengths_differ || FFMIN(unpaired, 1) > v->max_unpaired;
    const int is_short             = ff_cuda_verdict_has_limits(v) && (is_uneven || !v->nb_frames);
    int passes = !is_short, is_poor = 0;

    if (is_short || is_uneven)
        av_log(log, is_short ? AV_LOG_ERROR : AV_LOG_WARNING,
               "%s: %" PRId64 " frames were compared; at least %" PRId64 " of the main input and %" PRId64
               " of the reference have no partner.\n",
               v->lengths_differ ? "The inputs differ in length" : "The inputs do not pair up (see max_unpaired)",
               v->nb_frames, v->input[0].unpaired, v->input[1].unpaired);
    if (v->rotations_differ && ff_cuda_verdict_has_limits(v)) {
        av_log(log, AV_LOG_ERROR, "The inputs differ in their rotation metadata, so these figures cannot pass.\n");
        passes = 0;
    }
    for (int i = 0; i < NB_LIMITS && v->nb_frames; i++) {
        if (v->limit[i] <= v->terms->no_limit || !is_worse(v, figure[i], v->limit[i]))
            continue;
        av_log(log, AV_LOG_ERROR, "%f %s %s=%g. The worst frame is number %" PRId64 ", at %.3f s, with a %s of %f.\n",
               figure[i], v->terms->is_score ? "is below" : "exceeds", v->terms->limits[i], v->limit[i],
               v->worst[0].number, v->worst[0].time, v->terms->keys[0], v->extreme[0]);
        is_poor = 1;
    }
    if (is_poor)
        ff_cuda_shifts_explain(log, &v->shifts);
    return passes && !is_poor;
}

static void write_input(FILE *file, const VerdictInput *in, const char *name)
{
    const char *comma = "";

    fprintf(file, ",\n  \"%s\": {\"unpaired\": %" PRId64, name, in->unpaired);
    if (in->width)
        fprintf(file, ", \"width\": %d, \"height\": %d, \"format\": \"%s\"", in->width, in->height,
                av_get_pix_fmt_name(in->format));
    for (int tag = 0; tag < NB_TAGS; tag++)
        if (in->tag[tag])
            fprintf(file, ", \"%s\": \"%s\"", tag_names[tag], in->tag[tag]);
    fputs(", \"assumed\": [", file);
    for (int tag = 0; tag < NB_TAGS; tag++) {
        if (in->assumed[tag]) {
            fprintf(file, "%s\"%s\"", comma, tag_names[tag]);
            comma = ", ";
        }
    }
    fputs("]}", file);
}

void ff_cuda_verdict_write(const Verdict *v, FILE *file, int passes)
{
    const int nb_keys      = 1 + !!v->terms->keys[1] + !!v->terms->keys[2];
    const double totals[3] = {v->sum / FFMAX(v->nb_frames, 1), v->percentile, v->extreme[nb_keys - 1]};

    fprintf(file,
            "{\n  \"pass\": %s,\n  \"frames\": %" PRId64 ",\n  \"unpaired\": %" PRId64 ",\n  \"lengths_differ\": %s,\n",
            passes ? "true" : "false", v->nb_frames, v->input[0].unpaired + v->input[1].unpaired,
            v->lengths_differ ? "true" : "false");
    fprintf(file, "  \"turns_differ\": %s,\n", v->rotations_differ ? "true" : "false");
    for (int i = 0; i < 3; i++) {
        fprintf(file, "  \"%s\": ", v->terms->totals[i]);
        fprintf(file, v->nb_frames ? "%f,\n" : "null,\n", totals[i]);
    }
    fputs("  \"worst_frames\": [", file);
    for (const VerdictFrame *f = v->worst; f < v->worst + FFMIN(v->nb_frames, VERDICT_WORST); f++) {
        fprintf(file, "%s\n    {\"frame\": %" PRId64 ", \"time\": %f", f == v->worst ? "" : ",", f->number, f->time);
        for (int i = 0; i < nb_keys; i++)
            fprintf(file, ", \"%s\": %f", v->terms->keys[i], f->figures[i]);
        fputc('}', file);
    }
    fputs("\n  ]", file);
    for (int i = 0; i < 2; i++)
        write_input(file, &v->input[i], input_names[i]);
    fputs("\n}\n", file);
}
