// What each kind of node does with its parameters, and with new ones.
#include "graph.h"

using Ints = std::vector<int>;

__device__ int table[4];

static Ints table_values() {
  Ints values(4);
  OK(hipMemcpyFromSymbol(values.data(), HIP_SYMBOL(table), sizeof table));
  return values;
}

static void set_table(const Ints &values) {
  OK(hipMemcpyToSymbol(HIP_SYMBOL(table), values.data(), sizeof table));
}

TEST(a_kernel_node_keeps_its_own_copy_of_the_arguments) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  Append launch(digits, 1);
  hipGraphNode_t node = graph.add(hipGraphAddKernelNode, {}, launch.get());
  launch.digit = 2;
  hipKernelNodeParams kept;
  OK(hipGraphKernelNodeGetParams(node, &kept));
  EXPECT(*static_cast<int *>(kept.kernelParams[1]) == 1 && Exec(graph).run(digits) == 1);
}

TEST(a_kernel_node_reports_its_shape) {
  Graph graph;
  Append launch(nullptr, 1);
  launch.parameters.gridDim = dim3(2, 3, 4);
  launch.parameters.blockDim = dim3(5, 6, 7);
  launch.parameters.sharedMemBytes = 64;
  hipKernelNodeParams kept;
  OK(hipGraphKernelNodeGetParams(graph.add(hipGraphAddKernelNode, {}, launch.get()), &kept));
  EXPECT(kept.func == launch.parameters.func && kept.sharedMemBytes == 64);
  EXPECT(kept.gridDim.y == 3 && kept.gridDim.z == 4 && kept.blockDim.x == 5);
}

TEST(queried_kernel_parameters_can_be_set_again) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  hipGraphNode_t node = graph.kernel({}, digits, 8);
  hipKernelNodeParams kept;
  OK(hipGraphKernelNodeGetParams(node, &kept));
  OK(hipGraphKernelNodeSetParams(node, &kept));
  EXPECT(Exec(graph).run(digits) == 8);
}

TEST(setting_an_executables_node_leaves_the_graph_and_other_executables) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  hipGraphNode_t node = graph.kernel({}, digits, 1);
  Exec changed(graph), other(graph);
  OK(hipGraphExecKernelNodeSetParams(changed, node, Append(digits, 2).get()));
  EXPECT(changed.run(digits) == 2 && other.run(digits) == 1 && Exec(graph).run(digits) == 1);
}

TEST(a_kernel_nodes_priority_reads_back) {
  Graph graph;
  hipGraphNode_t node = graph.kernel({}, nullptr, 1);
  hipKernelNodeAttrValue value = {};
  value.priority = -1;
  OK(hipGraphKernelNodeSetAttribute(node, hipKernelNodeAttributePriority, &value));
  value = {};
  OK(hipGraphKernelNodeGetAttribute(node, hipKernelNodeAttributePriority, &value));
  EXPECT(value.priority == -1);
}

TEST(copy_nodes_go_in_all_four_directions) {
  Graph graph;
  int source = 37, staged = 0, result = 0, *device = device_zeros<int>(2);
  hipGraphNode_t node = graph.copy({}, &staged, &source, 4, hipMemcpyHostToHost);
  node = graph.copy({node}, device, &staged, 4, hipMemcpyHostToDevice);
  node = graph.copy({node}, device + 1, device, 4, hipMemcpyDeviceToDevice);
  graph.copy({node}, &result, device + 1, 4, hipMemcpyDeviceToHost);
  run_and_wait(Exec(graph));
  EXPECT(result == 37);
}

TEST(a_copy_node_takes_a_new_range) {
  Graph graph;
  int *from = upload(Ints{1, 2, 3}), *to = device_zeros<int>(3);
  hipGraphNode_t node = graph.copy({}, to, from, 4, hipMemcpyDeviceToDevice);
  OK(hipGraphMemcpyNodeSetParams1D(node, to, from + 1, 8, hipMemcpyDeviceToDevice));
  run_and_wait(Exec(graph));
  EXPECT(download(to, 3) == Ints{2, 3, 0});
}

