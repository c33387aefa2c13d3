/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * @file
 * Looks things up in an ONNX file, in place. What is damaged is not found.
 */

#ifndef AVFILTER_CUDA_FACES_ONNX_H
#define AVFILTER_CUDA_FACES_ONNX_H

#include <stdint.h>

/// A graph, a node or a name. at is NULL for one that is missing.
typedef struct ONNXBytes {
    const uint8_t *at, *end;
} ONNXBytes;

/// The graph of a file that is whole.
ONNXBytes ff_cuda_onnx_graph(ONNXBytes file);

/// The node that makes a tensor. It must come before the name, if that lies in the graph; so there are no cycles.
ONNXBytes ff_cuda_onnx_producer(ONNXBytes graph, ONNXBytes name);

/// The name of one of a node's inputs.
ONNXBytes ff_cuda_onnx_input(ONNXBytes node, int index);

int ff_cuda_onnx_is(ONNXBytes node, const char *op);

/// Whether a node has all the attributes of one list, and no others but those of a second: "pads=1,1,1,1|mode=nearest".
int ff_cuda_onnx_has(ONNXBytes node, const char *required, const char *harmless);

/// The bytes of a constant tensor of floats. The dimensions that it lacks are 1.
ONNXBytes ff_cuda_onnx_floats(ONNXBytes graph, ONNXBytes name, int dimensions[4]);

#endif /* AVFILTER_CUDA_FACES_ONNX_H */
