/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The error diffusions with large stencils.
 */

#include "diffuse.cuh"

// clang-format off
STENCIL(Sierra2,        16, 2, {0, 0, 0, 4, 3}, {1, 2, 3, 2, 1});
STENCIL(Sierra3,        32, 2, {0, 0, 0, 5, 3}, {2, 4, 5, 4, 2}, {0, 2, 3, 2, 0});
STENCIL(Burkes,         32, 2, {0, 0, 0, 8, 4}, {2, 4, 8, 4, 2});
STENCIL(Atkinson,        8, 1, {0, 0, 0, 1, 1}, {0, 1, 1, 1, 0}, {0, 0, 1, 0, 0});
// clang-format on

KERNEL(diffuse_sierra2, DiffuseArgs, 32) { diffuse<Sierra2>(a); }
KERNEL(diffuse_sierra3, DiffuseArgs, 32) { diffuse<Sierra3>(a); }
KERNEL(diffuse_burkes, DiffuseArgs, 32) { diffuse<Burkes>(a); }
KERNEL(diffuse_atkinson, DiffuseArgs, 32) { diffuse<Atkinson>(a); }
