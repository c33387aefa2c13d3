/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Palettes from names, lists and files.
 */

#include <string.h>

#include "dither/modes.h"
#include "palette/palette.h"

#include "palettes.h"

static int parse_file(CUDAPalette *palette, const char *contents)
{
    describe(contents);
    return ff_cuda_palette_parse_file(NULL, palette, "p", (const uint8_t *)contents, strlen(contents));
}

TEST(palette_files_as_people_save_them)
{
    static const char *const files[] = {
        "GIMP Palette\nName: Three\nColumns: 3\n#\n255 0 10 Red\n0 171 205 Sky blue\n255 0 10 Again\n",
        "\xef\xbb\xbfgimp palette\r\nname: x\r\n# 1 2 3\r\n\r\n255\t0\t10\r\n  0 171 205\t#00abcd\r\n255   0  010",
        "GIMP Palette\rChannels: RGBA\r255 0 10 255 a\r0 171 205 255 b\r255 0 10 255 c\r",
        "JASC-PAL\r\n0100\r\n3\r\n255 0 10\r\n0 171 205\r\n255 0 10\r\n\r\n",
        "\n# mine\njasc-pal \n0100\n3 ; colours\n\n255\t0\t10 ; red\n# note\n0 171 205\n255 0 10",
        "ff000a\n00abcd\nff000a\n",
        "\xef\xbb\xbf; made by hand\r\n#FF000A\r\n\r\n# a comment\r\n\t#00AbCd  ; sky\r\n#added later\r\n//\r\n0xff000a red",
        "#ff000a #00abcd #ff000a",
        "ff000a;00abcd;ff000a\n",
        "[\"#ff000a\", \"#00abcd\", \"#ff000a\"]",
        ";paint.net Palette File\r\n;Colors: 3\r\nFFff000a\r\nFF00abcd\r\nFFff000a\r\n",
        "R,G,B\n255,0,10\n0,171,205\nrgb(255, 0, 10)\n",
        "#face colours\n#ff000a red\n00abcd\n#FF000A\n",
    };
    CUDAPalette p;

    for (int i = 0; i < FF_ARRAY_ELEMS(files); i++)
        CHECK(parse_file(&p, files[i]) >= 0 && p.count == 3 && p.colour[0] == 0xffff000a && p.colour[1] == 0xff00abcd &&
              p.colour[2] == 0xffff000a);
    CHECK(parse_file(&p, "#ffffff white\n#FFAACC pink\n") >= 0 && p.count == 2);
    CHECK(parse_file(&p, "#000 black\n#fff white\n") >= 0 && p.count == 2 && p.colour[1] == 0xffffffff);
    CHECK(parse_file(&p, "GIMP Palette\nChannels: RGBA\n1 2 3 0 clear\n4 5 6 255\n") >= 0 && p.colour[0] == 0x010203);
    CHECK(parse_file(&p, "ffffff\n; 123456\n") >= 0 && p.count == 1 && logged("p:2: '123456' is in a comment"));
}

TEST(palette_files_from_adobe)
{
    uint8_t act[772] = {1, 2, 3, 4, 5, 6, [765] = 7, [769] = 2, [771] = 1};
    CUDAPalette p;

    CHECK(ff_cuda_palette_parse_file(NULL, &p, "p.act", act, 768) >= 0 && p.count == 256 &&
          p.colour[255] == 0xff070000);
    CHECK(ff_cuda_palette_parse_file(NULL, &p, "p", act, 772) >= 0 && p.count == 2 && p.colour[0] == 0xff010203 &&
          p.colour[1] == 0x040506);
}

