/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Pairs each frame of the first input with the second input's frame for that time.
 *
 * Frames wait in their links until they are used, so a rebuilt graph can take them over. Containers round
 * times, so those that differ by no more than the rounding count as equal: a clip pairs up with its own remux.
 */

#ifndef AVFILTER_CUDA_GRAPH_PAIRING_H
#define AVFILTER_CUDA_GRAPH_PAIRING_H

#include "libavfilter/avfilter.h"

#include "core/options.h"

enum PairingEnd { PAIRING_REPEAT, PAIRING_END_ALL, PAIRING_PASS };

/// What has been seen of an input. Times are in seconds.
typedef struct PairedInput {
    int has_started, has_ended;
    double start, last, duration; ///< of its first frame; of its latest, and how long that lasts
    int64_t nb_unpaired;
    int64_t nb_excused; ///< of those, the ones that enable= left out
} PairedInput;

typedef struct PairingState {
    PairedInput input[2];
    AVFrame *second;    ///< the latest one taken
    double second_time; ///< NaN if it has none
    int is_used;        ///< whether it has been in a pair
    int is_over;        ///< whether the first input is past the second's end
} PairingState;

typedef struct CUDAPairing {
    int eof_action, shortest, repeats_last, takes_nearest; ///< options
    int64_t reads_on; ///< set in init: how many of the second input's frames to count after the first's end
    PairingState state;
} CUDAPairing;

/// The options of FFmpeg's own filters with two inputs. The context starts with a CUDAFilter.
// clang-format off
#define CUDA_PAIRING_OPTIONS \
    { "eof_action", "what happens when the second input ends", offsetof(CUDAFilter, pairing.eof_action), AV_OPT_TYPE_INT, { .i64 = PAIRING_REPEAT }, 0, PAIRING_PASS, CUDA_OPTION, .unit = "eof_action" }, \
    CUDA_CHOICE("eof_action", "repeat", "its last frame repeats",  PAIRING_REPEAT), \
    CUDA_CHOICE("eof_action", "endall", "the output ends",         PAIRING_END_ALL), \
    CUDA_CHOICE("eof_action", "pass",   "the first goes on alone", PAIRING_PASS), \
    { "shortest",   "end with the shorter input",      offsetof(CUDAFilter, pairing.shortest),     AV_OPT_TYPE_BOOL, { .i64 = 0 }, 0, 1, CUDA_OPTION }, \
    { "repeatlast", "0 is the same as eof_action=pass", offsetof(CUDAFilter, pairing.repeats_last), AV_OPT_TYPE_BOOL, { .i64 = 1 }, 0, 1, CUDA_OPTION }, \
    { "ts_sync_mode", "which frame of the second input is taken", offsetof(CUDAFilter, pairing.takes_nearest), AV_OPT_TYPE_INT, { .i64 = 0 }, 0, 1, CUDA_OPTION, .unit = "ts_sync_mode" }, \
    CUDA_CHOICE("ts_sync_mode", "default", "the latest that is not later", 0), \
    CUDA_CHOICE("ts_sync_mode", "nearest", "the nearest in time",          1)
// clang-format on

/**
 * Reads the second input as far as a frame of the first needs.
 *
 * @return 1 if the pair can be taken, 0 if a frame has been asked for, or AVERROR_EOF if the output ends here
 */
int ff_cuda_pairing_find(AVFilterContext *ctx, CUDAPairing *p, const AVFrame *first);

/// Counts the pair, and returns its second frame, which stays the pairing's; or NULL if there is none at this time.
AVFrame *ff_cuda_pairing_take(AVFilterContext *ctx, CUDAPairing *p, const AVFrame *first);

/// For when the first input has ended. Returns 1 once reads_on frames of the second have been counted, or all.
int ff_cuda_pairing_read_on(AVFilterContext *ctx, CUDAPairing *p);

/// Whether the second input is a video, not a still, and ended at least the length of one of its frames ago.
int ff_cuda_pairing_is_stale(const CUDAPairing *p);

/// Gives the frames without a partner, and returns whether one input starts or ends a frame or more before the other.
int ff_cuda_pairing_mismatch(const CUDAPairing *p, int64_t unpaired[2]);

#endif /* AVFILTER_CUDA_GRAPH_PAIRING_H */
