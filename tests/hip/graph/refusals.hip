// What graphs and captures refuse, with ROCm's codes, and that a refusal changes nothing.
// cuda: no, CUDA follows stale handles, and its codes differ
#include "graph.h"

#include <climits>

#define INVALID(...) EXPECT_ERROR(hipErrorInvalidValue, __VA_ARGS__)

__device__ int table[4], other_table[4];

static hipGraphNode_t ignored;

TEST(a_graph_is_made_with_no_flags_and_destroyed_once) {
  hipGraph_t graph;
  INVALID(hipGraphCreate(nullptr, 0));
  INVALID(hipGraphCreate(&graph, 1));
  graph = Graph();
  INVALID(hipGraphDestroy(graph));
  INVALID(hipGraphDestroy(nullptr));
}

TEST(a_new_node_needs_a_live_graph_and_a_place_for_its_handle) {
  Graph graph;
  hipGraph_t gone = Graph();
  INVALID(hipGraphAddEmptyNode(nullptr, graph, nullptr, 0));
  INVALID(hipGraphAddEmptyNode(&ignored, nullptr, nullptr, 0));
  INVALID(hipGraphAddEmptyNode(&ignored, gone, nullptr, 0));
  EXPECT(graph.node_count() == 0);
}

TEST(dependencies_are_distinct_nodes_of_the_same_graph) {
  Graph graph, other;
  hipGraphNode_t own = graph.empty();
  INVALID(hipGraphAddEmptyNode(&ignored, graph, nullptr, 1));
  for (hipGraphNode_t second : {own, other.empty(), hipGraphNode_t()})
    INVALID(hipGraphAddEmptyNode(&ignored, graph, Nodes{own, second}.data(), 2));
  EXPECT(graph.node_count() == 1);
}

TEST(an_edge_cannot_loop_or_repeat) {
  Graph graph;
  hipGraphNode_t first = graph.empty(), second = graph.empty({first});
  INVALID(hipGraphAddDependencies(graph, &first, &first, 1));
  INVALID(hipGraphAddDependencies(graph, &first, &second, 1));
  EXPECT(graph.edge_count() == 1);
}

TEST(one_bad_edge_keeps_the_others_out) {
  Graph graph, other;
  hipGraphNode_t from[] = {graph.empty(), other.empty()}, to[] = {graph.empty(), graph.empty()};
  INVALID(hipGraphAddDependencies(graph, from, to, 2));
  EXPECT(graph.edge_count() == 0);
}

TEST(only_an_edge_that_exists_can_be_removed) {
  Graph graph;
  hipGraphNode_t first = graph.empty(), second = graph.empty({first});
  INVALID(hipGraphRemoveDependencies(graph, &second, &first, 1));
  OK(hipGraphRemoveDependencies(graph, &first, &second, 1));
  INVALID(hipGraphRemoveDependencies(graph, &first, &second, 1));
}

TEST(lists_need_a_count_and_edges_both_ends) {
  Graph graph;
  size_t count = 1;
  INVALID(hipGraphGetNodes(graph, &ignored, nullptr));
  INVALID(hipGraphGetRootNodes(nullptr, nullptr, &count));
  INVALID(hipGraphNodeGetDependencies(graph.empty(), nullptr, nullptr));
  INVALID(hipGraphGetEdges(graph, &ignored, nullptr, &count));
}

TEST(a_destroyed_node_is_not_found_again) {
  Graph graph;
  hipGraphNode_t node = graph.empty();
  OK(hipGraphDestroyNode(node));
  graph.empty();
  hipGraphNodeType type;
  INVALID(hipGraphNodeGetType(node, &type));
  INVALID(hipGraphDestroyNode(node));
}

TEST(a_clone_knows_only_the_nodes_that_it_copied) {
  Graph graph, stranger;
  hipGraphNode_t early = graph.empty();
  Graph clone(clone_of(graph));
  clone.empty();
  INVALID(hipGraphNodeFindInClone(&ignored, graph.empty(), clone));
  INVALID(hipGraphNodeFindInClone(&ignored, stranger.empty(), clone));
  INVALID(hipGraphNodeFindInClone(&ignored, early, graph));
}