TEST(palette_files_refused_with_their_line)
{
    static const char *const cases[][2] = {
        {"", "p:1: the palette has no colours"},
        {"GIMP Palette\nName: x\n", "p:2: the palette has no colours"},
        {"GIMP Palette\r\n1 2 3\r\n1 256 3\r\n", "p:3: a value is over 255"},
        {"GIMP Palette\n1 2 99999999999999999999999\n", "p:2: a value is over 255"},
        {"GIMP Palette\n1 -2 3\n", "p:2: expected three whole numbers"},
        {"GIMP Palette\n1 2 3.5\n", "p:2: expected three whole numbers"},
        {"GIMP Palette\n1 2\n", "p:2: expected three whole numbers"},
        {"JASC-PAL\n0100\n3\n1 2 3\n", "p:4: the number of colours differs"},
        {"JASC-PAL\n1 2 3\n", "p:2: a JASC palette starts"},
        {"ffffff\n#12345\n", "p:2: expected a colour of six"},
        {"ffffff\n#12345g\n", "p:2: expected a colour of six"},
        {"#ff000080\n000000ff\n0xff000080\n", "p:3: eight digits after 0x"},
        {"102030ff\n", "p:1: the alpha seems to be at the other end"},
    };
    char *large      = memset(scratch(PALETTE_MAX_FILE_SIZE + 2, 1), '\n', PALETTE_MAX_FILE_SIZE + 1);
    const char *many = "";
    CUDAPalette p;

    CHECK(parse_file(&p, large) < 0 && logged("p:1: the file is over 1 MB"));
    for (int i = 0; i < 256; i++)
        many = text("%s%06x\n", many, i);
    CHECK(parse_file(&p, many) >= 0 && p.count == 256);
    CHECK(parse_file(&p, text("%s000000", many)) < 0 && logged("p:257: the palette has more than 256"));
    CHECK(ff_cuda_palette_parse_file(NULL, &p, "p", (const uint8_t *)"\xff\xfeG\0", 4) < 0 && logged("not UTF-8"));
    for (int i = 0; i < FF_ARRAY_ELEMS(cases); i++) {
        release();
        CHECK(parse_file(&p, cases[i][0]) < 0 && logged(cases[i][1]));
    }
}

TEST(palette_names_and_lists)
{
    static const struct {
        const char *text;
        int count, index;
        uint32_t colour;
    } cases[] = {
        {"mono", 2, 1, 0xffffff},
        {"gray4", 4, 2, 0xaaaaaa},
        {"GRAY16", 16, 7, 0x777777},
        {"cga", 16, 6, 0xaa5500},
        {"ega", 64, 20, 0xaa5500},
        {"gameboy", 4, 0, 0x0f380f},
        {"pico8", 16, 8, 0xff004d},
        {"web", 216, 51, 0x336699},
        {"eink_acep7", 7, 6, 0xff8000},
        {"red", 1, 0, 0xff0000},
        {"Black | #102030|0x405060", 3, 1, 0x102030},
    };
    const AVFrame *in = noise_picture(AV_PIX_FMT_NV12, 4, 4);
    const char *many  = "red";
    CUDAPalette p;

    for (int i = 0; i < FF_ARRAY_ELEMS(cases); i++) {
        describe(cases[i].text);
        CHECK(ff_cuda_palette_parse(NULL, &p, cases[i].text) >= 0 && p.count == cases[i].count &&
              p.colour[cases[i].index] == (0xff000000 | cases[i].colour));
    }
    for (int i = 0; i < 256; i++)
        many = text("%s|red", many);
    check_refused(text("dither_cuda=%s", many), in, NULL, "more than 256 colours");
    check_refused("dither_cuda=red||blue", in, NULL, "Cannot read ''");
    check_refused("dither_cuda=red blue", in, NULL, "Cannot read 'red blue'");
    check_refused("dither_cuda=nonsense", in, NULL, "Cannot read 'nonsense'");
    check_refused("dither_cuda=red@0", in, NULL, "no opaque colour");
    check_refused("dither_cuda=palette_file=/nonexistent.gpl", in, NULL, "/nonexistent.gpl");
    check_refused("dither_cuda=palette=input", in, noise_picture(AV_PIX_FMT_RGB32, 17, 16), "1 to 256 pixels");
    check_refused("dither_cuda=palette=input", in, new_picture(AV_PIX_FMT_RGB32, 16, 16), "no opaque colour");
}

TEST(palette_order_is_the_indices)
{
    static const uint32_t colours[] = {0xffffffff, 0xff000000, 0xff000000, 0xffff0000, 0xffffffff, 0xff0000ff};
    static const int first[]        = {0, 1, 1, 3, 0, 5};
    AVFrame *in                     = new_picture(AV_PIX_FMT_RGB32, 6, 1);

    FOR_PIXELS(in)
        put_argb(in, x, y, colours[x]);
    for (int mode = 0; mode < DITHER_NB_MODES; mode++) {
        const AVFrame *out = run(text("dither_cuda=white|black|black|red|white|blue:format=pal8:dither=%d", mode), in);

        CHECK(!memcmp(out->data[1], colours, sizeof(colours)));
        FOR_PIXELS(in)
            CHECK(index_at(out, x, y) == first[x] ||
                  mode == DITHER_BLUE_NOISE); // blue noise moves colours before it matches them
    }
}
