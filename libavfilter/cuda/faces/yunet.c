/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Recognises YuNet in an ONNX graph, from its outputs back to its input. The landmarks' heads are not read.
 */

#include <errno.h>
#include <math.h>
#include <string.h>

#include "libavutil/common.h"
#include "libavutil/crc.h"
#include "libavutil/file_open.h"
#include "libavutil/intfloat.h"
#include "libavutil/intreadwrite.h"
#include "libavutil/log.h"
#include "libavutil/mem.h"

#include "faces/onnx.h"
#include "faces/yunet.h"

#define MOST_BYTES  (1 << 20) ///< three times the larger published file
#define MOST_WEIGHT 1e6
#define PARTS       4
#define PART_LAYERS 5

#define PADDED "pads=1,1,1,1"
#define HARMLESS \
    "dilations=1,1|strides=1,1|pads=0,0,0,0|group=1|kernel_shape=1,1|kernel_shape=3,3|ceil_mode=0|cubic_coeff_a="

/// CRCs of the published weights, by parts. A file that has some of these and not all is damaged.
static const uint32_t published[][PARTS] = {
    {0xe5ab594b, 0x010fc712, 0x54486f58, 0x3fcc1cf4}, // yunet_n
    {0x7fe67edb, 0x07966642, 0x4576eab5, 0x9b9945b5}, // yunet_s, which is OpenCV's 2023mar
};

/// After a fault, nothing is found and nothing is stored.
typedef struct Reader {
    YuNet *net;
    ONNXBytes graph;
    const uint8_t *node_of[YUNET_MOST_LAYERS];
    uint32_t crc[PARTS];
    int depth;
    char fault[128];
} Reader;

typedef struct Conv {
    ONNXBytes weights, bias;
    int outputs, inputs;
} Conv;

static int require(Reader *r, int condition, const char *what)
{
    if (!condition && !*r->fault)
        snprintf(r->fault, sizeof(r->fault), "%s", what);
    return !*r->fault;
}

static ONNXBytes before(const Reader *r, ONNXBytes node, int input)
{
    return *r->fault ? (ONNXBytes){0} : ff_cuda_onnx_producer(r->graph, ff_cuda_onnx_input(node, input));
}

static ONNXBytes expect(Reader *r, ONNXBytes node, const char *op, const char *attributes)
{
    if (!*r->fault && !(ff_cuda_onnx_is(node, op) && ff_cuda_onnx_has(node, attributes, HARMLESS)))
        snprintf(r->fault, sizeof(r->fault), "a %s node is missing or differs", op);
    return node;
}

static float float_at(ONNXBytes tensor, int index)
{
    return av_int2float(AV_RL32(tensor.at + sizeof(float) * index));
}

static ONNXBytes read_tensor(Reader *r, ONNXBytes node, int input, int dimensions[4])
{
    const ONNXBytes t = ff_cuda_onnx_floats(r->graph, ff_cuda_onnx_input(node, input), dimensions);
    uint32_t *crc     = &r->crc[FFMIN(r->net->nb_layers / PART_LAYERS, PARTS - 1)];

    if (!require(r, t.at != t.end, "weights are missing, or are not 32-bit floats"))
        return t;
    for (int i = 0; i < (t.end - t.at) / sizeof(float); i++)
        require(r, fabsf(float_at(t, i)) < MOST_WEIGHT, "a weight is huge, or no number");
    *crc = av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), *crc, t.at, t.end - t.at);
    return t;
}

static Conv read_conv(Reader *r, ONNXBytes node, const char *attributes, int inputs, int side)
{
    int w[4] = {0}, b[4] = {0};
    Conv c;

    c.weights = read_tensor(r, expect(r, node, "Conv", attributes), 1, w);
    c.bias    = read_tensor(r, node, 2, b);
    c.outputs = w[0];
    c.inputs  = w[1];
    require(r, w[0] <= YUNET_CHANNELS && w[1] == inputs && w[2] == side && w[3] == side && b[0] == w[0],
            "a convolution has another shape");
    return c;
}

