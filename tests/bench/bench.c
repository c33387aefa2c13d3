/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Times the filters, through libavfilter, beside a device copy and NPP.
 * BENCH is a pattern of the rows to run; NPP_PEER is the library
 * made from npp.c.
 */

#include <dlfcn.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

#include "libavfilter/buffersink.h"
#include "libavfilter/buffersrc.h"

#include "bench.h"

#define CLIP_FRAMES 41
#define ROTATION    (192 << 20) ///< bytes that buffers rotate through: several times any L2

static Case cases[256];
static int nb_cases;

typedef struct Footage {
    int format, width, height, noise;
    AVFrame *frame[CLIP_FRAMES + 1];
    int count;
} Footage;

typedef struct Run {
    const Case *c;
    const Footage *footage;
    Graph *graph;
    AVFrame *held[CLIP_FRAMES]; ///< outputs, so that the pool rotates too
    size_t bytes, frame_size;
    CUdeviceptr arena;
} Run;

static NppRun *npp_run;

void register_cases(const Case *list, int count)
{
    CHECK(nb_cases + count <= FF_ARRAY_ELEMS(cases));
    for (int i = 0; i < count; i++)
        cases[nb_cases++] = list[i];
}

int wants(const char *row)
{
    const char *pattern = getenv("BENCH");
    regex_t wanted;
    int found;

    CHECK(!regcomp(&wanted, pattern && *pattern ? pattern : ".", REG_EXTENDED | REG_NOSUB));
    found = !regexec(&wanted, row, 0, NULL, 0);
    regfree(&wanted);
    return found;
}

/// The camera clip, scaled; or noise. A 1080p run sees each of its frames once before any comes again.
static const Footage *get_footage(int format, int width, int height, int noise)
{
    static Footage made[64];
    const void *mark = ownership_mark();
    AVFrame *const *clip;
    Footage *f = made;

    for (; f->count; f++)
        if (f->format == format && f->width == width && f->height == height && f->noise == noise)
            return f;
    *f   = (Footage){format, width, height, noise,
                     .count = height <= 1080 && format == NV12 ? CLIP_FRAMES
                              : height <= 2160                 ? 8
                                                               : 3};
    clip = noise ? NULL
                 : read_clip(sample("VID_20191220_170832.mp4"),
                             text("scale=%d:%d:flags=bilinear,format=%s", width, height, av_get_pix_fmt_name(format)),
                             f->count);
    for (int i = 0; i < f->count; i++) {
        AVFrame *picture = noise ? new_picture(format, width, height) : clip[i];

        for (size_t n = 0; noise && n < picture->buf[0]->size / 2; n++)
            ((uint16_t *)picture->buf[0]->data)[n] = random_in(0, 65535);
        picture->colorspace = format == AV_PIX_FMT_YUV444P16 ? AVCOL_SPC_UNSPECIFIED : picture->colorspace;
        CHECK(f->frame[i] = av_frame_clone(upload_plainly(picture)));
    }
    release_since(mark);
    return f;
}

AVFrame *const *bench_frames(enum AVPixelFormat format, int width, int height, int noise)
{
    return get_footage(format, width, height, noise)->frame;
}

static void queue_filter(void *opaque, int n)
{
    Run *r           = opaque;
    const int inputs = r->graph->source[1] && !r->graph->in_software[1] ? 2 : 1;
    AVFrame *out     = r->held[n % r->footage->count];
    int ret;

    for (int i = 0; i < inputs; i++) {
        AVFrame *in = r->footage->frame[(n + i) % r->footage->count];

        in->pts = n;
        CHECK(av_buffersrc_write_frame(r->graph->source[i], in) >= 0);
    }
    av_frame_unref(out);
    ret = av_buffersink_get_frame(r->graph->sink, out);
    CHECK(ret >= 0 || ret == AVERROR(EAGAIN));
    if (ret >= 0)
        r->frame_size = out->buf[0]->size;
}

/// A source and a destination for the nth call, each of at least this many bytes.
static void rotate(const Run *r, int n, size_t bytes, CUdeviceptr at[2])
{
    const size_t step = FFALIGN(bytes, 4096);

    at[0] = r->arena + n % FFMAX(ROTATION / 2 / step, 2) * 2 * step;
    at[1] = at[0] + step;
}

static void queue_copy(void *opaque, int n)
{
    const Run *r = opaque;
    CUdeviceptr at[2];

    rotate(r, n, r->bytes / 2, at);
    CHECK(!test_hwctx()->internal->cuda_dl->cuMemcpyDtoDAsync(at[1], at[0], r->bytes / 2, test_hwctx()->stream));
}

