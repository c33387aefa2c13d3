/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * A change of curve and primaries, with gamut and tone mapping.
 */

#include <string.h>

#include "libavutil/common.h"
#include "libavutil/dovi_meta.h"
#include "libavutil/mastering_display_metadata.h"

#include "colour/recolour.h"

#define USUAL_PEAK 1000

/// One tag for all those that mean the same curve.
static enum AVColorTransferCharacteristic curve_of(const AVFrame *frame)
{
    switch (frame->color_trc) {
    case AVCOL_TRC_SMPTE170M:
    case AVCOL_TRC_SMPTE240M:
    case AVCOL_TRC_BT2020_10:
    case AVCOL_TRC_BT2020_12:
        return AVCOL_TRC_BT709;
    case AVCOL_TRC_UNSPECIFIED:
        return AVCOL_TRC_IEC61966_2_1;
    default:
        return frame->color_trc;
    }
}

/// HDR that names no primaries has those that BT.2100 prescribes.
static enum AVColorPrimaries primaries_of(const AVFrame *frame)
{
    if (frame->color_primaries != AVCOL_PRI_UNSPECIFIED)
        return frame->color_primaries;
    return ff_cuda_is_hdr(frame->color_trc) && frame->colorspace != AVCOL_SPC_BT709 ? AVCOL_PRI_BT2020
                                                                                    : AVCOL_PRI_BT709;
}

int ff_cuda_colours_differ(const AVFrame *a, const AVFrame *b)
{
    return curve_of(a) != curve_of(b) || primaries_of(a) != primaries_of(b);
}

/// The brightest pixel of the stream if that is known, else the mastering display's peak, else 0.
static double peak_in(const AVFrame *frame)
{
    const AVFrameSideData *content = av_frame_get_side_data(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    const AVFrameSideData *display = av_frame_get_side_data(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    const AVMasteringDisplayMetadata *mastering = display ? (const AVMasteringDisplayMetadata *)display->data : NULL;

    if (content && ((const AVContentLightMetadata *)content->data)->MaxCLL)
        return ((const AVContentLightMetadata *)content->data)->MaxCLL;
    return mastering && mastering->has_luminance ? av_q2d(mastering->max_luminance) : 0;
}

/// In cd/m2. HLG is shown on the usual display, whatever it was mastered on. A low peak in metadata is often wrong.
static int source_peak(CUDARecolour *r, const AVFrame *frame)
{
    const double told = peak_in(frame);

    if (!ff_cuda_is_hdr(frame->color_trc))
        return DIFFUSE_WHITE;
    if (told >= 1)
        r->stream_peak = FFMIN(told, 10000);
    return r->peak ? r->peak : frame->color_trc == AVCOL_TRC_SMPTE2084 ? FFMAX(r->stream_peak, USUAL_PEAK) : USUAL_PEAK;
}

int ff_cuda_recolour(CUDADevice *dev, CUDARecolour *r, const AVFrame *to, const AVFrame *from)
{
    const int peak     = source_peak(r, from);
    const int wanted[] = {curve_of(from), curve_of(to), primaries_of(from), primaries_of(to), peak};
    const AVColorPrimariesDesc *source, *target;
    Recolour args = {0};
    double target_peak;
    Matrix3 to_xyz;
    int ret;

    if (!memcmp(wanted, r->made_for, sizeof(wanted)))
        return 0;
    if (ff_cuda_colours_differ(to, from)) {
        if (!(source = ff_cuda_primaries(dev->log, wanted[2])) || !(target = ff_cuda_primaries(dev->log, wanted[3])))
            return AVERROR(ENOSYS);
        if ((ret = ff_cuda_light_curve(dev, &r->from, &args.from, wanted[0], 1)) < 0 ||
            (ret = ff_cuda_light_curve(dev, &r->to, &args.to, wanted[1], 0)) < 0)
            return ret;
        to_xyz = ff_cuda_rgb_to_xyz(target, ff_cuda_xyz_of(&target->wp));
        ff_cuda_light_matrix(&args.from,
                             ff_cuda_matrix_product(ff_cuda_matrix_inverse(to_xyz),
                                                    ff_cuda_rgb_to_xyz(source, ff_cuda_xyz_of(&target->wp))));
        for (int k = 0; k < 3; k++)
            args.luminance[k] = to_xyz.m[1][k];
        args.to_bt1886 = wanted[1] == AVCOL_TRC_BT709;
        target_peak    = 1 / args.to.inverse_peak;
        if (r->tonemap == TONEMAP_BT2390 && peak > target_peak * DIFFUSE_WHITE + 1) {
            // In SDR, metadata shapes the highlights alone, so that ordinary white is the same in every clip.
            const double shaping = r->peak || ff_cuda_is_hdr(wanted[1]) ? peak : USUAL_PEAK;

            args.tone = ff_cuda_tone_curve(dev, &r->tone, peak / DIFFUSE_WHITE, shaping / DIFFUSE_WHITE, target_peak);
            if (peak != r->made_for[4])
                av_log(dev->log, r->made_for[4] ? AV_LOG_VERBOSE : AV_LOG_INFO,
                       r->stream_peak ? "Tone mapping from a peak of %d cd/m2; the metadata says %.0f.\n"
                                      : "Tone mapping from a peak of %d cd/m2.\n",
                       peak, r->stream_peak);
        }
    }
    r->args = args;
    memcpy(r->made_for, wanted, sizeof(wanted));
    return 0;
}

int ff_cuda_refuse_dolby_vision(void *log, const AVFrame *frame)
{
    const AVFrameSideData *data       = av_frame_get_side_data(frame, AV_FRAME_DATA_DOVI_METADATA);
    const AVDOVIRpuDataHeader *header = data ? av_dovi_get_header((const AVDOVIMetadata *)data->data) : NULL;

    if (frame->colorspace != AVCOL_SPC_IPT_C2 &&
        !(header && !header->vdr_rpu_profile && header->bl_video_full_range_flag))
        return 0;
    av_log(log, AV_LOG_ERROR,
           "This is Dolby Vision profile 5, which would come out green and purple. "
           "Convert it with the libplacebo filter, or use an HDR10 or profile 8 version.\n");
    return AVERROR(ENOSYS);
}
