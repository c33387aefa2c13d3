/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * What the filters find when the test driver poses as a small card.
 */

#include <stdlib.h>

#include "check/graph.h"
#include "core/device.h"

static void open_card(CUDADevice *dev, const char *name)
{
    CHECK(!setenv("HOSTCUDA_CARD", name, 1));
    forget_device();
    CHECK(ff_cuda_device_open(dev, NULL, test_device()) >= 0);
}

TEST(small_cards_have_their_limits)
{
    CUDADevice t4 = {0}, gtx = {0};
    CUDABuffer first = {0}, second = {0};
    int major, minor;

    if (on_gpu())
        skip("only the test driver can pose as another card");
    open_card(&t4, "t4");
    CHECK(t4.nb_multiprocessors == 40 && t4.shared_size == 64 << 10 && t4.l2_size == 4 << 20);
    CHECK(!t4.cu->cuDeviceComputeCapability(&major, &minor, 0) && major == 7 && minor == 5);
    ff_cuda_device_close(&t4);

    // The second buffer would fit the card if it were alone.
    open_card(&gtx, "gtx1050");
    CHECK(gtx.nb_multiprocessors == 5 && gtx.shared_size == 96 << 10 && gtx.l2_size == 1 << 20);
    ff_cuda_enter(&gtx);
    CHECK(ff_cuda_reserve(&gtx, &first, 2 << 20));
    CHECK(!ff_cuda_reserve(&gtx, &second, (size_t)2047 << 20));
    CHECK(ff_cuda_leave(&gtx, 0) < 0);
    ff_cuda_device_close(&gtx);
}
