/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Plays a GIF from what giflib decodes.
 */

#include <gif_lib.h>
#include <stdio.h>
#include <string.h>

#include "libavutil/file.h"

#include "gif_player.h"

typedef struct Bytes {
    const uint8_t *at, *end;
} Bytes;

static int read_bytes(GifFileType *gif, GifByteType *to, int size)
{
    Bytes *bytes = gif->UserData;

    size = FFMIN(size, bytes->end - bytes->at);
    memcpy(to, bytes->at, size);
    bytes->at += size;
    return size;
}

static void draw(AVFrame *canvas, const SavedImage *image, const ColorMapObject *colours, int transparent)
{
    const GifImageDesc *d = &image->ImageDesc;

    CHECK(colours && d->Left + d->Width <= canvas->width && d->Top + d->Height <= canvas->height);
    for (int i = 0; i < d->Width * d->Height; i++) {
        const int index       = image->RasterBits[i];
        const GifColorType *c = &colours->Colors[index];

        if (index == transparent)
            continue;
        CHECK(index < colours->ColorCount);
        put_argb(canvas, d->Left + i % d->Width, d->Top + i / d->Width,
                 0xff000000 | c->Red << 16 | c->Green << 8 | c->Blue);
    }
}

AVFrame **play_gif(const uint8_t *data, size_t size)
{
    int error;
    GifFileType *gif = DGifOpen(&(Bytes){data, data + size}, read_bytes, &error);
    AVFrame **shown, *canvas;

    CHECKF(gif && DGifSlurp(gif) == GIF_OK, "giflib says: %s", GifErrorString(gif ? gif->Error : error));
    shown       = scratch(gif->ImageCount + 1, sizeof(AVFrame *));
    canvas      = new_picture(AV_PIX_FMT_RGB32, gif->SWidth, gif->SHeight);
    canvas->pts = 0;
    for (int n = 0; n < gif->ImageCount; n++) {
        const GifImageDesc *d = &gif->SavedImages[n].ImageDesc;
        GraphicsControlBlock control;

        CHECK(DGifSavedExtensionToGCB(gif, n, &control) == GIF_OK && control.DisposalMode != DISPOSE_PREVIOUS);
        draw(canvas, &gif->SavedImages[n], d->ColorMap ? d->ColorMap : gif->SColorMap, control.TransparentColor);
        canvas->duration = control.DelayTime;
        shown[n]         = copy_picture(canvas);
        canvas->pts += control.DelayTime;
        for (int i = 0; control.DisposalMode == DISPOSE_BACKGROUND && i < d->Width * d->Height; i++)
            put_argb(canvas, d->Left + i % d->Width, d->Top + i / d->Width, 0);
    }
    DGifCloseFile(gif, &error);
    return shown;
}

void play_gif_file(const char *path)
{
    uint8_t *data;
    size_t size;

    CHECK(av_file_map(path, &data, &size, 0, NULL) >= 0);
    for (AVFrame **frame = play_gif(data, size); *frame; frame++)
        for (int y = 0; y < (*frame)->height; y++)
            fwrite((*frame)->data[0] + y * (*frame)->linesize[0], 4, (*frame)->width, stdout);
    av_file_unmap(data, size);
}
