/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The lists that the files in families/ add to.
 */

#include "subjects.h"

Subject subjects[FF_ARRAY_ELEMS(subjects)];
int nb_subjects;

static void (*tours[16])(void);
static int nb_tours;

void register_subjects(const Subject *list, int count)
{
    CHECK(nb_subjects + count <= FF_ARRAY_ELEMS(subjects));
    for (int i = 0; i < count; i++)
        subjects[nb_subjects++] = list[i];
}

void register_tour(void (*tour)(void))
{
    CHECK(nb_tours < FF_ARRAY_ELEMS(tours));
    tours[nb_tours++] = tour;
}

void launch(const char *filter, int inputs, enum AVPixelFormat format, int width, int height)
{
    AVFrame *a = noise_picture(format, width, height), *b = noise_picture(format, width, height);

    run_clips(filter, CLIP(a, b), inputs > 1 ? CLIP(b, a) : NULL);
}

void run_tours(void)
{
    FOR_SUBJECTS(s)
        launch(s->filter, s->inputs, AV_PIX_FMT_YUV420P, 37, 35);
    for (int i = 0; i < nb_tours; i++)
        tours[i]();
}
