/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Reads a detector's or tracker's boxes. What cannot be read is an error, since a lost box shows a person.
 */

#include <dirent.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/file_open.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "regions/box_file.h"

#define MAX_LINE   4096
#define MAX_BYTES  (2LL << 30)
#define MAX_NUMBER 2e9 ///< fits an int
#define DIGITS     "0123456789"
#define MOT_FORM   "frame,id,left,top,width,height[,confidence[,class]]"
#define YOLO_FORM  "class centre_x centre_y width height [confidence] [id]"

#define YOLO_COLUMNS  5  ///< before the confidence and the id
#define TRUTH_COLUMNS 9  ///< of ground truth from MOTChallenge and CVAT: a flag, the class and the visibility
#define WORLD_COLUMNS 10 ///< of MOT 2015, which end in a place in the world, and have no class

typedef struct Line {
    CUDAField field[CUDA_MAX_FIELDS];
    int count;
} Line;

int ff_cuda_box_is_chosen(const CUDABoxChoice *choice, double confidence, const char *class)
{
    if (confidence < choice->min_confidence)
        return 0;
    for (const char *at = class ? choice->classes : NULL; at; at++) {
        const size_t length = strcspn(at, "|,");

        if (length == strlen(class) && !av_strncasecmp(at, class, length))
            return 1;
        if (!*(at += length))
            return 0;
    }
    return 1;
}

static int is_whole(double v)
{
    return v == rint(v);
}

/// NaN if the line has no number for this role.
static double value_of(const Line *l, const CUDABoxColumns *c, enum CUDABoxRole role)
{
    return c->of[role] && c->of[role] <= l->count ? l->field[c->of[role] - 1].value : NAN;
}

/// An optional column, in which -1 stands for nothing.
static double optional(const Line *l, const CUDABoxColumns *c, enum CUDABoxRole role)
{
    const double value = value_of(l, c, role);

    return value != -1 && fabs(value) <= MAX_NUMBER ? value : NAN;
}

/// Without a header, the length of a line tells what its last columns are.
static CUDABoxColumns columns_of(const CUDABoxReader *r, const Line *l)
{
    CUDABoxColumns c = r->columns;

    if (c.are_named)
        return c;
    if (r->is_yolo && l->count > YOLO_COLUMNS) {
        // Alone, a whole number is an id. If it was a confidence of 1, that hides no less.
        const double next = l->field[YOLO_COLUMNS].value;
        const int has_id  = l->count > YOLO_COLUMNS + 1 || (next >= 1 && is_whole(next));

        c.of[BOX_ID]         = has_id ? l->count : 0;
        c.of[BOX_CONFIDENCE] = l->count - has_id > YOLO_COLUMNS ? YOLO_COLUMNS + 1 : 0;
    }
    if (!r->is_yolo && l->count == WORLD_COLUMNS && l->field[WORLD_COLUMNS - 1].value >= 0)
        c.of[BOX_CLASS] = 0;
    return c;
}

/// Returns what is wrong with the line, or NULL.
static const char *read_box(const CUDABoxReader *r, const Line *l, const CUDABoxColumns *c, double frame,
                            CUDASighting *s)
{
    const double id = c->of[BOX_ID] ? value_of(l, c, BOX_ID) : -1;
    double box[4], largest;

    if (!r->is_yolo)
        frame = value_of(l, c, BOX_FRAME);
    largest = FFMAX(fabs(id), fabs(frame) * r->frame_step);
    for (int axis = 0; axis < 2; axis++) {
        const double size = value_of(l, c, BOX_WIDTH + axis);

        box[axis] =
            c->of[BOX_LEFT + axis] ? value_of(l, c, BOX_LEFT + axis) : value_of(l, c, BOX_CENTRE_X + axis) - size / 2;
        box[axis + 2] =
            c->of[BOX_LEFT + axis] && c->of[BOX_RIGHT + axis] ? value_of(l, c, BOX_RIGHT + axis) : box[axis] + size;
        largest = FFMAX3(largest, fabs(box[axis]), fabs(box[axis + 2]));
    }
    if (isnan(box[0] + box[1] + box[2] + box[3]) || !is_whole(frame) || !is_whole(id) ||
        (r->is_yolo && !c->are_named &&
         (l->count > YOLO_COLUMNS + 2 || !is_whole(value_of(l, c, BOX_CLASS)) || isnan(l->field[l->count - 1].value))))
        return c->are_named ? "a column that the header names has no number, or the frame or id is not whole"
               : r->is_yolo ? "it is not " YOLO_FORM
                            : "it is not " MOT_FORM ". For YOLO's files, put %d in the name";
    if (largest > MAX_NUMBER)
        return "a frame number, id or coordinate is too large: the limit is 2000000000";
    if (frame < r->least_frame)
        return "frames count from 1. If this file counts from 0, give first_frame=0";
    if (box[2] < box[0] || box[3] < box[1])
        return "the width or height is negative";
    if (r->is_yolo && FFMAX(FFMAX(-box[0], -box[1]), FFMAX(box[2], box[3]) - 1) > 2)
        return "YOLO's boxes are in fractions of the picture, from 0 to 1";
    // With a step, the detector saw the last frame of each run, as Ultralytics does.
    *s = (CUDASighting){r->least_frame + (frame - r->least_frame + 1) * r->frame_step - 1,
                        id,
                        {box[0], box[1], box[2], box[3]},
                        optional(l, c, BOX_CONFIDENCE)};
    return NULL;
}

