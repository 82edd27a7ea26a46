// The shape of a graph, built by hand or by capture: nodes, edges, clones and children.
#include "graph.h"

#include <algorithm>
#include <thread>

// What a call that lists nodes gives when it has room for all.
template <class List> static Nodes listed(List list) {
  size_t count = 0;
  OK(list(nullptr, &count));
  Nodes nodes(count);
  if (count > 0)
    OK(list(nodes.data(), &count));
  return nodes;
}
#define LISTED(function, subject)                                                                  \
  listed([&](hipGraphNode_t *nodes, size_t *count) { return function(subject, nodes, count); })

static bool same(const Nodes &found, const Nodes &expected) {
  return std::is_permutation(found.begin(), found.end(), expected.begin(), expected.end());
}

struct Diamond : Graph {
  hipGraphNode_t top = empty(), left = empty({top}), right = empty({top}),
                 bottom = empty({left, right});
};

TEST(an_empty_graph_has_no_nodes_and_launches) {
  Graph graph;
  EXPECT(graph.node_count() == 0 && graph.edge_count() == 0);
  EXPECT(LISTED(hipGraphGetRootNodes, graph).empty());
  run_and_wait(Exec(graph));
}

TEST(every_node_is_listed_once) {
  Diamond graph;
  EXPECT(same(LISTED(hipGraphGetNodes, graph), {graph.top, graph.left, graph.right, graph.bottom}));
}

TEST(a_short_list_is_filled_and_not_overrun) {
  Diamond graph;
  hipGraphNode_t nodes[3] = {};
  size_t count = 2;
  OK(hipGraphGetNodes(graph, nodes, &count));
  EXPECT(count == 2 && nodes[0] && nodes[1] && nodes[0] != nodes[1] && !nodes[2]);
}

TEST(a_long_list_ends_in_null_handles) {
  Diamond graph;
  Nodes nodes(6, graph.top);
  size_t count = 6;
  OK(hipGraphGetNodes(graph, nodes.data(), &count));
  EXPECT(count == 4 && nodes[3] && !nodes[4] && !nodes[5]);
}

TEST(roots_are_the_nodes_without_dependencies) {
  Diamond graph;
  hipGraphNode_t alone = graph.empty();
  EXPECT(same(LISTED(hipGraphGetRootNodes, graph), {graph.top, alone}));
}

TEST(edges_come_as_matching_pairs) {
  Diamond graph;
  Nodes from(5, graph.top), to(5, graph.top);
  size_t count = 5;
  OK(hipGraphGetEdges(graph, from.data(), to.data(), &count));
  EXPECT(count == 4 && !from[4] && !to[4]);
  for (size_t edge = 0; edge < count; ++edge) {
    Nodes before = LISTED(hipGraphNodeGetDependencies, to[edge]);
    EXPECT(std::count(before.begin(), before.end(), from[edge]) == 1);
  }
}

TEST(a_node_lists_its_direct_neighbours_only) {
  Diamond graph;
  EXPECT(same(LISTED(hipGraphNodeGetDependencies, graph.bottom), {graph.left, graph.right}));
  EXPECT(same(LISTED(hipGraphNodeGetDependentNodes, graph.top), {graph.left, graph.right}));
  EXPECT(LISTED(hipGraphNodeGetDependencies, graph.top).empty());
  EXPECT(LISTED(hipGraphNodeGetDependentNodes, graph.bottom).empty());
}

TEST(added_edges_can_run_nodes_against_the_order_of_their_making) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  Nodes nodes;
  for (int digit : {1, 2, 3})
    nodes.push_back(graph.kernel({}, digits, digit));
  OK(hipGraphAddDependencies(graph, &nodes[1], &nodes[0], 2));
  EXPECT(Exec(graph).run(digits) == 321);
}

TEST(an_edge_can_be_turned_round) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  hipGraphNode_t one = graph.kernel({}, digits, 1), two = graph.kernel({one}, digits, 2);
  OK(hipGraphRemoveDependencies(graph, &one, &two, 1));
  OK(hipGraphAddDependencies(graph, &two, &one, 1));
  EXPECT(Exec(graph).run(digits) == 21);
}

TEST(no_edges_need_no_arrays) {
  Diamond graph;
  OK(hipGraphAddDependencies(graph, nullptr, nullptr, 0));
  OK(hipGraphRemoveDependencies(graph, nullptr, nullptr, 0));
  EXPECT(graph.edge_count() == 4);
}

