// Owners of graphs, and short ways to add nodes.
#pragma once
#include "order.h"

using Nodes = std::vector<hipGraphNode_t>;

// The parameters of one launch of `append`.
struct Append {
  Append(int *digits, int digit) : digits(digits), digit(digit) {
    parameters.func = reinterpret_cast<void *>(append);
    parameters.gridDim = parameters.blockDim = dim3(1);
    parameters.kernelParams = arguments;
  }
  Append(const Append &) = delete;
  const hipKernelNodeParams *get() const { return &parameters; }

  int *digits, digit;
  void *arguments[2] = {&digits, &digit};
  hipKernelNodeParams parameters = {};
};

struct Graph {
  Graph() { OK(hipGraphCreate(&handle, 0)); }
  explicit Graph(hipGraph_t handle) : handle(handle) {}
  Graph(const Graph &) = delete;
  ~Graph() { OK(hipGraphDestroy(handle)); }
  operator hipGraph_t() const { return handle; }

  // Calls one of the hipGraphAdd functions.
  template <class Add, class... Values>
  hipGraphNode_t add(Add function, const Nodes &after, Values... values) const {
    hipGraphNode_t node;
    OK(function(&node, handle, after.data(), after.size(), values...));
    return node;
  }
  hipGraphNode_t kernel(const Nodes &after, int *digits, int digit) const {
    return add(hipGraphAddKernelNode, after, Append(digits, digit).get());
  }
  hipGraphNode_t host(const Nodes &after, hipHostFn_t function, void *data) const {
    hipHostNodeParams parameters = {function, data};
    return add(hipGraphAddHostNode, after, &parameters);
  }
  hipGraphNode_t empty(const Nodes &after = {}) const { return add(hipGraphAddEmptyNode, after); }
  hipGraphNode_t copy(const Nodes &after, void *to, const void *from, size_t bytes,
                      hipMemcpyKind kind = hipMemcpyDefault) const {
    return add(hipGraphAddMemcpyNode1D, after, to, from, bytes, kind);
  }
  hipGraphNode_t fill(const Nodes &after, hipMemsetParams parameters) const {
    return add(hipGraphAddMemsetNode, after, &parameters);
  }
  hipGraphNode_t child(const Nodes &after, hipGraph_t graph) const {
    return add(hipGraphAddChildGraphNode, after, graph);
  }
  size_t edge_count() const {
    size_t count;
    OK(hipGraphGetEdges(handle, nullptr, nullptr, &count));
    return count;
  }
  size_t node_count() const {
    size_t count;
    OK(hipGraphGetNodes(handle, nullptr, &count));
    return count;
  }

  hipGraph_t handle;
};

struct Exec {
  explicit Exec(hipGraph_t graph, unsigned long long flags = 0) {
    OK(hipGraphInstantiateWithFlags(&handle, graph, flags));
  }
  Exec(const Exec &) = delete;
  ~Exec() { OK(hipGraphExecDestroy(handle)); }
  operator hipGraphExec_t() const { return handle; }

  // Launches the graph on digits that start empty, and gives them.
  int run(int *digits) const {
    Stream stream;
    *digits = 0;
    OK(hipGraphLaunch(handle, stream));
    OK(hipStreamSynchronize(stream));
    return *digits;
  }

  hipGraphExec_t handle;
};

inline hipGraph_t clone_of(hipGraph_t graph) {
  hipGraph_t clone;
  OK(hipGraphClone(&clone, graph));
  return clone;
}

inline void run_and_wait(hipGraphExec_t exec) {
  OK(hipGraphLaunch(exec, nullptr));
  OK(hipStreamSynchronize(nullptr));
}

inline hipMemAllocNodeParams allocation_of(size_t bytes) {
  hipMemAllocNodeParams parameters = {};
  parameters.poolProps.allocType = hipMemAllocationTypePinned;
  parameters.poolProps.location.type = hipMemLocationTypeDevice;
  parameters.bytesize = bytes;
  return parameters;
}

inline hipGraphNodeType type_of(hipGraphNode_t node) {
  hipGraphNodeType type;
  OK(hipGraphNodeGetType(node, &type));
  return type;
}

inline hipMemsetParams fill_of(int *to, unsigned value) {
  hipMemsetParams parameters = {};
  parameters.dst = to;
  parameters.value = value;
  parameters.elementSize = 4;
  parameters.width = parameters.height = 1;
  return parameters;
}

inline hipMemcpy3DParms copy_of(int *to, int *from) {
  hipMemcpy3DParms parameters = {};
  parameters.dstPtr = make_hipPitchedPtr(to, 4, 4, 1);
  parameters.srcPtr = make_hipPitchedPtr(from, 4, 4, 1);
  parameters.extent = make_hipExtent(4, 1, 1);
  parameters.kind = hipMemcpyDefault;
  return parameters;
}
