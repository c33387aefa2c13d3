/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The error diffusions with small stencils. The others are in a module of their
 * own, so that the driver need not compile them for the usual command.
 */

#include "diffuse.cuh"

// clang-format off
STENCIL(Heckbert,        8, 0, {0, 0, 0, 3, 0}, {0, 0, 3, 2, 0});
STENCIL(FloydSteinberg, 16, 1, {0, 0, 0, 7, 0}, {0, 3, 5, 1, 0});
STENCIL(SierraLite,      4, 1, {0, 0, 0, 2, 0}, {0, 1, 1, 0, 0});
// clang-format on

KERNEL(diffuse_heckbert, DiffuseArgs, 32) { diffuse<Heckbert>(a); }
KERNEL(diffuse_floyd_steinberg, DiffuseArgs, 32) { diffuse<FloydSteinberg>(a); }
KERNEL(diffuse_sierra2_4a, DiffuseArgs, 32) { diffuse<SierraLite>(a); }