TEST(a_cycle_in_a_child_stops_instantiation_and_the_log_says_why) {
  Graph parent, child;
  hipGraphNode_t first = child.empty(), second = child.empty({first});
  OK(hipGraphAddDependencies(child, &second, &first, 1));
  parent.child({}, child);
  hipGraphExec_t exec;
  char log[80];
  INVALID(hipGraphInstantiate(&exec, parent, nullptr, log, sizeof log));
  EXPECT(std::strstr(log, "cycle"));
}

TEST(instantiation_refuses_unknown_flags) {
  Graph graph;
  hipGraphExec_t exec;
  INVALID(hipGraphInstantiateWithFlags(&exec, graph, 1 << 10));
  hipGraphInstantiateParams parameters = {};
  parameters.flags = 1 << 10;
  INVALID(hipGraphInstantiateWithParams(&exec, graph, &parameters));
  EXPECT(parameters.result_out == hipGraphInstantiateError);
}

TEST(a_destroyed_executable_does_nothing_more) {
  hipGraphExec_t exec = Exec(Graph());
  INVALID(hipGraphLaunch(exec, nullptr));
  INVALID(hipGraphUpload(exec, nullptr));
  INVALID(hipGraphExecDestroy(exec));
}

TEST(a_node_answers_only_the_queries_of_its_kind) {
  Graph graph;
  Event event;
  hipGraphNode_t node = graph.add(hipGraphAddEventWaitNode, {}, event.handle);
  hipKernelNodeParams kernel;
  hipMemsetParams fill;
  hipEvent_t recorded;
  hipGraph_t child;
  INVALID(hipGraphKernelNodeGetParams(node, &kernel));
  INVALID(hipGraphMemsetNodeGetParams(node, &fill));
  INVALID(hipGraphEventRecordNodeGetEvent(node, &recorded));
  INVALID(hipGraphChildGraphNodeGetGraph(node, &child));
}

TEST(a_setter_cannot_change_a_nodes_kind) {
  Graph graph;
  Event event;
  hipGraphNode_t node = graph.add(hipGraphAddEventWaitNode, {}, event.handle);
  INVALID(hipGraphEventRecordNodeSetEvent(node, event));
  INVALID(hipGraphExecEventRecordNodeSetEvent(Exec(graph), node, event));
  EXPECT(type_of(node) == hipGraphNodeTypeWaitEvent);
}

TEST(a_kernel_node_needs_a_function_arguments_and_a_shape) {
  Graph graph;
  Append no_function(nullptr, 1), no_arguments(nullptr, 1), no_grid(nullptr, 1);
  no_function.parameters.func = nullptr;
  no_arguments.parameters.kernelParams = nullptr;
  no_grid.parameters.gridDim.y = 0;
  INVALID(hipGraphAddKernelNode(&ignored, graph, nullptr, 0, no_function.get()));
  INVALID(hipGraphAddKernelNode(&ignored, graph, nullptr, 0, no_arguments.get()));
  EXPECT_ERROR(hipErrorInvalidConfiguration,
               hipGraphAddKernelNode(&ignored, graph, nullptr, 0, no_grid.get()));
}

TEST(an_access_window_needs_a_ratio_and_a_miss_that_does_not_persist) {
  Graph graph;
  hipGraphNode_t node = graph.kernel({}, nullptr, 1);
  hipKernelNodeAttrValue too_high = {}, persisting = {};
  too_high.accessPolicyWindow.hitRatio = 1.5f;
  persisting.accessPolicyWindow.missProp = hipAccessPropertyPersisting;
  for (hipKernelNodeAttrValue value : {too_high, persisting})
    INVALID(hipGraphKernelNodeSetAttribute(node, hipKernelNodeAttributeAccessPolicyWindow, &value));
}

TEST(host_and_event_nodes_need_their_function_and_event) {
  Graph graph;
  hipHostNodeParams nothing = {};
  INVALID(hipGraphAddHostNode(&ignored, graph, nullptr, 0, &nothing));
  INVALID(hipGraphAddEventRecordNode(&ignored, graph, nullptr, 0, nullptr));
  INVALID(hipGraphAddEventWaitNode(&ignored, graph, nullptr, 0, nullptr));
}

