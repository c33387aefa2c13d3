/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The card that the driver says it is, which HOSTCUDA_CARD names.
 */

#include <stdlib.h>
#include <string.h>

#include "hostcuda.h"

// The first has one multiprocessor, so that small pictures make kernels loop, and a large card's caches.
static const HostCard cards[] = {
    {"", 6, 1, 1, 228 << 10, 48 << 20, SIZE_MAX},
    {"gtx1050", 6, 1, 5, 96 << 10, 1 << 20, (size_t)2 << 30},
    {"t4", 7, 5, 40, 64 << 10, 4 << 20, (size_t)15 << 30},
};

const HostCard *hostcuda_card(void)
{
    const char *name = getenv("HOSTCUDA_CARD");

    for (size_t i = 0; i < sizeof(cards) / sizeof(cards[0]); i++)
        if (!strcmp(cards[i].name, name ? name : ""))
            return &cards[i];
    hostcuda_die("HOSTCUDA_CARD=%s is no card of tests/hostcuda/cards.c", name);
}