TEST(a_destroyed_node_takes_its_edges_with_it) {
  Diamond graph;
  OK(hipGraphDestroyNode(graph.top));
  EXPECT(graph.node_count() == 3 && graph.edge_count() == 2);
  EXPECT(same(LISTED(hipGraphGetRootNodes, graph), {graph.left, graph.right}));
}

TEST(an_executable_ignores_later_changes_to_its_graph) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  hipGraphNode_t one = graph.kernel({}, digits, 1), two = graph.kernel({one}, digits, 2);
  Exec before(graph);
  OK(hipGraphDestroyNode(two));
  graph.kernel({one}, digits, 3);
  EXPECT(before.run(digits) == 12 && Exec(graph).run(digits) == 13);
}

TEST(an_executable_outlives_its_graph) {
  int *digits = pinned_zeros<int>(1);
  hipGraphExec_t exec;
  {
    Graph graph;
    graph.kernel({}, digits, 7);
    OK(hipGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
  }
  run_and_wait(exec);
  EXPECT(*digits == 7);
  OK(hipGraphExecDestroy(exec));
}

TEST(a_queued_launch_outlives_its_executable) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  graph.kernel({}, digits, 7);
  Stream stream;
  Gate gate(stream);
  OK(hipGraphLaunch(Exec(graph), stream));
  gate.open();
  OK(hipStreamSynchronize(stream));
  EXPECT(*digits == 7);
}

TEST(an_empty_node_passes_the_order_on) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  hipGraphNode_t last = graph.kernel({}, digits, 2);
  hipGraphNode_t between = graph.empty({graph.host({}, append_on_host<1>, digits)});
  OK(hipGraphAddDependencies(graph, &between, &last, 1));
  EXPECT(Exec(graph).run(digits) == 12);
}

TEST(a_join_waits_for_forty_branches) {
  Graph graph;
  int *parts = device_zeros<int>(40), *seen = pinned_zeros<int>(40);
  Nodes branches;
  for (int branch = 0; branch < 40; ++branch)
    branches.push_back(graph.kernel({}, parts + branch, branch + 1));
  graph.copy(branches, seen, parts, 40 * sizeof(int));
  run_and_wait(Exec(graph));
  for (int branch = 0; branch < 40; ++branch)
    EXPECT(seen[branch] == branch + 1);
}

TEST(a_clone_has_the_same_edges_between_new_nodes) {
  Diamond graph;
  Graph clone(clone_of(graph));
  hipGraphNode_t top, left;
  OK(hipGraphNodeFindInClone(&top, graph.top, clone));
  OK(hipGraphNodeFindInClone(&left, graph.left, clone));
  EXPECT(top != graph.top && clone.edge_count() == 4);
  EXPECT(LISTED(hipGraphNodeGetDependencies, left) == Nodes{top});
}

TEST(a_clone_changes_apart_from_its_original) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  hipGraphNode_t node = graph.kernel({}, digits, 1), twin;
  Graph clone(clone_of(graph));
  OK(hipGraphNodeFindInClone(&twin, node, clone));
  OK(hipGraphKernelNodeSetParams(twin, Append(digits, 2).get()));
  graph.kernel({node}, digits, 3);
  EXPECT(Exec(graph).run(digits) == 13 && Exec(clone).run(digits) == 2);
}

TEST(threads_clone_and_run_one_graph_together) {
  Graph graph;
  int *digits = pinned_zeros<int>(4);
  hipGraphNode_t node = graph.kernel({}, digits, 9);
  std::vector<std::thread> threads;
  for (int index = 0; index < 4; ++index)
    threads.emplace_back([&, index] {
      Graph clone(clone_of(graph));
      hipGraphNode_t twin;
      OK(hipGraphNodeFindInClone(&twin, node, clone));
      OK(hipGraphKernelNodeSetParams(twin, Append(digits + index, index + 1).get()));
      EXPECT(Exec(clone).run(digits + index) == index + 1);
    });
  for (std::thread &thread : threads)
    thread.join();
}

TEST(a_child_is_copied_when_it_is_added) {
  Graph parent, child;
  int *digits = pinned_zeros<int>(1);
  hipGraphNode_t first = child.kernel({}, digits, 1);
  parent.child({}, child);
  child.kernel({first}, digits, 2);
  EXPECT(Exec(parent).run(digits) == 1);
}

