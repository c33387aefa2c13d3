/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Puts test pictures on the device, in every memory layout that a filter may meet.
 */

#ifndef TESTS_CHECK_UPLOAD_H
#define TESTS_CHECK_UPLOAD_H

#include "libavutil/hwcontext.h"
#include "libavutil/hwcontext_cuda_internal.h"

#include "picture.h"

/// This thread's device, which lives until release(). Its stream is not the default one.
AVBufferRef *test_device(void);

/// Makes the next test_device() a new one.
void forget_device(void);

static inline AVCUDADeviceContext *test_hwctx(void) { return ((AVHWDeviceContext *)test_device()->data)->hwctx; }

/**
 * A CUDA frame with the picture and its properties, which the caller frees: from
 * a pool that is too large, with guarded padding, or misaligned, at random.
 */
AVFrame *upload(const AVFrame *picture);

/// The same from a pool of the picture's size. It lives until release().
AVFrame *upload_plainly(const AVFrame *picture);

/// The picture of a CUDA frame, or NULL with *error set.
AVFrame *download(const AVFrame *frame, int *error);

#endif /* TESTS_CHECK_UPLOAD_H */