// A graph that copies the first of four ints to the last.
struct Copying : Graph {
  int *values = upload(std::vector<int>{1, 2, 3, 4});
  hipGraphNode_t node = copy({}, values + 3, values, 4, hipMemcpyDeviceToDevice);
  Exec exec{handle};

  void refuses(void *to, const void *from, size_t bytes) const {
    INVALID(hipGraphMemcpyNodeSetParams1D(node, to, from, bytes, hipMemcpyDeviceToDevice));
    INVALID(
        hipGraphExecMemcpyNodeSetParams1D(exec, node, to, from, bytes, hipMemcpyDeviceToDevice));
    run_and_wait(exec);
    EXPECT(download(values, 4) == std::vector<int>{1, 2, 3, 1});
  }
};

TEST(a_copy_node_of_no_bytes_is_refused) {
  Copying graph;
  graph.refuses(graph.values, graph.values + 1, 0);
  INVALID(hipGraphAddMemcpyNode1D(&ignored, graph, nullptr, 0, graph.values, graph.values + 1, 0,
                                  hipMemcpyDefault));
}

TEST(a_copy_node_stays_within_its_allocations) {
  Copying graph;
  int *larger = device_zeros<int>(1024);
  graph.refuses(graph.values, larger, 4096);
  graph.refuses(larger, graph.values, 4096);
}

TEST(a_changed_copy_may_not_overlap_itself) {
  Copying graph;
  graph.refuses(graph.values, graph.values, 4);
  graph.refuses(graph.values + 1, graph.values, 8);
  graph.refuses(graph.values, graph.values + 1, 8);
}

TEST(a_changed_copy_between_devices_takes_no_pageable_memory) {
  Copying graph;
  int pageable = 9;
  graph.refuses(graph.values, &pageable, 4);
}

TEST(an_executables_copy_keeps_its_direction) {
  Copying graph;
  INVALID(hipGraphExecMemcpyNodeSetParams1D(graph.exec, graph.node, pinned_zeros<int>(1),
                                            graph.values, 4, hipMemcpyDeviceToHost));
}

TEST(an_executables_copy_keeps_the_kind_that_it_was_given) {
  int *memory = device_zeros<int>(2);
  hipMemcpy3DParms box = copy_of(memory, memory + 1);
  Graph graph;
  hipGraphNode_t row = graph.copy({}, memory, memory + 1, 4),
                 of_box = graph.add(hipGraphAddMemcpyNode, {}, &box);
  Exec exec(graph);
  // The graph's own node may change, and the executable's is not affected.
  OK(hipGraphMemcpyNodeSetParams1D(row, memory, memory + 1, 4, hipMemcpyDeviceToDevice));
  OK(hipGraphExecMemcpyNodeSetParams1D(exec, row, memory + 1, memory, 4, hipMemcpyDefault));
  INVALID(
      hipGraphExecMemcpyNodeSetParams1D(exec, row, memory + 1, memory, 4, hipMemcpyDeviceToDevice));
  box.kind = hipMemcpyDeviceToDevice;
  INVALID(hipGraphExecMemcpyNodeSetParams(exec, of_box, &box));
}

TEST(instantiation_takes_one_flag_and_an_access_window_no_bytes) {
  Graph graph;
  hipGraphExec_t exec;
  hipGraphInstantiateParams parameters = {};
  parameters.flags = hipGraphInstantiateFlagUpload | hipGraphInstantiateFlagUseNodePriority;
  INVALID(hipGraphInstantiateWithParams(&exec, graph, &parameters));
  EXPECT(parameters.result_out == hipGraphInstantiateError);
  hipKernelNodeAttrValue value = {};
  value.accessPolicyWindow.num_bytes = 1;
  INVALID(hipGraphKernelNodeSetAttribute(graph.kernel({}, nullptr, 1),
                                         hipKernelNodeAttributeAccessPolicyWindow, &value));
}