TEST(an_executables_copy_can_take_ranges_that_touch) {
  Graph graph;
  int *values = upload(Ints{1, 2, 3, 4});
  hipGraphNode_t node = graph.copy({}, values + 1, values, 4, hipMemcpyDeviceToDevice);
  Exec exec(graph);
  OK(hipGraphExecMemcpyNodeSetParams1D(exec, node, values, values + 2, 8, hipMemcpyDeviceToDevice));
  run_and_wait(exec);
  EXPECT(download(values, 4) == Ints{3, 4, 3, 4});
}

// From the far corner of a cube of 2 ints a side, to a dense column.
static hipMemcpy3DParms far_edge(int *column, int *cube) {
  hipMemcpy3DParms copy = copy_of(column, cube);
  copy.srcPtr = make_hipPitchedPtr(cube, 8, 8, 2);
  copy.srcPos = make_hipPos(4, 1, 0);
  copy.extent.depth = 2;
  return copy;
}

TEST(a_copy_node_cuts_a_box_out_of_a_volume) {
  Graph graph;
  int *column = device_zeros<int>(2);
  hipMemcpy3DParms copy = far_edge(column, upload(Ints{1, 2, 3, 4, 5, 6, 7, 8}));
  graph.add(hipGraphAddMemcpyNode, {}, &copy);
  run_and_wait(Exec(graph));
  EXPECT(download(column, 2) == Ints{4, 8});
}

TEST(a_copy_node_reports_the_box_as_it_was_given) {
  Graph graph;
  hipMemcpy3DParms copy = far_edge(device_zeros<int>(2), device_zeros<int>(8)), kept;
  OK(hipGraphMemcpyNodeGetParams(graph.add(hipGraphAddMemcpyNode, {}, &copy), &kept));
  EXPECT(kept.srcPtr.ptr == copy.srcPtr.ptr && kept.srcPos.x == 4 && kept.srcPos.y == 1);
  EXPECT(kept.srcPtr.pitch == 8 && kept.extent.depth == 2);
}

TEST(copy_nodes_pass_through_an_array) {
  Graph graph;
  hipChannelFormatDesc format = hipCreateChannelDesc<int>();
  hipArray_t array;
  OK(hipMallocArray(&array, &format, 1, 1));
  int *result = device_zeros<int>(1);
  hipMemcpy3DParms in = copy_of(nullptr, upload(Ints{29})), out = copy_of(result, nullptr);
  in.dstPtr = out.srcPtr = {};
  in.dstArray = out.srcArray = array;
  in.extent = out.extent = make_hipExtent(1, 1, 1);
  graph.add(hipGraphAddMemcpyNode, {graph.add(hipGraphAddMemcpyNode, {}, &in)}, &out);
  run_and_wait(Exec(graph));
  EXPECT(download(result, 1)[0] == 29);
  OK(hipFreeArray(array));
}

static hipGraphNode_t add_copy_to_table(hipGraph_t graph, const int *from, size_t offset) {
  hipGraphNode_t node;
  OK(hipGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, HIP_SYMBOL(table), from, 4, offset,
                                   hipMemcpyDefault));
  return node;
}

static hipGraphNode_t add_copy_from_table(hipGraph_t graph, int *to, size_t offset) {
  hipGraphNode_t node;
  OK(hipGraphAddMemcpyNodeFromSymbol(&node, graph, nullptr, 0, to, HIP_SYMBOL(table), 4, offset,
                                     hipMemcpyDefault));
  return node;
}

TEST(a_copy_to_a_symbol_starts_at_its_offset) {
  Graph graph;
  set_table({1, 2, 3, 4});
  add_copy_to_table(graph, upload(Ints{9}), 8);
  run_and_wait(Exec(graph));
  EXPECT(table_values() == Ints{1, 2, 9, 4});
}

TEST(a_copy_from_a_symbol_reads_it_at_each_launch) {
  Graph graph;
  int *seen = pinned_zeros<int>(1);
  add_copy_from_table(graph, seen, 12);
  Exec exec(graph);
  for (int last : {5, 6}) {
    set_table({0, 0, 0, last});
    OK(hipDeviceSynchronize());
    EXPECT(exec.run(seen) == last);
  }
}