TEST(the_embedded_child_can_be_edited) {
  Graph parent;
  int *digits = pinned_zeros<int>(1);
  hipGraph_t embedded;
  OK(hipGraphChildGraphNodeGetGraph(parent.child({}, Graph()), &embedded));
  hipGraphNode_t node;
  OK(hipGraphAddKernelNode(&node, embedded, nullptr, 0, Append(digits, 5).get()));
  EXPECT(Exec(parent).run(digits) == 5);
}

TEST(one_child_can_be_added_twice) {
  Graph parent, child;
  int *digits = pinned_zeros<int>(1);
  child.kernel({}, digits, 4);
  parent.child({parent.kernel({parent.child({}, child)}, digits, 1)}, child);
  EXPECT(Exec(parent).run(digits) == 414);
}

TEST(children_nest_and_keep_their_place) {
  Graph outer, middle, inner;
  int *digits = pinned_zeros<int>(1);
  inner.kernel({}, digits, 3);
  middle.kernel({middle.child({middle.kernel({}, digits, 2)}, inner)}, digits, 4);
  outer.kernel({outer.child({outer.kernel({}, digits, 1)}, middle)}, digits, 5);
  EXPECT(Exec(Graph(clone_of(outer))).run(digits) == 12345);
}

TEST(a_graph_launches_on_the_null_and_per_thread_streams) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  graph.kernel({}, digits, 1);
  Exec exec(graph);
  OK(hipGraphLaunch(exec, hipStreamPerThread));
  run_and_wait(exec);
  EXPECT(*digits == 11);
}

TEST(an_upload_runs_nothing) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  graph.kernel({}, digits, 1);
  Exec exec(graph);
  Stream stream;
  OK(hipGraphUpload(exec, stream));
  OK(hipStreamSynchronize(stream));
  EXPECT(*digits == 0 && exec.run(digits) == 1);
}

// A stream under capture.
struct Capturing : Stream {
  Capturing() { OK(hipStreamBeginCapture(handle, hipStreamCaptureModeGlobal)); }
  hipGraph_t end() const {
    hipGraph_t graph;
    OK(hipStreamEndCapture(handle, &graph));
    return graph;
  }
};

struct CaptureInfo {
  explicit CaptureInfo(hipStream_t stream) {
    const hipGraphNode_t *nodes = nullptr;
    size_t count = 0;
    OK(hipStreamGetCaptureInfo_v2(stream, &status, &id, &graph, &nodes, &count));
    last.assign(nodes, nodes + count);
  }
  hipStreamCaptureStatus status;
  unsigned long long id = 0;
  hipGraph_t graph = nullptr;
  Nodes last;
};

TEST(a_capture_of_nothing_gives_an_empty_graph) {
  EXPECT(Graph(Capturing().end()).node_count() == 0);
}

TEST(the_status_is_active_only_during_a_capture) {
  Capturing stream;
  EXPECT(CaptureInfo(stream).status == hipStreamCaptureStatusActive);
  Graph graph(stream.end());
  EXPECT(CaptureInfo(stream).status == hipStreamCaptureStatusNone);
}

TEST(each_capture_has_an_id_of_its_own) {
  Capturing first, second;
  EXPECT(CaptureInfo(first).id != CaptureInfo(second).id);
  Graph one(first.end()), two(second.end());
}

TEST(a_forked_stream_shares_the_capture_until_it_ends) {
  Capturing origin;
  Stream fork;
  follow(fork, origin);
  EXPECT(CaptureInfo(fork).id == CaptureInfo(origin).id);
  EXPECT(CaptureInfo(fork).graph == CaptureInfo(origin).graph);
  Graph graph(origin.end());
  EXPECT(CaptureInfo(fork).status == hipStreamCaptureStatusNone);
}

TEST(the_next_captured_node_depends_on_both_sides_of_a_join) {
  int *digits = pinned_zeros<int>(2);
  Capturing origin;
  Stream fork;
  follow(fork, origin);
  append<<<1, 1, 0, origin>>>(digits, 1);
  append<<<1, 1, 0, fork>>>(digits + 1, 2);
  follow(origin, fork);
  Nodes last = CaptureInfo(origin).last;
  Graph graph(origin.end());
  EXPECT(last.size() == 2 && same(last, LISTED(hipGraphGetRootNodes, graph)));
}