TEST(graph_memory_is_used_from_a_launch_to_its_free) {
  auto bytes = [](hipGraphMemAttributeType name) {
    size_t value;
    OK(hipDeviceGetGraphMemAttribute(0, name, &value));
    return value;
  };
  size_t used = bytes(hipGraphMemAttrUsedMemCurrent);
  hipMemAllocNodeParams parameters = allocation_of(4096);
  Graph graph;
  graph.add(hipGraphAddMemAllocNode, {}, &parameters);
  Exec exec(graph);
  EXPECT(bytes(hipGraphMemAttrUsedMemCurrent) == used);
  run_and_wait(exec);
  EXPECT(bytes(hipGraphMemAttrUsedMemCurrent) == used + 4096);
  OK(hipFree(parameters.dptr));
  EXPECT(bytes(hipGraphMemAttrUsedMemCurrent) == used &&
         bytes(hipGraphMemAttrReservedMemCurrent) >= used + 4096);
}

TEST(a_copy_of_a_box_needs_both_sides_and_a_known_kind) {
  Graph graph;
  int *values = device_zeros<int>(2);
  hipMemcpy3DParms no_source = copy_of(values, nullptr), odd = copy_of(values, values + 1);
  odd.kind = hipMemcpyKind(77);
  INVALID(hipGraphAddMemcpyNode(&ignored, graph, nullptr, 0, &no_source));
  EXPECT_ERROR(hipErrorInvalidMemcpyDirection,
               hipGraphAddMemcpyNode(&ignored, graph, nullptr, 0, &odd));
}

TEST(a_copy_to_a_symbol_stays_within_it) {
  Graph graph;
  int values[8] = {};
  auto add = [&](const void *symbol, size_t bytes, size_t offset) {
    return hipGraphAddMemcpyNodeToSymbol(&ignored, graph, nullptr, 0, symbol, values, bytes, offset,
                                         hipMemcpyHostToDevice);
  };
  INVALID(add(table, 20, 0));
  INVALID(add(table, 8, 12));
  INVALID(add(table, 4, ~size_t(0)));
  EXPECT_ERROR(hipErrorInvalidSymbol, add(values, 4, 0));
}

TEST(a_symbol_is_not_taken_for_the_other_side_of_a_copy) {
  Copying graph;
  INVALID(
      hipGraphMemcpyNodeSetParamsToSymbol(graph.node, table, other_table, 4, 0, hipMemcpyDefault));
  INVALID(hipGraphMemcpyNodeSetParamsFromSymbol(graph.node, other_table, table, 4, 0,
                                                hipMemcpyDefault));
}

TEST(a_fill_node_needs_a_real_element_size_and_area) {
  Graph graph;
  std::vector<hipMemsetParams> fills(5, fill_of(device_zeros<int>(4), 1));
  fills[0].elementSize = 3;
  fills[1].height = 0;
  fills[2].width = 1 << 20;
  fills[3].dst = nullptr;
  fills[4].height = 2;
  for (const hipMemsetParams &fill : fills)
    INVALID(hipGraphAddMemsetNode(&ignored, graph, nullptr, 0, &fill));
}

TEST(an_executables_fill_of_rows_keeps_its_size) {
  Graph graph;
  hipMemsetParams fill = fill_of(device_zeros<int>(4), 1);
  fill.height = 2;
  fill.pitch = 8;
  hipGraphNode_t node = graph.fill({}, fill);
  fill.width = 2;
  INVALID(hipGraphExecMemsetNodeSetParams(Exec(graph), node, &fill));
}

TEST(an_executable_does_not_know_later_or_foreign_nodes) {
  Graph graph, other;
  Exec exec(graph);
  for (hipGraphNode_t node : {graph.kernel({}, nullptr, 1), other.kernel({}, nullptr, 1)})
    INVALID(hipGraphExecKernelNodeSetParams(exec, node, Append(nullptr, 2).get()));
}

TEST(only_kernels_copies_and_fills_can_be_disabled) {
  Graph graph;
  Nodes nodes = {graph.empty(), graph.host({}, append_on_host<1>, nullptr),
                 graph.child({}, Graph())};
  Exec exec(graph);
  for (hipGraphNode_t node : nodes)
    INVALID(hipGraphNodeSetEnabled(exec, node, 0));
}

TEST(a_node_that_left_its_graph_cannot_be_disabled) {
  Copying graph;
  OK(hipGraphDestroyNode(graph.node));
  unsigned is_enabled;
  INVALID(hipGraphNodeSetEnabled(graph.exec, graph.node, 0));
  INVALID(hipGraphNodeGetEnabled(graph.exec, graph.node, &is_enabled));
}

