/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Each operator does two things: it adds its node to the file, and it computes its tensor as ONNX defines it.
 */

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "libavutil/bprint.h"
#include "libavutil/lfg.h"

#include "yunet_model.h"

const YuNetForm yunet_n_form = {{{16, 64, 64, 64}, {64, 64}, {64, 64}, {64, 64}}, 1, 1};
const YuNetForm spotter_form = {{{16}, {16}, {16}, {16}}};

typedef struct Net {
    const YuNetForm *form;
    AVLFG lfg;
    AVBPrint graph;
    int count;
} Net;

static void put_varint(AVBPrint *b, uint64_t v)
{
    do
        av_bprint_chars(b, (char)(v & 127 | (v > 127) << 7), 1);
    while (v >>= 7);
}

static void put_number(AVBPrint *b, int field, uint64_t v)
{
    put_varint(b, field << 3);
    put_varint(b, v);
}

static void put_bytes(AVBPrint *b, int field, const void *data, size_t size)
{
    put_varint(b, field << 3 | 2);
    put_varint(b, size);
    av_bprint_append_data(b, data, size);
}

static void put_text(AVBPrint *b, int field, const char *s) { put_bytes(b, field, s, strlen(s)); }

static void put_message(AVBPrint *b, int field, AVBPrint *message)
{
    put_bytes(b, field, message->str, message->len);
    av_bprint_finalize(message, NULL);
}

#define NEW_MESSAGE(name) \
    AVBPrint name;        \
    av_bprint_init(&(name), 0, AV_BPRINT_SIZE_UNLIMITED)

static const char *constant(Net *n, const float *values, const int dimensions[4])
{
    const char *name = text("w%d", n->count++);
    size_t size      = sizeof(float);
    NEW_MESSAGE(tensor);

    for (int i = 0; i < 4 && dimensions[i]; size *= dimensions[i++])
        put_number(&tensor, 1, dimensions[i]);
    put_number(&tensor, 2, 1);
    put_text(&tensor, 8, name);
    put_bytes(&tensor, 9, values, size);
    put_message(&n->graph, 5, &tensor);
    return name;
}

/// @param attributes such as "pads=1,1 mode=nearest group=4"
static const char *node(Net *n, const char *op, const char *const inputs[3], const char *attributes, const char *name)
{
    char key[64], value[64];
    NEW_MESSAGE(b);

    for (int i = 0; i < 3 && inputs[i]; i++)
        put_text(&b, 1, inputs[i]);
    put_text(&b, 2, name = name ? name : text("t%d", n->count++));
    put_text(&b, 4, op);
    for (int used; sscanf(attributes, " %63[^=]=%63s%n", key, value, &used) == 2; attributes += used) {
        NEW_MESSAGE(attribute);

        put_text(&attribute, 1, key);
        if (*value > '9')
            put_text(&attribute, 4, value);
        for (char *at = value; *value <= '9' && *at; at += !!*at)
            put_number(&attribute, strchr(value, ',') ? 8 : 3, strtol(at, &at, 10));
        put_message(&b, 5, &attribute);
    }
    put_message(&n->graph, 1, &b);
    return name;
}

#define INPUTS(...) ((const char *const[3]){__VA_ARGS__})

#define FOR_VALUES(t)                        \
    for (int c = 0; c < (t).channels; c++)   \
        for (int y = 0; y < (t).height; y++) \
            for (int x = 0; x < (t).width; x++)

static Tensor new_tensor(const char *name, int channels, int width, int height)
{
    return (Tensor){name, channels, width, height, scratch((size_t)channels * width * height + 1, sizeof(float))};
}

static float *value(Tensor t, int c, int x, int y) { return &t.at[(c * t.height + y) * t.width + x]; }

static float padded(Tensor t, int c, int x, int y)
{
    return x >= 0 && y >= 0 && x < t.width && y < t.height ? *value(t, c, x, y) : 0;
}

/// A spotter's convolution takes its first channel from the centres of the first few, and has no other weights.
typedef struct Spotting {
    float weight[3], bias[4];
} Spotting;

static const Spotting passing = {{1}}, blocking = {{0}};

static Tensor conv(Net *n, Tensor in, int outputs, int side, int stride, int groups, Spotting spotting)
{
    const int inputs = in.channels / groups, taps = inputs * side * side;
    float *w = scratch((size_t)outputs * taps, sizeof(*w)), *bias = scratch(outputs, sizeof(*bias));
    const char *weights;
    Tensor out;

    for (int i = 0; n->form->seed && i < outputs * (taps + 1); i++) // about keeps the variance
        *(i < outputs ? &bias[i] : &w[i - outputs]) = (av_lfg_get(&n->lfg) / 0x1p31 - 1) * sqrt(4.0 / taps);
    for (int i = 0; !n->form->seed && i < 4; i++) {
        if (i < FFMIN(inputs, 3))
            w[i * side * side + side * side / 2] = spotting.weight[i];
        if (i < outputs)
            bias[i] = spotting.bias[i];
    }
    weights = constant(n, w, (int[]){outputs, inputs, side, side});
    out     = new_tensor(node(n, "Conv", INPUTS(in.name, weights, constant(n, bias, (int[4]){outputs})),
                              text("dilations=1,1 group=%d kernel_shape=%d,%d pads=%s strides=%d,%d", groups, side, side,
                               side > 1 ? "1,1,1,1" : "0,0,0,0", stride, stride),
                              NULL),
                         outputs, in.width / stride, in.height / stride);
    FOR_VALUES(out)
    {
        float sum = bias[c];

        for (int i = 0; i < taps; i++)
            sum = fmaf(w[c * taps + i],
                       padded(in, c / (outputs / groups) * inputs + i / (side * side), x * stride + i % side - side / 2,
                              y * stride + i / side % side - side / 2),
                       sum);
        *value(out, c, x, y) = sum;
    }
    return out;
}