static int is_header(const Line *l)
{
    for (int i = 0; i < l->count; i++)
        if (!isnan(l->field[i].value) || (l->field[i].length && av_isdigit(*l->field[i].text)))
            return 0;
    return 1;
}

/// @return 1 if it took a box, 0 if the line has none, or an error, for which *fault may have words
static int take_line(CUDABoxReader *r, const char *text, int frame, int is_first, const char **fault)
{
    char class[16] = "";
    CUDABoxColumns columns;
    CUDASighting sighting;
    Line l;

    av_strstart(text, "\xef\xbb\xbf", &text);
    if (!text[strspn(text, " \t,;")])
        return 0;
    if (text[strspn(text, " \t")] == '#' || av_strstart(text, "\"" CUDA_NOTE, NULL))
        return !r->is_yolo && (*fault = ff_cuda_read_note(&r->notes, text)) ? AVERROR_INVALIDDATA : 0;
    l.count = ff_cuda_split_fields(text, l.field);
    if (is_first && is_header(&l))
        return (*fault = ff_cuda_name_columns(&r->columns, r->is_yolo, l.field, l.count)) ? AVERROR_INVALIDDATA : 0;
    columns = columns_of(r, &l);
    if (r->nb_read++ == CUDA_MAX_BOXES)
        *fault = "there are more than " AV_STRINGIFY(CUDA_MAX_BOXES) " boxes. Split the clip";
    else
        *fault = read_box(r, &l, &columns, frame, &sighting);
    if (*fault)
        return AVERROR_INVALIDDATA;
    sighting.is_inferred = l.count == TRUTH_COLUMNS && l.field[TRUTH_COLUMNS - 1].value == 0;
    r->has_scores |= r->is_yolo || (sighting.confidence != 0 && sighting.confidence != 1);
    r->has_other_form |= l.count != TRUTH_COLUMNS;
    if (r->choice->classes && is_whole(r->last_class = optional(&l, &columns, BOX_CLASS)))
        snprintf(class, sizeof(class), "%.0f", r->last_class);
    r->has_classes |= !!*class;
    return ff_cuda_box_is_chosen(r->choice, NAN, *class ? class : NULL) && ff_cuda_tracks_add(r->tracks, sighting) < 0
               ? AVERROR(ENOMEM)
               : 1;
}

int ff_cuda_read_box_file(CUDABoxReader *r, FILE *file, const char *name, int frame)
{
    char text[MAX_LINE + 1];
    const char *fault = NULL;
    int64_t number = 1, bytes = 0;
    int length = 0, has_boxes = 0, ret = 0;

    r->columns = ff_cuda_usual_columns(r->is_yolo);
    for (int c = 0, before; c != EOF && ret >= 0; bytes++) {
        before = c;
        c      = getc_unlocked(file);
        if (!c || length == MAX_LINE || bytes == MAX_BYTES) {
            fault = !c                   ? "this is not UTF-8 text; it may be UTF-16"
                    : length == MAX_LINE ? "the line is too long"
                                         : "the file is larger than 2 GiB";
            ret   = AVERROR_INVALIDDATA;
        } else if (c != '\n' && c != '\r' && c != EOF) {
            text[length++] = c;
        } else if (c != '\n' || before != '\r') {
            text[length]     = 0;
            length           = 0;
            has_boxes |= ret = take_line(r, text, frame, !has_boxes, &fault);
            number += ret >= 0;
        }
    }
    if (ferror(file)) {
        ret   = AVERROR(errno);
        fault = av_make_error_string(text, sizeof(text), ret);
    }
    if (fault)
        av_log(r->log, AV_LOG_ERROR, "%s:%" PRId64 ": cannot read the boxes: %s.\n", name, number, fault);
    return FFMIN(ret, 0);
}