TEST(forks_of_forks_join_in_order) {
  int *digits = pinned_zeros<int>(1);
  Capturing origin;
  Stream child, grandchild;
  append<<<1, 1, 0, origin>>>(digits, 1);
  follow(child, origin);
  append<<<1, 1, 0, child>>>(digits, 2);
  follow(grandchild, child);
  append<<<1, 1, 0, grandchild>>>(digits, 3);
  follow(origin, grandchild);
  Graph graph(origin.end());
  EXPECT(graph.edge_count() == 2 && Exec(graph).run(digits) == 123);
}

TEST(interleaved_captures_stay_apart) {
  int *digits = pinned_zeros<int>(1);
  Capturing odd, even;
  for (int digit = 1; digit <= 4; ++digit)
    append<<<1, 1, 0, digit % 2 ? odd.handle : even.handle>>>(digits, digit);
  Graph odds(odd.end()), evens(even.end());
  EXPECT(Exec(odds).run(digits) == 13 && Exec(evens).run(digits) == 24);
}

TEST(another_stream_runs_during_a_capture) {
  int *digits = pinned_zeros<int>(1);
  Stream other;
  Capturing stream;
  append<<<1, 1, 0, stream>>>(digits, 1);
  append<<<1, 1, 0, other>>>(digits, 2);
  Graph graph(stream.end());
  OK(hipStreamSynchronize(other));
  EXPECT(*digits == 2 && graph.node_count() == 1);
}

TEST(work_queued_before_a_capture_runs_and_is_not_captured) {
  int *digits = pinned_zeros<int>(1);
  Stream stream;
  append<<<1, 1, 0, stream>>>(digits, 1);
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeThreadLocal));
  hipGraph_t graph;
  OK(hipStreamEndCapture(stream, &graph));
  OK(hipStreamSynchronize(stream));
  EXPECT(*digits == 1 && Graph(graph).node_count() == 0);
}

TEST(a_relaxed_capture_can_end_on_another_thread) {
  int *digits = pinned_zeros<int>(1);
  Stream stream;
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
  append<<<1, 1, 0, stream>>>(digits, 6);
  hipGraph_t graph;
  std::thread([&] { OK(hipStreamEndCapture(stream, &graph)); }).join();
  EXPECT(Exec(Graph(graph)).run(digits) == 6);
}

TEST(set_dependencies_replace_what_the_next_node_follows) {
  int *digits = pinned_zeros<int>(2);
  Capturing stream;
  append<<<1, 1, 0, stream>>>(digits, 1);
  Nodes first = CaptureInfo(stream).last;
  append<<<1, 1, 0, stream>>>(digits, 2);
  OK(hipStreamUpdateCaptureDependencies(stream, first.data(), 1, hipStreamSetCaptureDependencies));
  append<<<1, 1, 0, stream>>>(digits + 1, 3);
  Graph graph(stream.end());
  EXPECT(LISTED(hipGraphNodeGetDependentNodes, first[0]).size() == 2);
}

TEST(a_thread_starts_in_the_global_mode_and_keeps_its_own) {
  hipStreamCaptureMode mine = hipStreamCaptureModeRelaxed, theirs = hipStreamCaptureModeThreadLocal;
  OK(hipThreadExchangeStreamCaptureMode(&mine));
  std::thread([&] { OK(hipThreadExchangeStreamCaptureMode(&theirs)); }).join();
  EXPECT(mine == hipStreamCaptureModeGlobal && theirs == hipStreamCaptureModeGlobal);
  OK(hipThreadExchangeStreamCaptureMode(&mine));
  EXPECT(mine == hipStreamCaptureModeRelaxed);
}

TEST(a_capture_can_continue_a_graph) {
  Graph graph;
  int *digits = pinned_zeros<int>(1);
  hipGraphNode_t first = graph.kernel({}, digits, 1);
  Stream stream;
  OK(hipStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1, hipStreamCaptureModeGlobal));
  append<<<1, 1, 0, stream>>>(digits, 2);
  hipGraph_t ended;
  OK(hipStreamEndCapture(stream, &ended));
  EXPECT(ended == graph.handle && Exec(graph).run(digits) == 12);
}