static Tensor relu(Net *n, Tensor in)
{
    const Tensor out = new_tensor(node(n, "Relu", INPUTS(in.name), "", NULL), in.channels, in.width, in.height);

    FOR_VALUES(out)
    *value(out, c, x, y) = fmaxf(*value(in, c, x, y), 0);
    return out;
}

static Tensor pool(Net *n, Tensor in)
{
    const Tensor out = new_tensor(node(n, "MaxPool", INPUTS(in.name), "kernel_shape=2,2 strides=2,2", NULL),
                                  in.channels, in.width / 2, in.height / 2);

    FOR_VALUES(out)
    *value(out, c, x, y) = fmaxf(fmaxf(*value(in, c, 2 * x, 2 * y), *value(in, c, 2 * x + 1, 2 * y)),
                                 fmaxf(*value(in, c, 2 * x, 2 * y + 1), *value(in, c, 2 * x + 1, 2 * y + 1)));
    return out;
}

static Tensor add_enlarged(Net *n, Tensor fine, Tensor coarse)
{
    const char *enlarged = node(n, "Resize", INPUTS(coarse.name, "", constant(n, (float[]){1, 1, 2, 2}, (int[4]){4})),
                                "coordinate_transformation_mode=asymmetric mode=nearest nearest_mode=floor", NULL);
    const Tensor out =
        new_tensor(node(n, "Add", INPUTS(fine.name, enlarged), "", NULL), fine.channels, fine.width, fine.height);

    FOR_VALUES(out)
    *value(out, c, x, y) = *value(fine, c, x, y) + *value(coarse, c, x / 2, y / 2);
    return out;
}

static Tensor pair(Net *n, Tensor in, int outputs, Spotting spotting)
{
    return conv(n, conv(n, in, outputs, 1, 1, 1, passing), outputs, 3, 1, outputs, spotting);
}

static Tensor head(Net *n, Tensor in, int kind, int stride)
{
    static const Spotting logit = {{0.1F}, {-6}}, box = {{0}, {0.5F, 0.5F, 1.0986123F, 1.0986123F}};
    const char *name = text("%s_%d", (const char *[]){"cls", "obj", "bbox"}[kind], stride), *flat;
    const Tensor out = pair(n, in, kind < 2 ? 1 : 4, kind < 2 ? logit : box);

    flat = node(n, "Transpose", INPUTS(out.name), "perm=0,2,3,1", NULL);
    flat = node(n, "Reshape", INPUTS(flat, "shape"), "", kind < 2 ? NULL : name);
    if (kind < 2)
        node(n, "Sigmoid", INPUTS(flat), "", name);
    return out;
}

static void build(Net *n, Tensor t, Tensor outputs[3][3])
{
    static const Spotting redness = {{-1, -1, 1}, {-100}};
    Tensor level[4];

    av_lfg_init(&n->lfg, n->form->seed);
    av_bprint_init(&n->graph, 0, AV_BPRINT_SIZE_UNLIMITED);
    t = relu(n, pair(n, relu(n, conv(n, t, 16, 3, 2, 1, redness)), 16, passing));
    for (int i = 0; i < 4; i++) {
        t = pool(n, t);
        for (const int *channels = n->form->units[i]; *channels; channels++)
            t = relu(n, pair(n, t, *channels, i < 2 ? passing : blocking));
        level[i] = t;
    }
    for (int i = 3; i > 0; i--) {
        if (i < 3 || n->form->head_units)
            level[i] =
                relu(n, pair(n, i < 3 ? add_enlarged(n, level[i], level[i + 1]) : level[i], t.channels, passing));
    }
    for (int i = 1; i < 4; i++) {
        for (int k = 0; k < n->form->head_units; k++)
            level[i] = relu(n, pair(n, level[i], t.channels, passing));
        for (int kind = 0; kind < 3; kind++)
            outputs[i - 1][kind] = head(n, level[i], kind, 4 << i);
    }
}

static void write_to(FILE *file, const YuNetForm *form)
{
    Net n = {form};
    Tensor outputs[3][3];
    NEW_MESSAGE(model);

    build(&n, new_tensor("input", 3, 0, 0), outputs);
    put_number(&model, 1, 6);
    put_message(&model, 7, &n.graph);
    CHECK(file && fwrite(model.str, 1, model.len, file) == model.len && !fclose(file));
    av_bprint_finalize(&model, NULL);
}

void write_yunet(const char *path, const YuNetForm *form) { write_to(fopen(path, "wb"), form); }

void run_yunet(const YuNetForm *form, const AVFrame *picture, Tensor outputs[3][3])
{
    const Tensor in = new_tensor("input", 3, FFALIGN(picture->width, 32), FFALIGN(picture->height, 32));
    Net n           = {form};

    FOR_PIXELS(picture)
        for (int c = 0; c < 3; c++)
            *value(in, c, x, y) = get(picture, 2 - c, x, y);
    build(&n, in, outputs);
    av_bprint_finalize(&n.graph, NULL);
}

void provide_spotter(void)
{
    FILE *file = tmpfile();

    CHECK(file && dup2(fileno(file), 100) == 100);
    write_to(file, &spotter_form);
    release();
}