TEST(a_copy_to_a_symbol_takes_new_parameters) {
  Graph graph;
  set_table({0, 0, 0, 0});
  int *from = upload(Ints{7, 8});
  hipGraphNode_t node = add_copy_to_table(graph, from, 0);
  OK(hipGraphMemcpyNodeSetParamsToSymbol(node, HIP_SYMBOL(table), from, 4, 4, hipMemcpyDefault));
  Exec exec(graph);
  run_and_wait(exec);
  OK(hipGraphExecMemcpyNodeSetParamsToSymbol(exec, node, HIP_SYMBOL(table), from + 1, 4, 12,
                                             hipMemcpyDefault));
  run_and_wait(exec);
  EXPECT(table_values() == Ints{0, 7, 0, 8});
}

TEST(a_copy_from_a_symbol_takes_new_parameters) {
  Graph graph;
  set_table({1, 2, 3, 4});
  int *to = device_zeros<int>(2);
  hipGraphNode_t node = add_copy_from_table(graph, to, 0);
  OK(hipGraphMemcpyNodeSetParamsFromSymbol(node, to, HIP_SYMBOL(table), 4, 4, hipMemcpyDefault));
  Exec exec(graph);
  run_and_wait(exec);
  OK(hipGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, to + 1, HIP_SYMBOL(table), 4, 12,
                                               hipMemcpyDefault));
  run_and_wait(exec);
  EXPECT(download(to, 2) == Ints{2, 4});
}

TEST(a_fill_node_writes_elements_of_one_two_and_four_bytes) {
  Graph graph;
  int *words = device_zeros<int>(3);
  for (int index = 0; index < 3; ++index) {
    hipMemsetParams fill = fill_of(words + index, 0x11223344u >> (32 - (8 << index)));
    fill.elementSize = 1 << index;
    graph.fill({}, fill);
  }
  run_and_wait(Exec(graph));
  EXPECT(download(words, 3) == Ints{0x11, 0x1122, 0x11223344});
}

static hipMemsetParams column_of(int *to, unsigned value) {
  hipMemsetParams fill = fill_of(to, value);
  fill.height = 2;
  fill.pitch = 8;
  return fill;
}

TEST(a_fill_of_rows_leaves_the_gaps_between_them) {
  Graph graph;
  int *square = device_zeros<int>(4);
  graph.fill({}, column_of(square, 5));
  run_and_wait(Exec(graph));
  EXPECT(download(square, 4) == Ints{5, 0, 5, 0});
}

TEST(a_fill_node_reports_its_latest_parameters) {
  Graph graph;
  int *square = device_zeros<int>(4);
  hipGraphNode_t node = graph.fill({}, fill_of(square, 1));
  hipMemsetParams column = column_of(square, 6), kept;
  OK(hipGraphMemsetNodeSetParams(node, &column));
  OK(hipGraphMemsetNodeGetParams(node, &kept));
  EXPECT(kept.dst == square && kept.value == 6 && kept.height == 2 && kept.pitch == 8);
}

TEST(an_executables_fill_of_rows_takes_a_new_place_and_value) {
  Graph graph;
  int *square = device_zeros<int>(4);
  hipGraphNode_t node = graph.fill({}, column_of(square, 5));
  Exec exec(graph);
  hipMemsetParams moved = column_of(square + 1, 7);
  OK(hipGraphExecMemsetNodeSetParams(exec, node, &moved));
  run_and_wait(exec);
  EXPECT(download(square, 4) == Ints{0, 7, 0, 7});
}

TEST(a_host_node_runs_once_for_each_launch) {
  Graph graph;
  int digits = 0;
  graph.host({}, append_on_host<3>, &digits);
  Exec exec(graph);
  OK(hipGraphLaunch(exec, nullptr));
  run_and_wait(exec);
  EXPECT(digits == 33);
}

