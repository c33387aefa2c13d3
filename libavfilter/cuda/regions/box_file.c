/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Reads a detector's or tracker's boxes. What cannot be read is an error, since a lost box shows a person.
 */

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"
#include "libavutil/file_open.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "regions/box_file.h"
#include "regions/fields.h"

#define MAX_LINE   4096
#define MAX_BYTES  (2LL << 30)
#define MAX_NUMBER 1e9
#define DIGITS     "0123456789"
#define MOT_FORM   "frame,id,left,top,width,height[,confidence[,class]]"
#define YOLO_FORM  "class centre_x centre_y width height [confidence] [id]"

enum { MOT_FRAME, MOT_ID, MOT_LEFT, MOT_TOP, MOT_WIDTH, MOT_HEIGHT, MOT_CONFIDENCE, MOT_CLASS };
enum { YOLO_CLASS, YOLO_X, YOLO_Y, YOLO_WIDTH, YOLO_HEIGHT, YOLO_REST };

typedef struct Line {
    CUDAField field[CUDA_MAX_FIELDS];
    int count;
    CUDASighting sighting;
    double confidence, class;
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

static int are_numbers(const Line *l, int count)
{
    for (int i = 0; i < count; i++)
        if (i >= l->count || !(fabs(l->field[i].value) <= MAX_NUMBER))
            return 0;
    return 1;
}

/// An optional column, in which -1 stands for nothing.
static double optional(const Line *l, int i)
{
    return i < l->count && l->field[i].value != -1 && fabs(l->field[i].value) <= MAX_NUMBER ? l->field[i].value : NAN;
}

/// These return what is wrong with a line, or NULL.
static const char *read_mot(const CUDABoxReader *r, Line *l)
{
    const CUDAField *f = l->field;
    const double left = f[MOT_LEFT].value - 1, top = f[MOT_TOP].value - 1;

    if (!are_numbers(l, MOT_CONFIDENCE) || !is_whole(f[MOT_FRAME].value) || !is_whole(f[MOT_ID].value))
        return "it is not " MOT_FORM ". For YOLO's files, put %d in the name";
    if (f[MOT_FRAME].value < r->least_frame)
        return "frames count from 1. If this file counts from 0, give first_frame=0";
    if (f[MOT_WIDTH].value < 0 || f[MOT_HEIGHT].value < 0)
        return "the width or height is negative";
    l->sighting = (CUDASighting){
        f[MOT_FRAME].value, f[MOT_ID].value, {left, top, left + f[MOT_WIDTH].value, top + f[MOT_HEIGHT].value}};
    l->confidence = optional(l, MOT_CONFIDENCE);
    l->class      = l->count == 10 && optional(l, 9) >= 0 ? NAN : optional(l, MOT_CLASS); // x, y and z in the world
    return NULL;
}

static const char *read_yolo(Line *l, int frame)
{
    const CUDAField *f = l->field;
    const double x = f[YOLO_X].value, y = f[YOLO_Y].value, w = f[YOLO_WIDTH].value / 2, h = f[YOLO_HEIGHT].value / 2;
    int has_id;

    if (l->count < YOLO_REST || l->count > YOLO_REST + 2 || !are_numbers(l, l->count) || !is_whole(f[YOLO_CLASS].value))
        return "it is not " YOLO_FORM;
    if (w < 0 || h < 0 || FFMAX3(fabs(x), fabs(y), FFMAX(w, h)) > 2)
        return "YOLO's boxes are in fractions of the picture, from 0 to 1";
    // Alone, a whole number is an id. If it was a confidence of 1, that hides no less.
    has_id =
        l->count == YOLO_REST + 2 || (l->count > YOLO_REST && f[YOLO_REST].value >= 1 && is_whole(f[YOLO_REST].value));
    l->sighting   = (CUDASighting){frame, has_id ? f[l->count - 1].value : -1, {x - w, y - h, x + w, y + h}};
    l->confidence = l->count - has_id > YOLO_REST ? f[YOLO_REST].value : NAN;
    l->class      = f[YOLO_CLASS].value;
    return NULL;
}

static int is_header(const Line *l)
{
    for (int i = 0; i < l->count; i++)
        if (!isnan(l->field[i].value) || (l->field[i].length && av_isdigit(*l->field[i].text)))
            return 0;
    return 1;
}

/// Columns are taken by their place, so a header that tells of other ones is refused.
static const char *check_header(const CUDABoxReader *r, const Line *l)
{
    for (int i = 0; i < l->count; i++) {
        char name[32];

        av_strlcpy(name, l->field[i].text, FFMIN(l->field[i].length + 1, sizeof(name)));
        if (av_match_name(name, "x2,xmax,x_max,right,bb_right") ||
            (!r->is_yolo && (av_match_name(name, "cx,xc,x_center,x_centre,center_x,centre_x,xcenter") ||
                             (i == MOT_ID && av_stristart(name, "frame", NULL)) ||
                             (i != MOT_WIDTH && l->count <= 10 && av_match_name(name, "w,width,bb_width")))))
            return r->is_yolo ? "the columns must be " YOLO_FORM : "the columns must be " MOT_FORM;
    }
    return NULL;
}

/// @return 1 if it took a box, 0 if the line has none, or an error, for which *fault may have words
static int take_line(CUDABoxReader *r, const char *text, int frame, int is_first, const char **fault)
{
    char class[16] = "";
    Line l         = {0};

    av_strstart(text, "\xef\xbb\xbf", &text);
    if (!text[strspn(text, " \t,;")] || text[strspn(text, " \t")] == '#')
        return 0;
    l.count = ff_cuda_split_fields(text, l.field);
    if (is_first && is_header(&l))
        return (*fault = check_header(r, &l)) ? AVERROR_INVALIDDATA : 0;
    if (r->nb_read++ == CUDA_MAX_BOXES)
        *fault = "there are more than " AV_STRINGIFY(CUDA_MAX_BOXES) " boxes. Split the clip";
    else
        *fault = r->is_yolo ? read_yolo(&l, frame) : read_mot(r, &l);
    if (*fault)
        return AVERROR_INVALIDDATA;
    if (r->choice->classes && is_whole(l.class))
        snprintf(class, sizeof(class), "%.0f", l.class);
    r->has_classes |= !!*class;
    return ff_cuda_box_is_chosen(r->choice, l.confidence, *class ? class : NULL) &&
                   ff_cuda_tracks_add(r->tracks, l.sighting) < 0
               ? AVERROR(ENOMEM)
               : 1;
}

int ff_cuda_read_box_file(CUDABoxReader *r, FILE *file, const char *name, int frame)
{
    char text[MAX_LINE + 1];
    const char *fault = NULL;
    int64_t number = 1, bytes = 0;
    int length = 0, has_boxes = 0, ret = 0;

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

int ff_cuda_read_boxes(CUDABoxReader *r, const char *path)
{
    const char *mark = strrchr(path, '%');
    int ret;

    r->is_yolo = mark && !strchr(mark, '/') && mark[1 + strspn(mark + 1, DIGITS)] == 'd';
    ret        = r->is_yolo ? read_matches(r, path, mark) : read_path(r, path, 0);
    return ret < 0 ? ret : ff_cuda_tracks_sort(r->log, r->tracks);
}