static void queue_npp(void *opaque, int n)
{
    const Run *r     = opaque;
    const Footage *f = r->footage;
    CUdeviceptr at[2];

    rotate(r, n, (size_t)f->width * f->height * 3, at);
    CHECK(!npp_run(r->c->npp, test_hwctx()->stream, (uint8_t *)at[0], (uint8_t *)at[1], f->width, f->height,
                   r->c->radius));
}

static void run_case(const Case *c, int width, int height, int noise, CUdeviceptr arena)
{
    const Footage *f = get_footage(c->format, width, height, noise);
    AVFrame *palette =
        strstr(c->filter, "palette=input") ? run("palettegen_cuda=reserve_transparent=0", f->frame[0]) : NULL;
    Run r             = {c, f, .bytes = c->bytes * width * height, .arena = arena};
    const char *batch = strstr(c->filter, "batch=");
    Timing ours, copy;
    size_t memory;

    timer_take_allocated(0);
    r.graph = open_graph(c->filter, f->frame[0],
                         strstr(c->filter, "deltae") || strstr(c->filter, "ssimulacra2") ? f->frame[0] : palette);
    CHECK(r.graph->error >= 0);
    if (palette) {
        send_frame(r.graph, 1, palette);
        send_frame(r.graph, 1, NULL);
    }
    for (int i = 0; i < f->count; i++)
        r.held[i] = own_frame(av_frame_alloc());
    ours     = timer_measure(queue_filter, &r, noise && strstr(c->filter, "yliluoma3") ? 3 : CLIP_FRAMES - 1,
                         batch ? strtol(batch + strlen("batch="), NULL, 10) : 1);
    memory   = timer_take_allocated(r.frame_size);
    copy     = timer_measure(queue_copy, &r, 400, 1);
    copy.gpu = FFMIN(copy.gpu, copy.sustained); // the copy at its best

    printf("%-48s %-10s %4dp %-5s %8.1f %6.1f %7.2f %9.1f %7.1f %4.0f", c->filter, av_get_pix_fmt_name(c->format),
           height, noise ? "noise" : "clip", ours.gpu, copy.gpu, ours.gpu / copy.gpu, ours.sustained, ours.first / 1000,
           memory / 1e6);
    printf(" %7s",
           c->npp && npp_run && !noise && height <= 2160 ? text("%.1f", timer_measure(queue_npp, &r, 11, 1).gpu) : "-");
    printf("  %s\n", ours.kernels);
    fflush(stdout);
    release();
}

TEST(bench)
{
    static const int heights[] = {360, 1080, 2160, 4320};
    const AVCUDADeviceContext *hwctx;
    const char *peer = getenv("NPP_PEER");
    CUdeviceptr arena;
    char card[128];

    need_gpu("the benchmark needs a GPU");
    hwctx = test_hwctx();
    CHECK(!hwctx->internal->cuda_dl->cuCtxPushCurrent(hwctx->cuda_ctx) &&
          !hwctx->internal->cuda_dl->cuMemAlloc(&arena, 4 * ROTATION));
    CHECK(!hwctx->internal->cuda_dl->cuDeviceGetName(card, sizeof(card), hwctx->internal->cuda_device));
    if (peer)
        CHECKF(npp_run = dlsym(dlopen(peer, RTLD_NOW), "npp_run"), "%s", dlerror());
    timer_open();
    make_bench_files();
    make_bench_model();

    printf("%s. Times are in microseconds, but the first frame's is in milliseconds.\n", card);
    printf("%-48s %-10s %5s %-5s %8s %6s %7s %9s %7s %4s %7s  %s\n", "filter", "format", "size", "input", "GPU", "copy",
           "ratio", "sustained", "first", "MB", "NPP", "kernels");
    for (const Case *c = cases; c < cases + nb_cases; c++) {
        for (int i = 0; i < 5; i++) {
            const int height = i < 4                                                       ? heights[i]
                               : strstr(c->filter, "palette") || strstr(c->filter, "new=") ? 1080
                                                                                           : 2160;

            if (c->runs >> i & 1 && wants(text("%s %s %dp %s", c->filter, av_get_pix_fmt_name(c->format), height,
                                               i < 4 ? "clip" : "noise")))
                run_case(c, height * 16 / 9, height, i == 4, arena);
        }
    }
}