TEST(a_host_node_takes_and_reports_a_new_function) {
  Graph graph;
  int digits = 0;
  hipGraphNode_t node = graph.host({}, append_on_host<1>, nullptr);
  hipHostNodeParams other = {append_on_host<2>, &digits}, kept;
  OK(hipGraphHostNodeSetParams(node, &other));
  OK(hipGraphHostNodeGetParams(node, &kept));
  EXPECT(kept.fn == other.fn && kept.userData == &digits && Exec(graph).run(&digits) == 2);
}

TEST(a_recorded_event_completes_after_the_nodes_before_it) {
  Graph graph;
  Event event;
  int *digits = pinned_zeros<int>(1);
  graph.add(hipGraphAddEventRecordNode, {graph.kernel({}, digits, 4)}, event.handle);
  Exec exec(graph);
  Stream stream;
  Gate gate(stream);
  OK(hipGraphLaunch(exec, stream));
  EXPECT_ERROR(hipErrorNotReady, hipEventQuery(event));
  gate.open();
  OK(hipEventSynchronize(event));
  EXPECT(peek(digits) == 4);
}

TEST(record_nodes_can_be_timed) {
  Graph graph;
  Event start, stop;
  hipGraphNode_t first = graph.add(hipGraphAddEventRecordNode, {}, start.handle);
  graph.add(hipGraphAddEventRecordNode, {graph.kernel({first}, pinned_zeros<int>(1), 1)},
            stop.handle);
  run_and_wait(Exec(graph));
  float milliseconds = -1;
  OK(hipEventElapsedTime(&milliseconds, start, stop));
  EXPECT(milliseconds >= 0);
}

TEST(event_nodes_report_their_latest_event) {
  Graph graph;
  Event first, second;
  hipGraphNode_t record = graph.add(hipGraphAddEventRecordNode, {}, first.handle);
  hipGraphNode_t wait = graph.add(hipGraphAddEventWaitNode, {}, second.handle);
  OK(hipGraphEventRecordNodeSetEvent(record, second));
  OK(hipGraphEventWaitNodeSetEvent(wait, first));
  hipEvent_t recorded, awaited;
  OK(hipGraphEventRecordNodeGetEvent(record, &recorded));
  OK(hipGraphEventWaitNodeGetEvent(wait, &awaited));
  EXPECT(recorded == second.handle && awaited == first.handle);
}

TEST(a_wait_for_an_event_that_was_never_recorded_holds_nothing) {
  Graph graph;
  Event event;
  int *digits = pinned_zeros<int>(1);
  graph.kernel({graph.add(hipGraphAddEventWaitNode, {}, event.handle)}, digits, 2);
  EXPECT(Exec(graph).run(digits) == 2);
}

TEST(a_disabled_kernel_is_passed_over_until_it_is_enabled) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  hipGraphNode_t middle = graph.kernel({graph.kernel({}, digits, 1)}, digits, 2);
  graph.kernel({middle}, digits, 3);
  Exec exec(graph);
  OK(hipGraphNodeSetEnabled(exec, middle, 0));
  EXPECT(exec.run(digits) == 13);
  OK(hipGraphNodeSetEnabled(exec, middle, 1));
  EXPECT(exec.run(digits) == 123);
}

TEST(disabled_copies_and_fills_write_nothing) {
  Graph graph;
  int *values = upload(Ints{1, 2, 3});
  Nodes nodes = {graph.fill({}, fill_of(values, 9)), graph.copy({}, values + 1, values + 2, 4)};
  Exec exec(graph);
  for (hipGraphNode_t node : nodes)
    OK(hipGraphNodeSetEnabled(exec, node, 0));
  run_and_wait(exec);
  EXPECT(download(values, 3) == Ints{1, 2, 3});
}

TEST(new_parameters_leave_a_node_disabled) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  hipGraphNode_t node = graph.kernel({}, digits, 1);
  Exec exec(graph);
  OK(hipGraphNodeSetEnabled(exec, node, 0));
  OK(hipGraphExecKernelNodeSetParams(exec, node, Append(digits, 2).get()));
  unsigned is_enabled = 1;
  OK(hipGraphNodeGetEnabled(exec, node, &is_enabled));
  EXPECT(!is_enabled && exec.run(digits) == 0);
}

