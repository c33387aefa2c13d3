/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * NPP's nearest operations.
 */

#include <cuda_runtime.h>
#include <nppi.h>

#include "npp.h"

NppRun npp_run;

static NppStreamContext context_for(void *stream)
{
    static struct cudaDeviceProp p;

    if (!p.multiProcessorCount)
        cudaGetDeviceProperties(&p, 0);
    return (NppStreamContext){stream,
                              0,
                              p.multiProcessorCount,
                              p.maxThreadsPerMultiProcessor,
                              p.maxThreadsPerBlock,
                              p.sharedMemPerBlock,
                              p.major,
                              p.minor,
                              cudaStreamNonBlocking};
}

int npp_run(enum NppJob job, void *stream, uint8_t *src, uint8_t *dst, int width, int height, int radius)
{
    const NppStreamContext context = context_for(stream);
    const NppiSize size            = {width, height};
    const NppiPoint origin         = {0, 0};
    const size_t plane             = (size_t)width * height;
    const int down                 = job == NPP_BLUR ? radius : 0;

    if (job == NPP_LAB)
        return nppiBGRToLab_8u_C3R_Ctx(src, 3 * width, dst, 3 * width, size, context);
    if (job == NPP_DIFFERENCE)
        return nppiAbsDiff_8u_C1R_Ctx(src, width, src + plane, width, dst + plane, width, size, context) ||
               nppiDilate3x3Border_8u_C1R_Ctx(dst + plane, width, size, origin, dst, width, size, NPP_BORDER_REPLICATE,
                                              context);
    return nppiFilterBoxBorder_8u_C1R_Ctx(src, width, size, origin, dst, width, size,
                                          (NppiSize){2 * radius + 1, 2 * down + 1}, (NppiPoint){radius, down},
                                          NPP_BORDER_REPLICATE, context);
}