/// Reads the 3x3 convolution at node and the 1x1 before it as the layer's next channels.
static void add_channels(Reader *r, YuNetLayer *layer, ONNXBytes node)
{
    const Conv pointwise = read_conv(r, before(r, node, 0), "", layer->inputs, 1);
    char attributes[64];
    Conv depthwise;

    snprintf(attributes, sizeof(attributes), pointwise.outputs > 1 ? PADDED "|group=%d" : PADDED, pointwise.outputs);
    depthwise = read_conv(r, node, attributes, 1, 3);
    if (!require(r, depthwise.outputs == pointwise.outputs && layer->outputs + pointwise.outputs <= YUNET_CHANNELS,
                 "a convolution has another shape"))
        return;
    for (int n = 0; n < pointwise.outputs; n++, layer->outputs++) {
        YuNetWeights *w = &r->net->groups[layer->first_group + layer->outputs / YUNET_GROUP];
        const int k     = layer->outputs % YUNET_GROUP;

        for (int i = 0; i < layer->inputs; i++)
            w->pointwise[i][k] = float_at(pointwise.weights, n * layer->inputs + i);
        for (int i = 0; i < 9; i++)
            w->depthwise[k].tap[i] = float_at(depthwise.weights, n * 9 + i);
        w->bias[k]           = float_at(pointwise.bias, n);
        w->depthwise[k].bias = float_at(depthwise.bias, n);
    }
}

static YuNetLayer read_stem(Reader *r, ONNXBytes node)
{
    const Conv c = read_conv(r, node, PADDED "|strides=2,2", 3, 3);

    require(r, c.outputs == YUNET_GROUP && !r->net->nb_layers, "the first convolution differs");
    for (int n = 0; n < YUNET_GROUP && !*r->fault; n++) {
        for (int i = 0; i < 27; i++)
            r->net->stem.tap[i % 9][i / 9][n] = float_at(c.weights, n * 27 + i);
        r->net->stem.bias[n] = float_at(c.bias, n);
    }
    return (YuNetLayer){YUNET_STEM, .level = 1, .inputs = YUNET_GROUP};
}

static YuNetLayer layer_after(const Reader *r, enum YuNetKind kind, int tensor)
{
    const YuNetLayer *source = &r->net->layers[tensor / 2];

    return (YuNetLayer){kind, source->level + tensor % 2, source->outputs, .in = tensor};
}

static int read_unit(Reader *r, ONNXBytes node);

/// The layer that follows a node, without its own channels.
static YuNetLayer read_source(Reader *r, ONNXBytes node) // NOLINT(misc-no-recursion): see Reader.depth
{
    const ONNXBytes first = before(r, node, 0), resize = before(r, node, 1);
    YuNetLayer layer, coarse;
    ONNXBytes scales;

    if (ff_cuda_onnx_is(node, "MaxPool")) {
        expect(r, node, "MaxPool", "kernel_shape=2,2|strides=2,2");
        return layer_after(r, YUNET_UNIT, read_unit(r, first) + 1);
    }
    if (!ff_cuda_onnx_is(node, "Add"))
        return ff_cuda_onnx_is(node, "Relu") && !before(r, first, 0).at
                   ? read_stem(r, first)
                   : layer_after(r, YUNET_UNIT, read_unit(r, node));
    expect(r, resize, "Resize", "mode=nearest|nearest_mode=floor|coordinate_transformation_mode=asymmetric");
    layer        = layer_after(r, YUNET_MERGE, read_unit(r, first));
    layer.coarse = read_unit(r, before(r, resize, 0));
    coarse       = layer_after(r, YUNET_UNIT, layer.coarse);
    scales       = read_tensor(r, resize, 2, (int[4]){0});
    require(r,
            scales.end - scales.at == 4 * sizeof(float) && float_at(scales, 2) == 2 && float_at(scales, 3) == 2 &&
                coarse.level == layer.level + 1 && coarse.inputs == layer.inputs,
            "two tensors that are added differ in shape");
    return layer;
}

static int can_add(Reader *r, YuNetLayer *layer)
{
    layer->first_group = r->net->nb_groups;
    return require(r, r->net->nb_layers < YUNET_MOST_LAYERS && layer->level <= YUNET_LAST_LEVEL, "it is too deep");
}

/// Returns the layer's tensor.
static int add_layer(Reader *r, const YuNetLayer *layer)
{
    YuNet *net = r->net;

    if (*r->fault)
        return 0;
    net->last_use[layer->in] = net->nb_layers;
    if (layer->kind == YUNET_MERGE)
        net->last_use[layer->coarse] = net->nb_layers;
    net->nb_groups += (layer->outputs - 1) / YUNET_GROUP + 1;
    net->layers[net->nb_layers] = *layer;
    return 2 * net->nb_layers++;
}