TEST(an_executable_refuses_a_child_of_another_shape) {
  Graph parent, child;
  hipGraphNode_t node = parent.child({}, child);
  Exec exec(parent);
  child.empty();
  INVALID(hipGraphExecChildGraphNodeSetParams(exec, node, child));
}

TEST(an_allocation_node_needs_a_size_and_a_device) {
  Graph graph;
  std::vector<hipMemAllocNodeParams> allocations(3, allocation_of(4));
  allocations[0].bytesize = 0;
  allocations[1].poolProps.location.id = INT_MAX;
  allocations[2].poolProps.allocType = hipMemAllocationTypeInvalid;
  for (hipMemAllocNodeParams &allocation : allocations)
    INVALID(hipGraphAddMemAllocNode(&ignored, graph, nullptr, 0, &allocation));
}

TEST(a_free_node_takes_only_a_graphs_memory_and_only_once) {
  Graph graph;
  INVALID(hipGraphAddMemFreeNode(&ignored, graph, nullptr, 0, device_zeros<int>(1)));
  hipMemAllocNodeParams allocation = allocation_of(4);
  hipGraphNode_t node = graph.add(hipGraphAddMemAllocNode, {}, &allocation);
  graph.add(hipGraphAddMemFreeNode, {node}, allocation.dptr);
  INVALID(hipGraphAddMemFreeNode(&ignored, graph, &node, 1, allocation.dptr));
}

TEST(a_graph_that_allocates_is_not_copied) {
  Graph graph, parent;
  hipMemAllocNodeParams allocation = allocation_of(4);
  graph.add(hipGraphAddMemAllocNode, {}, &allocation);
  Exec first(graph);
  hipGraphExec_t second;
  hipGraph_t clone;
  EXPECT_ERROR(hipErrorNotSupported, hipGraphInstantiateWithFlags(&second, graph, 0));
  EXPECT_ERROR(hipErrorNotSupported, hipGraphClone(&clone, graph));
  EXPECT_ERROR(hipErrorNotSupported,
               hipGraphAddChildGraphNode(&ignored, parent, nullptr, 0, graph));
}

TEST(only_the_high_marks_of_graph_memory_can_be_set_and_only_to_zero) {
  size_t zero = 0, one = 1;
  INVALID(hipDeviceSetGraphMemAttribute(0, hipGraphMemAttrUsedMemCurrent, &zero));
  INVALID(hipDeviceSetGraphMemAttribute(0, hipGraphMemAttrUsedMemHigh, &one));
  EXPECT_ERROR(hipErrorInvalidDevice,
               hipDeviceGetGraphMemAttribute(-1, hipGraphMemAttrUsedMemHigh, &one));
}

TEST(a_user_object_needs_a_destructor_a_count_and_its_flag) {
  hipUserObject_t object;
  const unsigned flag = hipUserObjectNoDestructorSync;
  INVALID(hipUserObjectCreate(&object, nullptr, nullptr, 1, flag));
  INVALID(hipUserObjectCreate(&object, nullptr, append_on_host<1>, 0, flag));
  INVALID(hipUserObjectCreate(&object, nullptr, append_on_host<1>, 1, 0));
  INVALID(hipUserObjectRelease(nullptr, 1));
}

TEST(releasing_too_much_of_a_user_object_releases_nothing) {
  Graph graph;
  int digits = 0;
  hipUserObject_t object;
  OK(hipUserObjectCreate(&object, &digits, append_on_host<1>, 1, hipUserObjectNoDestructorSync));
  OK(hipUserObjectRelease(object, 2));
  OK(hipGraphReleaseUserObject(graph, object, 1));
  EXPECT(digits == 0);
  OK(hipUserObjectRelease(object, 1));
  OK(hipUserObjectRelease(object, 1));
  EXPECT(digits == 1);
}

TEST(a_dot_file_gives_the_direction_of_a_copy) {
  Graph graph;
  int host = 0;
  graph.copy({}, &host, device_zeros<int>(1), 4);
  OK(hipGraphDebugDotPrint(graph, "copy.dot", 0));
  char text[400] = "";
  std::FILE *file = std::fopen("copy.dot", "r");
  EXPECT(file && std::fread(text, 1, sizeof text - 1, file) && std::strstr(text, "DtoH"));
  std::fclose(file);
}