static int cannot_open(const CUDABoxReader *r, const char *path)
{
    const int ret = AVERROR(errno);

    av_log(r->log, AV_LOG_ERROR, "Cannot open %s for its boxes: %s\n", path, av_err2str(ret));
    return ret;
}

static int read_path(CUDABoxReader *r, const char *path, int frame)
{
    FILE *file    = avpriv_fopen_utf8(path, "rb");
    const int ret = file ? ff_cuda_read_box_file(r, file, path, frame) : cannot_open(r, path);

    if (file)
        fclose(file);
    return ret;
}

/// @param mark the % in the pattern's last part
static int read_matches(CUDABoxReader *r, const char *pattern, const char *mark)
{
    const char *prefix = av_basename(pattern), *suffix = strchr(mark, 'd') + 1;
    char *folder = av_asprintf("%.*s.", (int)(prefix - pattern), pattern);
    DIR *list    = folder ? opendir(folder) : NULL;
    int files = 0, ret = list ? 0 : folder ? cannot_open(r, folder) : AVERROR(ENOMEM);

    for (const struct dirent *entry; list && ret >= 0 && (entry = readdir(list));) {
        const char *number  = strncmp(entry->d_name, prefix, mark - prefix) ? "" : entry->d_name + (mark - prefix);
        const size_t digits = strspn(number, DIGITS);
        const int frame     = FFMIN(strtoull(number, NULL, 10), MAX_NUMBER);
        char *path;

        if (!digits || strcmp(number + digits, suffix) != 0)
            continue;
        files++;
        if (frame < r->least_frame) {
            av_log(r->log, AV_LOG_ERROR, "%s: frames count from 1. If these files count from 0, give first_frame=0.\n",
                   entry->d_name);
            ret = AVERROR_INVALIDDATA;
            break;
        }
        path = av_asprintf("%.*s%s", (int)(prefix - pattern), pattern, entry->d_name);
        ret  = path ? read_path(r, path, frame) : AVERROR(ENOMEM);
        av_free(path);
    }
    if (ret >= 0 && !files) {
        av_log(r->log, AV_LOG_ERROR, "No file of boxes matches %s.\n", pattern);
        ret = AVERROR(ENOENT);
    }
    if (list)
        closedir(list);
    av_free(folder);
    return ret;
}

/**
 * What only the whole file tells. In ground truth, column 7 is 1 for a box that counts and 0 for one that is ignored,
 * and both are people. MOTChallenge counts its pixels from 1 and CVAT from 0; corners that are named may do either.
 */
static void settle(CUDABoxReader *r)
{
    const int is_ours  = ff_cuda_has_notes(&r->notes);
    const int is_truth = !r->has_scores && !r->has_other_form && !is_ours;
    const int origin   = r->is_yolo ? 0 : abs(r->first_pixel);
    const float least  = av_clipd(r->choice->min_confidence, -FLT_MAX, FLT_MAX); // rounded as the boxes' are
    CUDATracks *t      = r->tracks;

    r->has_scores |= is_ours;
    if (!r->has_scores && r->nb_read && r->choice->min_confidence > 0)
        av_log(r->log, AV_LOG_WARNING,
               "min_confidence is not used: the file's column for it has only 0 and 1, as in ground truth.\n");
    r->has_grown       = !r->is_yolo && r->first_pixel < 0 && (is_truth || r->columns.are_named);
    r->most_confidence = -INFINITY;
    r->nb_of_class     = t->count;
    t->count           = 0;
    for (int n = 0; n < r->nb_of_class; n++) {
        CUDASighting s = t->at[n];

        s.confidence = r->has_scores ? s.confidence : NAN;
        s.is_inferred &= is_ours;
        r->most_confidence = fmax(r->most_confidence, s.confidence);
        for (int i = 0; i < 4; i++)
            s.box[i] -= i >= 2 && r->has_grown && t->at[n].box[i] > t->at[n].box[i - 2] ? 0 : origin;
        if (!(s.confidence < least))
            t->at[t->count++] = s;
    }
}

int ff_cuda_read_boxes(CUDABoxReader *r, const char *path)
{
    const char *mark = strrchr(path, '%');
    int ret;

    r->is_yolo = mark && !strchr(mark, '/') && mark[1 + strspn(mark + 1, DIGITS)] == 'd';
    ret        = r->is_yolo ? read_matches(r, path, mark) : read_path(r, path, 0);
    if (ret < 0)
        return ret;
    settle(r);
    return ff_cuda_tracks_sort(r->log, r->tracks);
}