/// Returns the tensor that a unit's ReLU makes.
static int read_unit(Reader *r, ONNXBytes node) // NOLINT(misc-no-recursion): see Reader.depth
{
    const ONNXBytes depthwise = before(r, expect(r, node, "Relu", ""), 0);
    YuNetLayer layer;

    if (!require(r, r->depth < YUNET_MOST_LAYERS, "it is too deep"))
        return 0;
    for (int n = 0; n < r->net->nb_layers; n++)
        if (r->node_of[n] == node.at)
            return 2 * n;
    r->depth++;
    layer = read_source(r, before(r, before(r, depthwise, 0), 0));
    r->depth--;
    if (!can_add(r, &layer))
        return 0;
    add_channels(r, &layer, depthwise);
    require(r, layer.kind == YUNET_STEM ? layer.outputs == YUNET_GROUP : layer.outputs % YUNET_GROUP == 0,
            "a convolution has another shape");
    r->node_of[r->net->nb_layers] = node.at;
    return add_layer(r, &layer);
}

static void read_heads(Reader *r, int level)
{
    static const char *const names[] = {[YUNET_CLASS] = "cls", [YUNET_OBJECT] = "obj", [YUNET_BOX] = "bbox"};
    YuNetLayer layer                 = {0};

    for (int i = 0; i <= YUNET_BOX; i++) {
        char name[16];
        const int length = snprintf(name, sizeof(name), "%s_%d", names[i], 1 << level);
        ONNXBytes node   = ff_cuda_onnx_producer(r->graph, (ONNXBytes){name, name + length});
        int tensor;

        require(r, !!node.at, "it lacks one of the outputs cls_N, obj_N and bbox_N for the strides 8, 16 and 32");
        if (i < YUNET_BOX)
            node = before(r, expect(r, node, "Sigmoid", ""), 0);
        node   = before(r, expect(r, node, "Reshape", ""), 0);
        node   = before(r, expect(r, node, "Transpose", "perm=0,2,3,1"), 0);
        tensor = read_unit(r, before(r, before(r, node, 0), 0));
        if (!i)
            layer = layer_after(r, YUNET_HEAD, tensor);
        if (can_add(r, &layer))
            add_channels(r, &layer, node);
        require(r,
                layer.in == tensor && layer.level == level && layer.outputs == (i < YUNET_BOX ? i + 1 : YUNET_OUTPUTS),
                "a head has another shape");
    }
    add_layer(r, &layer);
}

int ff_cuda_yunet_read(void *log, YuNet *net, const char *path, const uint8_t *data, size_t size)
{
    Reader r     = {net, ff_cuda_onnx_graph((ONNXBytes){data, data + size})};
    int nb_known = 0;

    require(&r, size <= MOST_BYTES, "it is larger than 1 MiB");
    require(&r, !!r.graph.at, "it is no whole ONNX file. A download may be cut short, a web page or a Git LFS pointer");
    for (int level = YUNET_FIRST_HEAD; level <= YUNET_LAST_LEVEL && !*r.fault; level++)
        read_heads(&r, level);
    for (int n = 0; n < PARTS * FF_ARRAY_ELEMS(published); n++)
        nb_known += r.crc[n % PARTS] == published[n / PARTS][n % PARTS];
    if (!require(&r, nb_known % PARTS == 0, "some of its weights are damaged")) {
        av_log(log, AV_LOG_ERROR, "%s is not YuNet: %s.\n", path, r.fault);
        return AVERROR_INVALIDDATA;
    }
    if (!nb_known)
        av_log(log, AV_LOG_WARNING, "%s has other weights than the published ones. Check what it finds.\n", path);
    return 0;
}

int ff_cuda_yunet_load(void *log, YuNet *net, const char *path)
{
    uint8_t *data     = av_malloc(MOST_BYTES + 1);
    FILE *file        = data ? avpriv_fopen_utf8(path, "rb") : NULL;
    const size_t size = file ? fread(data, 1, MOST_BYTES + 1, file) : 0;
    int ret           = !data ? AVERROR(ENOMEM) : !file || ferror(file) ? AVERROR(errno) : 0;

    if (ret < 0)
        av_log(log, AV_LOG_ERROR, "Cannot read the model %s: %s\n", path, av_err2str(ret));
    else
        ret = ff_cuda_yunet_read(log, net, path, data, size);
    if (file)
        fclose(file);
    av_free(data);
    return ret;
}