TEST(a_dot_file_that_cannot_be_written_is_an_error) {
  EXPECT_ERROR(hipErrorOperatingSystem, hipGraphDebugDotPrint(Graph(), "", 0));
  INVALID(hipGraphDebugDotPrint(Graph(), nullptr, 0));
}

static void begin(hipStream_t stream) {
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
}

static hipError_t end(hipStream_t stream) {
  hipGraph_t graph;
  hipError_t status = hipStreamEndCapture(stream, &graph);
  if (status == hipSuccess)
    OK(hipGraphDestroy(graph));
  return status;
}

TEST(a_capture_needs_a_known_mode_and_a_stream_of_its_own) {
  hipStreamCaptureMode unknown = hipStreamCaptureMode(3);
  INVALID(hipStreamBeginCapture(Stream(), unknown));
  INVALID(hipThreadExchangeStreamCaptureMode(&unknown));
  EXPECT_ERROR(hipErrorStreamCaptureUnsupported,
               hipStreamBeginCapture(nullptr, hipStreamCaptureModeGlobal));
}

TEST(a_stream_that_is_not_capturing_has_nothing_to_end_or_update) {
  Stream stream;
  EXPECT_ERROR(hipErrorIllegalState, end(stream));
  EXPECT_ERROR(hipErrorIllegalState, hipStreamUpdateCaptureDependencies(stream, nullptr, 0, 0));
}

TEST(a_capture_takes_no_foreign_dependency) {
  Stream stream;
  Graph other;
  hipGraphNode_t foreign = other.empty();
  begin(stream);
  INVALID(hipStreamUpdateCaptureDependencies(stream, &foreign, 1, 0));
  OK(end(stream));
}

TEST(the_null_stream_has_no_status_while_a_blocking_stream_captures) {
  Stream blocking(hipStreamDefault);
  begin(blocking);
  hipStreamCaptureStatus status;
  EXPECT_ERROR(hipErrorStreamCaptureImplicit, hipStreamIsCapturing(nullptr, &status));
  OK(end(blocking));
}

TEST(a_fork_with_work_must_join_before_the_end) {
  Stream origin, fork;
  begin(origin);
  follow(fork, origin);
  append<<<1, 1, 0, fork>>>(nullptr, 1);
  EXPECT_ERROR(hipErrorStreamCaptureUnjoined, end(origin));
  OK(hipStreamSynchronize(fork));
}

TEST(a_dependency_that_was_replaced_need_not_be_joined) {
  int *digits = pinned_zeros<int>(1);
  Stream origin, fork;
  hipGraph_t graph;
  OK(hipStreamBeginCapture(origin, hipStreamCaptureModeGlobal));
  follow(fork, origin);
  append<<<1, 1, 0, fork>>>(digits, 1);
  follow(origin, fork);
  OK(hipStreamUpdateCaptureDependencies(origin, nullptr, 0, hipStreamSetCaptureDependencies));
  OK(hipStreamEndCapture(origin, &graph));
  EXPECT(Exec(Graph(graph)).run(digits) == 1);
}

TEST(only_a_relaxed_capture_allows_a_wait_for_another_stream) {
  Stream captured, other;
  hipGraph_t graph;
  OK(hipStreamBeginCapture(captured, hipStreamCaptureModeThreadLocal));
  EXPECT_ERROR(hipErrorStreamCaptureUnsupported, hipStreamSynchronize(other));
  EXPECT_ERROR(hipErrorStreamCaptureInvalidated, hipStreamEndCapture(captured, &graph));
  OK(hipStreamBeginCapture(captured, hipStreamCaptureModeRelaxed));
  OK(hipStreamSynchronize(other));
  OK(hipStreamEndCapture(captured, &graph));
  OK(hipGraphDestroy(graph));
}

TEST(a_captured_event_cannot_be_queried) {
  Stream stream;
  Event event;
  begin(stream);
  OK(hipEventRecord(event, stream));
  EXPECT_ERROR(hipErrorCapturedEvent, hipEventQuery(event));
  EXPECT_ERROR(hipErrorStreamCaptureInvalidated, end(stream));
}
