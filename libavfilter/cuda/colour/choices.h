/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The named values of the options trc, primaries, matrix and range.
 */

#ifndef AVFILTER_CUDA_COLOUR_CHOICES_H
#define AVFILTER_CUDA_COLOUR_CHOICES_H

#include "core/options.h"

// clang-format off
#define TRC_CHOICES \
    CUDA_CHOICE("trc", "iec61966-2-1", "sRGB",      AVCOL_TRC_IEC61966_2_1), \
    CUDA_CHOICE("trc", "srgb",         "sRGB",      AVCOL_TRC_IEC61966_2_1), \
    CUDA_CHOICE("trc", "bt709",        "BT.1886",   AVCOL_TRC_BT709),        \
    CUDA_CHOICE("trc", "smpte170m",    "BT.1886",   AVCOL_TRC_SMPTE170M),    \
    CUDA_CHOICE("trc", "smpte240m",    "BT.1886",   AVCOL_TRC_SMPTE240M),    \
    CUDA_CHOICE("trc", "bt2020-10",    "BT.1886",   AVCOL_TRC_BT2020_10),    \
    CUDA_CHOICE("trc", "bt2020-12",    "BT.1886",   AVCOL_TRC_BT2020_12),    \
    CUDA_CHOICE("trc", "bt470m",       "gamma 2.2", AVCOL_TRC_GAMMA22),      \
    CUDA_CHOICE("trc", "gamma22",      "gamma 2.2", AVCOL_TRC_GAMMA22),      \
    CUDA_CHOICE("trc", "bt470bg",      "gamma 2.8", AVCOL_TRC_GAMMA28),      \
    CUDA_CHOICE("trc", "gamma28",      "gamma 2.8", AVCOL_TRC_GAMMA28),      \
    CUDA_CHOICE("trc", "linear",       "no curve",  AVCOL_TRC_LINEAR),       \
    CUDA_CHOICE("trc", "smpte2084",    "PQ",        AVCOL_TRC_SMPTE2084),    \
    CUDA_CHOICE("trc", "arib-std-b67", "HLG",       AVCOL_TRC_ARIB_STD_B67)

#define PRIMARIES_CHOICES \
    CUDA_CHOICE("primaries", "bt709",     "BT.709 and sRGB",   AVCOL_PRI_BT709), \
    CUDA_CHOICE("primaries", "bt470bg",   "BT.601, 625 lines", AVCOL_PRI_BT470BG), \
    CUDA_CHOICE("primaries", "smpte170m", "BT.601, 525 lines", AVCOL_PRI_SMPTE170M), \
    CUDA_CHOICE("primaries", "bt2020",    "BT.2020",           AVCOL_PRI_BT2020), \
    CUDA_CHOICE("primaries", "smpte431",  "DCI-P3",            AVCOL_PRI_SMPTE431), \
    CUDA_CHOICE("primaries", "smpte432",  "Display P3",        AVCOL_PRI_SMPTE432)

#define MATRIX_CHOICES \
    CUDA_CHOICE("matrix", "bt709",     "BT.709",  AVCOL_SPC_BT709), \
    CUDA_CHOICE("matrix", "bt470bg",   "BT.601",  AVCOL_SPC_BT470BG), \
    CUDA_CHOICE("matrix", "smpte170m", "BT.601",  AVCOL_SPC_SMPTE170M), \
    CUDA_CHOICE("matrix", "bt2020nc",  "BT.2020", AVCOL_SPC_BT2020_NCL)

#define RANGE_CHOICES \
    CUDA_CHOICE("range", "tv", "limited", AVCOL_RANGE_MPEG), \
    CUDA_CHOICE("range", "pc", "full",    AVCOL_RANGE_JPEG)
// clang-format on

#endif /* AVFILTER_CUDA_COLOUR_CHOICES_H */
