/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Makes faces of the network's cells. In the first view, they are the ones that OpenCV's FaceDetectorYN gives.
 */

#include <math.h>
#include <stdlib.h>

#include "libavutil/common.h"
#include "libavutil/log.h"

#include "faces/decoding.h"

#define SAME_FACE 0.3 ///< the intersection over union above which the weaker of two boxes goes, as in OpenCV

/// The first view finds only parts of a large face. So the second view's box goes only if this much of it is covered.
#define COVERED 0.7

/// In its own pixels, the second view's least face, and its least shorter side. The first view sees all that is smaller
/// well; and in a tiny picture, the network often takes the whole for a face.
#define LEAST_COARSE_FACE 20
#define LEAST_COARSE_VIEW 91

#define MOST_BOX 10 ///< for the network's offsets and logarithms, so that coordinates fit an int

float ff_cuda_faces_least_logit(double score)
{
    return -log(1 / (score * score) - 1) - 0.001; // a little less, for rounding
}

static double score_of(const YuNetCell *c)
{
    return 1 / sqrt((1 + exp(-(double)c->output[YUNET_CLASS])) * (1 + exp(-(double)c->output[YUNET_OBJECT])));
}

static int by_view_and_score(const void *first, const void *second)
{
    const YuNetCell *a = first, *b = second;
    const double scores[2] = {score_of(a), score_of(b)};

    if (a->view != b->view)
        return a->view - b->view;
    if (scores[0] != scores[1])
        return FFDIFFSIGN(scores[1], scores[0]);
    return a->log2_stride != b->log2_stride ? a->log2_stride - b->log2_stride
           : a->y != b->y                   ? a->y - b->y
                                            : a->x - b->x;
}

/// In the pixels of its view, which is its id for now.
static CUDASighting face_of(const YuNetCell *c)
{
    CUDASighting face = {.id = c->view, .confidence = score_of(c)};

    for (int i = 0; i < 2; i++) {
        const double offset = fmin(fmax(c->output[YUNET_BOX + i], -MOST_BOX), MOST_BOX);
        const double centre = ldexp((i ? c->y : c->x) + offset, c->log2_stride);
        const double size   = ldexp(exp(fmin(c->output[YUNET_BOX + 2 + i], MOST_BOX)), c->log2_stride);

        face.box[i]     = centre - size / 2;
        face.box[i + 2] = centre + size / 2;
    }
    return face;
}

static double area_of(const float box[4])
{
    return fmax(box[2] - box[0], 0) * fmax(box[3] - box[1], 0);
}

static double shared_area(const float a[4], const float b[4])
{
    return area_of((float[]){FFMAX(a[0], b[0]), FFMAX(a[1], b[1]), FFMIN(a[2], b[2]), FFMIN(a[3], b[3])});
}

/// OpenCV cuts corners and sizes to whole pixels first, which decides close cases.
static int is_same_face(const float first[4], const float second[4])
{
    float a[4], b[4];

    for (int i = 0; i < 2; i++) {
        a[i + 2] = (a[i] = truncf(first[i])) + truncf(first[i + 2] - first[i]);
        b[i + 2] = (b[i] = truncf(second[i])) + truncf(second[i + 2] - second[i]);
    }
    return shared_area(a, b) > SAME_FACE * (area_of(a) + area_of(b) - shared_area(a, b));
}

static CUDASighting in_fractions(CUDASighting face, const CUDAPlane views[YUNET_VIEWS])
{
    for (int i = 0; i < 4; i++)
        face.box[i] /= i & 1 ? views[face.id].height : views[face.id].width;
    return face;
}

static int counts(const CUDATracks *faces, const CUDASighting *face, const CUDAPlane *view)
{
    if (face->id &&
        (face->box[3] - face->box[1] < LEAST_COARSE_FACE || FFMIN(view->width, view->height) < LEAST_COARSE_VIEW))
        return 0;
    for (int i = 0; i < faces->count; i++)
        if (faces->at[i].id == face->id && is_same_face(face->box, faces->at[i].box))
            return 0;
    return 1;
}

int ff_cuda_faces_decode(void *log, CUDATracks *faces, YuNetCell *cells, int count, const CUDAPlane views[YUNET_VIEWS],
                         double least_score)
{
    int kept = 0, ret = 0;

    qsort(cells, count, sizeof(*cells), by_view_and_score);
    for (int n = 0; n < count && ret >= 0 && faces->count <= CUDA_MAX_FRAME_BOXES; n++) {
        const CUDASighting face = face_of(&cells[n]);

        if (face.confidence >= least_score && counts(faces, &face, &views[face.id]))
            ret = ff_cuda_tracks_add(faces, face);
    }
    if (faces->count > CUDA_MAX_FRAME_BOXES) {
        av_log(log, AV_LOG_ERROR, "A frame has more than %d faces. Raise min_confidence.\n", CUDA_MAX_FRAME_BOXES);
        return AVERROR(EINVAL);
    }
    for (int n = 0; n < faces->count; n++) {
        const CUDASighting face = in_fractions(faces->at[n], views);
        int is_covered          = 0;

        for (int i = 0; face.id && i < kept; i++)
            is_covered |= shared_area(face.box, faces->at[i].box) >= COVERED * area_of(face.box);
        if (!is_covered)
            faces->at[kept++] = face;
    }
    faces->count = kept;
    return ret;
}