TEST(an_executable_takes_another_child_of_the_same_shape) {
  Graph parent, child, other;
  int *digits = pinned_zeros<int>(1);
  child.kernel({}, digits, 1);
  other.kernel({}, digits, 2);
  hipGraphNode_t node = parent.child({}, child);
  Exec exec(parent);
  OK(hipGraphExecChildGraphNodeSetParams(exec, node, other));
  EXPECT(exec.run(digits) == 2);
}

TEST(an_allocation_node_reports_its_address_and_size) {
  Graph graph;
  hipMemAllocNodeParams given = allocation_of(4096), kept;
  hipGraphNode_t node = graph.add(hipGraphAddMemAllocNode, {}, &given);
  OK(hipGraphMemAllocNodeGetParams(node, &kept));
  void *freed;
  OK(hipGraphMemFreeNodeGetParams(graph.add(hipGraphAddMemFreeNode, {node}, given.dptr), &freed));
  EXPECT(given.dptr && kept.dptr == given.dptr && kept.bytesize == 4096 && freed == given.dptr);
}

// Allocates an int and stores 42 there.
struct Allocating : Graph {
  Allocating() {
    hipMemAllocNodeParams parameters = allocation_of(4);
    hipGraphNode_t node = add(hipGraphAddMemAllocNode, {}, &parameters);
    memory = static_cast<int *>(parameters.dptr);
    fill({node}, fill_of(memory, 42));
  }
  int *memory;
};

TEST(a_graphs_allocation_serves_a_stream_until_that_frees_it) {
  Allocating graph;
  Exec exec(graph);
  for (int launch = 0; launch < 2; ++launch) {
    run_and_wait(exec);
    EXPECT(download(graph.memory, 1)[0] == 42);
    OK(hipFreeAsync(graph.memory, nullptr));
  }
}

TEST(one_graph_frees_what_another_allocated) {
  Allocating first;
  Graph second;
  int *seen = pinned_zeros<int>(1);
  second.add(hipGraphAddMemFreeNode, {second.copy({}, seen, first.memory, 4)}, first.memory);
  Exec allocating(first), freeing(second);
  for (int launch = 0; launch < 2; ++launch) {
    run_and_wait(allocating);
    EXPECT(freeing.run(seen) == 42);
  }
}

TEST(a_graph_that_frees_on_launch_can_run_again_at_once) {
  Allocating graph;
  Exec exec(graph, hipGraphInstantiateFlagAutoFreeOnLaunch);
  OK(hipGraphLaunch(exec, nullptr));
  run_and_wait(exec);
  EXPECT(download(graph.memory, 1)[0] == 42);
  OK(hipFree(graph.memory));
}

TEST(a_user_object_ends_with_its_last_reference) {
  int *digits = pinned_zeros<int>(1);
  hipUserObject_t object;
  OK(hipUserObjectCreate(&object, digits, append_on_host<1>, 2, hipUserObjectNoDestructorSync));
  OK(hipUserObjectRetain(object, 3));
  OK(hipUserObjectRelease(object, 4));
  EXPECT(peek(digits) == 0);
  OK(hipUserObjectRelease(object, 1));
  EXPECT(eventually([&] { return peek(digits) == 1; }));
}

TEST(a_clone_holds_the_user_objects_of_its_original) {
  int *digits = pinned_zeros<int>(1);
  hipUserObject_t object;
  OK(hipUserObjectCreate(&object, digits, append_on_host<1>, 1, hipUserObjectNoDestructorSync));
  hipGraph_t clone;
  {
    Graph graph;
    OK(hipGraphRetainUserObject(graph, object, 1, hipGraphUserObjectMove));
    clone = clone_of(graph);
  }
  EXPECT(peek(digits) == 0);
  OK(hipGraphDestroy(clone));
  EXPECT(eventually([&] { return peek(digits) == 1; }));
}
