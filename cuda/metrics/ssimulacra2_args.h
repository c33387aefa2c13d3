/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Arguments of the SSIMULACRA 2 kernels.
 */

#ifndef AVFILTER_CUDA_METRICS_SSIMULACRA2_ARGS_H
#define AVFILTER_CUDA_METRICS_SSIMULACRA2_ARGS_H

#include "colour/lab_args.h"

#define SSIMULACRA2_SCALES 6

/// A channel's planes at one scale: both pictures; their blurs along the rows; and if the structure has a weight there,
/// those of their products. Last comes the damage, if there is a heat map.
enum SSIMULACRA2Plane { PLANE_MAIN, PLANE_REFERENCE, PLANE_MOMENTS };
enum SSIMULACRA2Moment { MEAN_MAIN, MEAN_REFERENCE, SQUARE_MAIN, SQUARE_REFERENCE, PRODUCT, SSIMULACRA2_MOMENTS };

/// Of each map, the first and the fourth power are summed.
enum SSIMULACRA2Map { MAP_STRUCTURE, MAP_RINGING, MAP_BLUR, SSIMULACRA2_MAPS };

/// One channel's sums at one scale, or their weights.
typedef struct SSIMULACRA2Sums {
    float of[2][SSIMULACRA2_MAPS];
} SSIMULACRA2Sums;

typedef struct SSIMULACRA2Channel {
    float *planes;
    int nb_moments;
    SSIMULACRA2Sums weights;
} SSIMULACRA2Channel;

/// A plane is stored in tiles of 4x4, so that a warp reads 32 rows as well as it does 32 columns.
typedef struct SSIMULACRA2Scale {
    SSIMULACRA2Channel channels[3]; ///< X, Y and B
    int width, height;
    int pitch, plane;   ///< the floats in a row of tiles, and in all
    int first_block[2]; ///< among those of all scales: for the columns, and for the rows
} SSIMULACRA2Scale;

typedef struct SSIMULACRA2Args {
    LabSource source[2];   ///< the main picture, and the reference
    LightTransform to_lms; ///< from their XYZ
    int nb_scales, scale;
    SSIMULACRA2Scale scales[SSIMULACRA2_SCALES + 1]; ///< the one after the last has only first_block
    SSIMULACRA2Sums *of_warps, *of_scales;           ///< each has the three channels
    CUDAPlane heatmap;                               ///< bgr0; or of no size
    float heat_scale;
} SSIMULACRA2Args;

/// The score is 100 - 10 x^SSIMULACRA2_POWER, where x is this cubic of the weighted sum.
#define SSIMULACRA2_POWER 0.6276336467831387
#define SSIMULACRA2_CUBIC(Type, sum)     \
    ((sum) * (Type)0.9562382616834844 *  \
     ((Type)2.326765642916932 +          \
      (sum) * (Type)0.9562382616834844 * \
          ((Type)-0.020884521182843837 + (sum) * (Type)(0.9562382616834844 * 6.248496625763138e-05))))

#endif /* AVFILTER_CUDA_METRICS_SSIMULACRA2_ARGS_H */
