/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Looks things up in an ONNX file, which is a message in the wire format of Protocol Buffers.
 */

#include <string.h>

#include "libavutil/avstring.h"
#include "libavutil/common.h"

#include "faces/onnx.h"

// The numbers of fields, from onnx.proto.
enum { MODEL_GRAPH = 7 };
enum { GRAPH_NODE = 1, GRAPH_INITIALIZER = 5 };
enum { NODE_INPUT = 1, NODE_OUTPUT = 2, NODE_OP = 4, NODE_ATTRIBUTE = 5 };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_INT = 3, ATTRIBUTE_STRING = 4, ATTRIBUTE_INTS = 8 };
enum { TENSOR_DIMS = 1, TENSOR_TYPE = 2, TENSOR_FLOATS = 4, TENSOR_NAME = 8, TENSOR_RAW = 9 };

enum { WIRE_VARINT, WIRE_64_BITS, WIRE_BYTES, WIRE_32_BITS = 5 };

#define TYPE_FLOAT 1
#define MISSING    ((ONNXBytes){0})

/// Reads on. After a fault, the bytes are missing.
static uint64_t take_varint(ONNXBytes *b)
{
    uint64_t value = 0;

    for (int shift = 0; shift < 64 && b->at != b->end; shift += 7) {
        value |= (uint64_t)(*b->at & 127) << shift;
        if (*b->at++ < 128)
            return value;
    }
    *b = MISSING;
    return 0;
}

/// Reads on to the next field with this number, and gives its value's bytes. So packed numbers look like single ones.
static ONNXBytes take_field(ONNXBytes *message, int number)
{
    while (message->at != message->end) {
        const uint64_t key = take_varint(message);
        const int wire     = key & 7;
        ONNXBytes value    = *message;
        uint64_t size      = wire == WIRE_64_BITS ? 8 : wire == WIRE_32_BITS ? 4 : UINT64_MAX;

        if (wire == WIRE_VARINT || wire == WIRE_BYTES)
            size = take_varint(message);
        if (wire == WIRE_VARINT)
            size = 0;
        else
            value = *message;
        if (!message->at || size > message->end - message->at)
            return *message = MISSING;
        value.end = message->at += size;
        if (key >> 3 == number)
            return value;
    }
    return MISSING;
}

static ONNXBytes field(ONNXBytes message, int number)
{
    return take_field(&message, number);
}

#define FOR_FIELDS(value, message, number) \
    for (ONNXBytes value##_rest = (message), value; ((value) = take_field(&value##_rest, number)).at;) // NOLINT

static int is_same(ONNXBytes a, ONNXBytes b)
{
    return a.at && b.at && a.end - a.at == b.end - b.at && !memcmp(a.at, b.at, a.end - a.at);
}

ONNXBytes ff_cuda_onnx_graph(ONNXBytes file)
{
    const ONNXBytes graph = take_field(&file, MODEL_GRAPH);

    return take_field(&file, MODEL_GRAPH).at || !file.at ? MISSING : graph;
}

ONNXBytes ff_cuda_onnx_producer(ONNXBytes graph, ONNXBytes name)
{
    FOR_FIELDS(node, graph, GRAPH_NODE)
    {
        if ((uintptr_t)name.at >= (uintptr_t)node.at && (uintptr_t)name.at <= (uintptr_t)node.end)
            break;
        if (is_same(field(node, NODE_OUTPUT), name))
            return node;
    }
    return MISSING;
}

ONNXBytes ff_cuda_onnx_input(ONNXBytes node, int index)
{
    FOR_FIELDS(name, node, NODE_INPUT)
    if (!index--)
        return name;
    return MISSING;
}

int ff_cuda_onnx_is(ONNXBytes node, const char *op)
{
    return is_same(field(node, NODE_OP), (ONNXBytes){op, op + strlen(op)});
}

static void add_text(char *text, size_t size, ONNXBytes b)
{
    if (b.at)
        av_strlcatf(text, size, "%.*s", (int)(b.end - b.at), b.at);
}

/// As name=value. A float has no value here.
static void describe_attribute(char *text, size_t size, ONNXBytes attribute)
{
    int count = 0;

    add_text(text, size, field(attribute, ATTRIBUTE_NAME));
    av_strlcat(text, "=", size);
    add_text(text, size, field(attribute, ATTRIBUTE_STRING));
    FOR_FIELDS(numbers, attribute, field(attribute, ATTRIBUTE_INT).at ? ATTRIBUTE_INT : ATTRIBUTE_INTS)
    while (numbers.at != numbers.end)
        av_strlcatf(text, size, count++ ? ",%" PRIu64 : "%" PRIu64, take_varint(&numbers));
}

int ff_cuda_onnx_has(ONNXBytes node, const char *required, const char *harmless)
{
    int lacks = !!*required;

    for (const char *at = required; *at; at++)
        lacks += *at == '|';
    FOR_FIELDS(attribute, node, NODE_ATTRIBUTE)
    {
        char text[64] = "";

        describe_attribute(text, sizeof(text), attribute);
        if (av_match_list(text, required, '|'))
            lacks--;
        else if (!av_match_list(text, harmless, '|'))
            return 0;
    }
    return !lacks;
}

static ONNXBytes read_floats(ONNXBytes tensor, int dimensions[4])
{
    const ONNXBytes raw = field(tensor, TENSOR_RAW), data = raw.at ? raw : field(tensor, TENSOR_FLOATS);
    ONNXBytes type = field(tensor, TENSOR_TYPE);
    int64_t bytes  = sizeof(float);
    int count      = 0;

    FOR_FIELDS(numbers, tensor, TENSOR_DIMS)
    {
        while (numbers.at != numbers.end) {
            const uint64_t length = take_varint(&numbers);

            if (count == 4 || length > INT16_MAX)
                return MISSING;
            bytes *= dimensions[count++] = length;
        }
    }
    while (count < 4)
        dimensions[count++] = 1;
    return take_varint(&type) == TYPE_FLOAT && data.at && data.end - data.at == bytes ? data : MISSING;
}

ONNXBytes ff_cuda_onnx_floats(ONNXBytes graph, ONNXBytes name, int dimensions[4])
{
    FOR_FIELDS(tensor, graph, GRAPH_INITIALIZER)
    if (is_same(field(tensor, TENSOR_NAME), name))
        return read_floats(tensor, dimensions);
    return MISSING;
}
