/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Colour in double precision, written from the standards and sharing nothing with the filters.
 */

#ifndef TESTS_CHECK_COLOUR_MODEL_H
#define TESTS_CHECK_COLOUR_MODEL_H

#include "picture.h"

/// A pixel as R, G, B and alpha in [0, 1], by the frame's tags.
void model_rgb(const AVFrame *f, int x, int y, double rgb[4]);

/// Checks that a frame stores these RGBA pixels, by its tags, to within a tolerance in codes.
void check_stored(const AVFrame *f, double (*rgba)[4], double tolerance);

/// R, G and B signals to Lab.
void model_lab(const double rgb[3], enum AVColorTransferCharacteristic trc, enum AVColorPrimaries primaries, int d65,
               double lab[3]);

/// A pixel of a Lab frame.
void read_lab(const AVFrame *f, int x, int y, double lab[3]);

double model_cie76(const double p[3], const double q[3]);
double model_cie94(const double p[3], const double q[3]);
double model_ciede2000(const double p[3], const double q[3]);

#endif /* TESTS_CHECK_COLOUR_MODEL_H */
