/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * ssimulacra2_cuda's scores.
 */

#include <math.h>

#include "graph.h"

static double score(const char *before, AVFrame *encode, AVFrame *master)
{
    return number(run_pair(text("[a]%s[c];[b]null[d];[c][d]ssimulacra2_cuda", before), encode, master),
                  "ssimulacra2_cuda.score");
}

static AVFrame *photo(const char *name, const char *crop)
{
    return read_clip(sample(name),
                     text("format=gbrp,crop=%s,setparams=color_primaries=unknown:color_trc=unknown,format=bgr0", crop),
                     1)[0];
}

static AVFrame *damaged(AVFrame *picture, const char *filter)
{
    return run(text("format=gbrp,%s,format=bgr0", filter), picture);
}

/// The scores are from the tool of libjxl 0.11.2. The small pictures have fewer scales.
TEST(ssimulacra2_agrees_with_libjxl)
{
    static const struct {
        const char *name, *crop, *damage;
        double score;
    } pairs[] = {
        {"astronaut.png", "301:259", "avgblur=1", 53.88},
        {"astronaut.png", "256:256", "lutrgb=r=val*0.97", 92.40},
        {"coffee.png", "333:131", "noise=alls=6", 86.27},
        {"coffee.png", "65:260", "lutrgb=b=bitand(val\\,240)", 86.32},
        {"chelsea.png", "130:70", "drawbox=40:20:9:9:green:fill", 1.22},
        {"chelsea.png", "33:31", "avgblur=1", 84.50},
        {"chelsea.png", "15:70", "noise=alls=9", 86.31},
        {"astronaut.png", "8:8", "noise=alls=20", 87.00},
    };

    for (int i = 0; i < FF_ARRAY_ELEMS(pairs); i++) {
        AVFrame *master   = photo(pairs[i].name, pairs[i].crop);
        const double ours = score("null", damaged(master, pairs[i].damage), master);

        CHECKF(fabs(ours - pairs[i].score) < 0.15, "%s scores %f, and not %f", pairs[i].damage, ours, pairs[i].score);
        release();
    }
}

TEST(ssimulacra2_of_equal_pictures_is_100)
{
    for (int n = 0; n < rounds(12); n++) {
        AVFrame *picture =
            random_picture(any_format(has_fixes()), random_in(8, n ? 90 : 600), random_in(8, n == 1 ? 300 : 70));

        random_tags(picture);
        CHECK(score("null", picture, picture) == 100);
        release();
    }
}

TEST(ssimulacra2_is_the_same_in_any_format)
{
    static const char *const forms[] = {"convert_cuda=format=yuv444p16", "convert_cuda=format=rgba", "rgb2lab_cuda",
                                        "rgb2lab_cuda=white=d65", "convert_cuda=format=yuv444p16:trc=gamma22"};
    AVFrame *master = photo("coffee.png", "75:67"), *encode = damaged(master, "avgblur=1");
    const double plain = score("null", encode, master);

    CHECK(plain > 20 && plain < 90 && plain == score("null", encode, master));
    for (int i = 0; i < FF_ARRAY_ELEMS(forms); i++)
        CHECK(fabs(score(forms[i], encode, master) - plain) < 0.3);
}

TEST(ssimulacra2_shows_where_the_damage_is)
{
    AVFrame *master = photo("chelsea.png", "330:70");
    const AVFrame *map =
        run_pair("ssimulacra2_cuda=output=heatmap", damaged(master, "drawbox=280:20:9:9:green:fill"), master);

    CHECK(get(map, 0, 284, 24) == 255 && get(map, 0, 20, 24) == 0 && get(map, 0, 284, 69) < 128);
}

TEST(ssimulacra2_refuses_hdr_and_tiny_pictures)
{
    AVFrame *sdr = noise_picture(AV_PIX_FMT_P010, 16, 16), *hdr = copy_picture(sdr),
            *tiny = noise_picture(AV_PIX_FMT_NV12, 16, 7);

    hdr->color_trc = AVCOL_TRC_ARIB_STD_B67;
    check_refused("ssimulacra2_cuda", sdr, hdr, "is HDR. Put convert_cuda");
    check_refused("ssimulacra2_cuda=trc=smpte2084", sdr, sdr, "is HDR. Put convert_cuda");
    check_refused("ssimulacra2_cuda", tiny, tiny, "needs 8 pixels");
}
