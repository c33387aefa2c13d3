/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * The part of nvEncodeAPI.h that FFmpeg uses. Every misuse ends the process.
 *
 * An encoder reads a frame at some time between its submission and the locking of
 * its packet. So it is read at both, in the input stream's order, and must not differ.
 */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ffnvcodec/dynlink_loader.h>

#include "nvenc.h"

#define EXPORT              __attribute__((visibility("default")))
#define MAX_OBJECTS         256
#define CHECK_VERSION(p, V) DEMAND((p)->version == V##_VER, "%s has the wrong version", #V)

/// Whatever a session hands out.
typedef struct Object {
    enum Kind { FREE, REGISTERED, MAPPED, HOST_INPUT, OUTPUT } kind;
    Surface surface;      ///< of an output: a copy of its input
    struct Object *input; ///< of an output that is not locked yet
    Bitstream packet;
    uint64_t timestamp;
    NV_ENC_PIC_TYPE type;
} Object;

typedef struct Session {
    CudaFunctions *cu;
    CUcontext context;
    CUstream stream;
    Sequence sequence;
    int repeats_headers;
    uint32_t gop, number;
    Object objects[MAX_OBJECTS];
} Session;

void refuse(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    fputs("test NVENC: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    abort();
}

static void *allocate(size_t size)
{
    void *memory = calloc(size, 1);

    DEMAND(memory, "out of memory");
    return memory;
}

static Object *create(Session *s, enum Kind kind, Surface surface)
{
    DEMAND(s->sequence.width, "the encoder is not initialised");
    for (Object *o = s->objects; o < s->objects + MAX_OBJECTS; o++)
        if (o->kind == FREE)
            return *o = (Object){kind, surface}, o;
    refuse("there are too many resources");
}

static Object *find(Session *s, void *handle, enum Kind kind)
{
    static const char *const names[] = {"", "registered and unmapped", "mapped", "an input buffer", "an output buffer"};
    Object *o                        = handle;

    DEMAND(o >= s->objects && o < s->objects + MAX_OBJECTS && o->kind == kind, "%p is not %s", handle, names[kind]);
    return o;
}

/// A copy of an input. The driver refuses memory that is freed, too small or of another context.
static Surface read_input(Session *s, const Object *input)
{
    const size_t size = surface_size(&input->surface, &s->sequence);
    Surface copy      = input->surface;
    CUcontext popped;

    copy.data = allocate(size);
    if (input->kind == HOST_INPUT)
        memcpy(copy.data, input->surface.data, size);
    else
        DEMAND(!s->cu->cuCtxPushCurrent(s->context) &&
                   !s->cu->cuMemcpyDtoHAsync(copy.data, (CUdeviceptr)input->surface.data, size, s->stream) &&
                   !s->cu->cuStreamSynchronize(s->stream) && !s->cu->cuCtxPopCurrent(&popped),
               "the %zu bytes of a registered frame cannot be read", size);
    return copy;
}

int has_fault(const char *name)
{
    const char *fault = getenv("NVENC_FAULT");

    return fault && !strcmp(fault, name);
}

static int is_hevc(GUID codec) { return !memcmp(&codec, &NV_ENC_CODEC_HEVC_GUID, sizeof(codec)); }

static NVENCSTATUS open_session(NV_ENC_OPEN_ENCODE_SESSION_EX_PARAMS *p, void **encoder)
{
    Session *s;

    if (has_fault("absent"))
        return NV_ENC_ERR_UNSUPPORTED_DEVICE;
    if (has_fault("full"))
        return NV_ENC_ERR_OUT_OF_MEMORY;
    s = *encoder = allocate(sizeof(*s));
    CHECK_VERSION(p, NV_ENC_OPEN_ENCODE_SESSION_EX_PARAMS);
    DEMAND(p->apiVersion == NVENCAPI_VERSION && p->deviceType == NV_ENC_DEVICE_TYPE_CUDA && p->device &&
               !cuda_load_functions(&s->cu, NULL),
           "a session needs a CUDA context");
    s->context = p->device;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS count_codecs(void *encoder, uint32_t *count)
{
    *count = 2;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS list_codecs(void *encoder, GUID *list, uint32_t room, uint32_t *count)
{
    DEMAND(room >= 2, "there is no room for the codecs");
    list[0] = NV_ENC_CODEC_H264_GUID;
    list[1] = NV_ENC_CODEC_HEVC_GUID;
    return count_codecs(encoder, count);
}

/// As on the cards that farms have: H.264 is 8 bits, and at most 4096 on a side.
static NVENCSTATUS get_capability(void *encoder, GUID codec, NV_ENC_CAPS_PARAM *p, int *value)
{
    const NV_ENC_CAPS cap = p->capsToQuery;

    CHECK_VERSION(p, NV_ENC_CAPS_PARAM);
    if (cap == NV_ENC_CAPS_WIDTH_MAX || cap == NV_ENC_CAPS_HEIGHT_MAX)
        *value = is_hevc(codec) ? 8192 : 4096;
    else
        *value = cap == NV_ENC_CAPS_SUPPORT_YUV444_ENCODE || cap == NV_ENC_CAPS_SUPPORT_LOSSLESS_ENCODE ||
                 cap == NV_ENC_CAPS_SUPPORT_CABAC || (cap == NV_ENC_CAPS_SUPPORT_10BIT_ENCODE && is_hevc(codec));
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS get_preset(void *encoder, GUID codec, GUID preset, NV_ENC_TUNING_INFO tuning,
                              NV_ENC_PRESET_CONFIG *p)
{
    CHECK_VERSION(p, NV_ENC_PRESET_CONFIG);
    p->presetCfg.gopLength      = 250;
    p->presetCfg.frameIntervalP = 1;
    return NV_ENC_SUCCESS;
}

static void find_aspect(Sequence *q, uint64_t across, uint64_t down)
{
    uint64_t divisor = across, rest = down;

    while (rest) {
        const uint64_t next = divisor % rest;

        divisor = rest;
        rest    = next;
    }
    while ((across | down) / divisor > UINT16_MAX)
        divisor *= 2;
    q->aspect[0] = (int)(across / divisor);
    q->aspect[1] = (int)(down / divisor);
}

static NVENCSTATUS initialise(void *encoder, NV_ENC_INITIALIZE_PARAMS *p)
{
    const NV_ENC_CONFIG_H264 *h264 = &p->encodeConfig->encodeCodecConfig.h264Config;
    const NV_ENC_CONFIG_HEVC *hevc = &p->encodeConfig->encodeCodecConfig.hevcConfig;
    Session *s                     = encoder;
    Sequence *q                    = &s->sequence;

    CHECK_VERSION(p, NV_ENC_INITIALIZE_PARAMS);
    CHECK_VERSION(p->encodeConfig, NV_ENC_CONFIG);
    *q =
        (Sequence){is_hevc(p->encodeGUID), p->encodeWidth, p->encodeHeight, .rate = {p->frameRateNum, p->frameRateDen}};
    q->subsampled      = (q->is_hevc ? hevc->chromaFormatIDC : h264->chromaFormatIDC) == 1;
    q->depth           = 8 + (q->is_hevc ? hevc->pixelBitDepthMinus8 : 0);
    q->vui             = q->is_hevc ? hevc->hevcVUIParameters : h264->h264VUIParameters;
    s->repeats_headers = !(q->is_hevc ? hevc->disableSPSPPS : h264->disableSPSPPS);
    s->gop             = p->encodeConfig->gopLength;
    DEMAND(q->width > 0 && q->height > 0 && p->darWidth && p->darHeight && s->gop, "a size or length is 0");
    DEMAND(!q->subsampled || !((q->width | q->height) & 1), "a 4:2:0 stream cannot be %dx%d", q->width, q->height);
    DEMAND(!q->subsampled || !q->vui.colourDescriptionPresentFlag ||
               q->vui.colourMatrix != NV_ENC_VUI_MATRIX_COEFFS_RGB,
           "a 4:2:0 stream is tagged as RGB");
    find_aspect(q, (uint64_t)p->darWidth * q->height, (uint64_t)p->darHeight * q->width);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS reconfigure(void *encoder, NV_ENC_RECONFIGURE_PARAMS *p)
{
    Session *s            = encoder;
    const Sequence before = s->sequence;

    CHECK_VERSION(p, NV_ENC_RECONFIGURE_PARAMS);
    if (p->reInitEncodeParams.encodeConfig) // a new aspect ratio comes without one
        initialise(s, &p->reInitEncodeParams);
    DEMAND(s->sequence.width == before.width && s->sequence.height == before.height, "the size has changed");
    s->number = p->forceIDR ? 0 : s->number;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS set_streams(void *encoder, NV_ENC_CUSTREAM_PTR input, NV_ENC_CUSTREAM_PTR output)
{
    ((Session *)encoder)->stream = *(CUstream *)input;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS get_headers(void *encoder, NV_ENC_SEQUENCE_PARAM_PAYLOAD *p)
{
    Bitstream headers = {0};

    CHECK_VERSION(p, NV_ENC_SEQUENCE_PARAM_PAYLOAD);
    write_headers(&headers, &((Session *)encoder)->sequence);
    DEMAND(headers.size <= p->inBufferSize, "there is no room for the headers");
    memcpy(p->spsppsBuffer, headers.data, *p->outSPSPPSPayloadSize = headers.size);
    free(headers.data);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS register_frame(void *encoder, NV_ENC_REGISTER_RESOURCE *p)
{
    CHECK_VERSION(p, NV_ENC_REGISTER_RESOURCE);
    DEMAND(p->resourceType == NV_ENC_INPUT_RESOURCE_TYPE_CUDADEVICEPTR && (uintptr_t)p->resourceToRegister % 4 == 0,
           "a frame is not an aligned device pointer");
    p->registeredResource =
        create(encoder, REGISTERED, (Surface){p->bufferFormat, p->width, p->height, p->pitch, p->resourceToRegister});
    free(read_input(encoder, p->registeredResource).data);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS unregister_frame(void *encoder, NV_ENC_REGISTERED_PTR handle)
{
    Object *o = find(encoder, handle, REGISTERED);

    free(read_input(encoder, o).data); // it must have stayed allocated
    o->kind = FREE;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS map_frame(void *encoder, NV_ENC_MAP_INPUT_RESOURCE *p)
{
    Object *o = find(encoder, p->registeredResource, REGISTERED);

    CHECK_VERSION(p, NV_ENC_MAP_INPUT_RESOURCE);
    o->kind            = MAPPED;
    p->mappedResource  = o;
    p->mappedBufferFmt = o->surface.format;
    return NV_ENC_SUCCESS;
}

/// FFmpeg does this to frames that are still in use when it gives up, so a misuse shows only when the packet is locked.
static NVENCSTATUS unmap_frame(void *encoder, NV_ENC_INPUT_PTR handle)
{
    find(encoder, handle, MAPPED)->kind = REGISTERED;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS create_input(void *encoder, NV_ENC_CREATE_INPUT_BUFFER *p)
{
    Surface surface = {p->bufferFmt, p->width, p->height, (size_t)p->width * 4 + 64};

    CHECK_VERSION(p, NV_ENC_CREATE_INPUT_BUFFER);
    surface.data   = allocate(surface_size(&surface, &((Session *)encoder)->sequence));
    p->inputBuffer = create(encoder, HOST_INPUT, surface);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS lock_input(void *encoder, NV_ENC_LOCK_INPUT_BUFFER *p)
{
    const Object *o = find(encoder, p->inputBuffer, HOST_INPUT);

    CHECK_VERSION(p, NV_ENC_LOCK_INPUT_BUFFER);
    p->bufferDataPtr = o->surface.data;
    p->pitch         = o->surface.pitch;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS unlock_input(void *encoder, NV_ENC_INPUT_PTR handle)
{
    find(encoder, handle, HOST_INPUT);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS destroy(Object *o)
{
    free(o->surface.data);
    free(o->packet.data);
    o->kind = FREE;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS destroy_input(void *encoder, NV_ENC_INPUT_PTR handle)
{
    return destroy(find(encoder, handle, HOST_INPUT));
}

static NVENCSTATUS create_output(void *encoder, NV_ENC_CREATE_BITSTREAM_BUFFER *p)
{
    CHECK_VERSION(p, NV_ENC_CREATE_BITSTREAM_BUFFER);
    p->bitstreamBuffer = create(encoder, OUTPUT, (Surface){0});
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS destroy_output(void *encoder, NV_ENC_OUTPUT_PTR handle)
{
    return destroy(find(encoder, handle, OUTPUT));
}

static Object *find_input(Session *s, Object *input)
{
    return find(s, input, input->kind == HOST_INPUT ? HOST_INPUT : MAPPED);
}

static NVENCSTATUS encode(void *encoder, NV_ENC_PIC_PARAMS *p)
{
    Session *s = encoder;
    Object *in, *out;

    CHECK_VERSION(p, NV_ENC_PIC_PARAMS);
    if (p->encodePicFlags & NV_ENC_PIC_FLAG_EOS)
        return NV_ENC_SUCCESS;
    in  = find_input(s, p->inputBuffer);
    out = find(s, p->outputBitstream, OUTPUT);
    DEMAND(!out->input, "an output buffer is still in use");
    DEMAND(p->bufferFmt == in->surface.format && p->inputPitch == in->surface.pitch,
           "a frame's format or pitch is not the one that was registered");
    if (p->encodePicFlags & NV_ENC_PIC_FLAG_FORCEIDR || s->number == s->gop)
        s->number = 0;
    out->input       = in;
    out->surface     = read_input(s, in);
    out->timestamp   = p->inputTimeStamp;
    out->type        = !s->number ? NV_ENC_PIC_TYPE_IDR : p->encodePicFlags ? NV_ENC_PIC_TYPE_I : NV_ENC_PIC_TYPE_P;
    out->packet.size = 0;
    if (!s->number && s->repeats_headers)
        write_headers(&out->packet, &s->sequence);
    write_picture(&out->packet, &s->sequence, &out->surface, (int)s->number++);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS lock_output(void *encoder, NV_ENC_LOCK_BITSTREAM *p)
{
    Session *s  = encoder;
    Object *out = find(s, p->outputBitstream, OUTPUT);
    Surface now;

    CHECK_VERSION(p, NV_ENC_LOCK_BITSTREAM);
    DEMAND(out->input, "no picture was submitted for an output buffer");
    now = read_input(s, find_input(s, out->input));
    DEMAND(!memcmp(now.data, out->surface.data, surface_size(&now, &s->sequence)),
           "a frame was written while the encoder held it");
    free(now.data);
    free(out->surface.data);
    out->surface.data       = NULL;
    out->input              = NULL;
    p->bitstreamBufferPtr   = out->packet.data;
    p->bitstreamSizeInBytes = out->packet.size;
    p->outputTimeStamp      = out->timestamp;
    p->pictureType          = out->type;
    p->frameAvgQP           = 1;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS unlock_output(void *encoder, NV_ENC_OUTPUT_PTR handle)
{
    find(encoder, handle, OUTPUT);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS close_session(void *encoder)
{
    Session *s = encoder;

    for (int i = 0; i < MAX_OBJECTS; i++)
        DEMAND(s->objects[i].kind == FREE, "a resource outlives its session");
    cuda_free_functions(&s->cu);
    free(s);
    return NV_ENC_SUCCESS;
}

EXPORT NVENCSTATUS NvEncodeAPIGetMaxSupportedVersion(uint32_t *version)
{
    *version = NVENCAPI_MAJOR_VERSION << 4 | NVENCAPI_MINOR_VERSION;
    return NV_ENC_SUCCESS;
}

EXPORT NVENCSTATUS NvEncodeAPICreateInstance(NV_ENCODE_API_FUNCTION_LIST *functionList)
{
    CHECK_VERSION(functionList, NV_ENCODE_API_FUNCTION_LIST);
    *functionList = (NV_ENCODE_API_FUNCTION_LIST){
        .version                      = functionList->version,
        .nvEncOpenEncodeSessionEx     = open_session,
        .nvEncGetEncodeGUIDCount      = count_codecs,
        .nvEncGetEncodeGUIDs          = list_codecs,
        .nvEncGetEncodeCaps           = get_capability,
        .nvEncGetEncodePresetConfigEx = get_preset,
        .nvEncInitializeEncoder       = initialise,
        .nvEncReconfigureEncoder      = reconfigure,
        .nvEncSetIOCudaStreams        = set_streams,
        .nvEncGetSequenceParams       = get_headers,
        .nvEncRegisterResource        = register_frame,
        .nvEncUnregisterResource      = unregister_frame,
        .nvEncMapInputResource        = map_frame,
        .nvEncUnmapInputResource      = unmap_frame,
        .nvEncCreateInputBuffer       = create_input,
        .nvEncLockInputBuffer         = lock_input,
        .nvEncUnlockInputBuffer       = unlock_input,
        .nvEncDestroyInputBuffer      = destroy_input,
        .nvEncCreateBitstreamBuffer   = create_output,
        .nvEncDestroyBitstreamBuffer  = destroy_output,
        .nvEncEncodePicture           = encode,
        .nvEncLockBitstream           = lock_output,
        .nvEncUnlockBitstream         = unlock_output,
        .nvEncDestroyEncoder          = close_session,
    };
    return NV_ENC_SUCCESS;
}
