// Building, querying, cloning and drawing graphs.
#include "support.h"

TEST(queries_list_nodes_in_order_of_creation) {
  const Graph graph;
  const Node a = graph.empty(), b = graph.empty(), c = graph.empty({b, a}), d = graph.empty({a});
  CHECK(graph.nodes() == Nodes{a, b, c, d});
  CHECK(listed(hipGraphGetRootNodes, graph.handle) == Nodes{a, b});
  CHECK(dependencies(c) == Nodes{b, a});
  CHECK(listed(hipGraphNodeGetDependentNodes, a) == Nodes{c, d});
}

TEST(a_list_is_cut_or_padded_to_the_room_given) {
  const Graph graph;
  const Node a = graph.empty(), b = graph.empty({a});
  Nodes from(3, b), to(3, a);
  size_t count = 3;
  CHECK_HIP(hipGraphGetEdges(graph, from.data(), to.data(), &count));
  CHECK(count == 1 && from == Nodes{a, nullptr, nullptr} && to == Nodes{b, nullptr, nullptr});
  CHECK_HIP(hipGraphGetNodes(graph, to.data(), &count));
  CHECK(count == 1 && to == Nodes{a, nullptr, nullptr});
  CHECK_STATUS(hipGraphGetEdges(graph, from.data(), nullptr, &count), hipErrorInvalidValue);
}

TEST(a_bad_dependency_adds_no_node) {
  const Graph graph, other;
  const Node own = graph.empty(), dead = graph.empty();
  CHECK_HIP(hipGraphDestroyNode(dead));
  for (Node bad : {Node{}, own, dead, other.empty(), Node(0x1234), Node(other.handle)}) {
    Node made = nullptr, after[] = {own, bad};
    CHECK_STATUS(hipGraphAddChildGraphNode(&made, graph, after, 2, other), hipErrorInvalidValue);
    CHECK(!made && graph.nodes() == Nodes{own});
  }
}

TEST(edges_change_all_together_or_not_at_all) {
  const Graph graph;
  const Node a = graph.empty(), b = graph.empty(), c = graph.empty({a});
  const Node from[] = {a, a}, to[] = {b, c}, back[] = {c, b};
  CHECK_STATUS(hipGraphAddDependencies(graph, from, to, 2), hipErrorInvalidValue);
  CHECK_STATUS(hipGraphRemoveDependencies(graph, from, back, 2), hipErrorInvalidValue);
  CHECK_STATUS(hipGraphAddDependencies(graph, from, from, 1), hipErrorInvalidValue);
  CHECK(dependencies(b).empty() && dependencies(c) == Nodes{a});
}

TEST(a_cycle_is_refused_with_a_reason) {
  const Graph graph;
  const Node a = graph.empty(), b = graph.empty({a});
  CHECK_HIP(hipGraphAddDependencies(graph, &b, &a, 1));
  hipGraphExec_t exec = nullptr;
  char log[64];
  CHECK_STATUS(hipGraphInstantiate(&exec, graph, nullptr, log, sizeof log), hipErrorInvalidValue);
  CHECK(!exec && strstr(log, "cycle"));
}

TEST(destroying_a_graph_ends_the_handles_inside_it) {
  Graph graph, inner;
  inner.empty();
  const Node node = graph.child(inner);
  hipGraph_t owned, dead = graph;
  CHECK_HIP(hipGraphChildGraphNodeGetGraph(node, &owned));
  const Node nested = listed(hipGraphGetNodes, owned)[0];
  graph.reset();
  CHECK_STATUS(hipGraphDestroyNode(node), hipErrorInvalidValue);
  CHECK_STATUS(hipGraphDestroyNode(nested), hipErrorInvalidValue);
  CHECK_STATUS(hipGraphDestroy(dead), hipErrorIllegalState);
}

TEST(a_clone_changes_apart_from_its_original) {
  const Shared number;
  const Graph graph;
  const Node first = graph.append(number.at(), 1);
  graph.append(number.at(), 2, {first});
  const Graph clone(graph.clone());
  Node copy;
  CHECK_STATUS(hipGraphNodeFindInClone(&copy, first, graph), hipErrorInvalidValue);
  CHECK_STATUS(hipGraphNodeFindInClone(&copy, graph.empty(), clone), hipErrorInvalidValue);
  CHECK_HIP(hipGraphNodeFindInClone(&copy, first, clone));
  const Append three(number.at(), 3);
  CHECK_HIP(hipGraphKernelNodeSetParams(copy, &three));
  Exec(graph).run();
  Exec(clone).run();
  CHECK_EQ(number[0], 1232);
}

TEST(a_child_node_owns_a_copy_that_can_be_edited) {
  const Shared number;
  const Graph graph, inner, nothing;
  inner.append(number.at(), 2);
  const Node node = graph.child(inner, {graph.append(number.at(), 1)});
  graph.append(number.at(), 4, {graph.child(nothing, {node})});
  inner.append(number.at(), 9);
  hipGraph_t owned;
  CHECK_HIP(hipGraphChildGraphNodeGetGraph(node, &owned));
  const Append three(number.at(), 3);
  Node added;
  CHECK_HIP(
      hipGraphAddKernelNode(&added, owned, listed(hipGraphGetNodes, owned).data(), 1, &three));
  Exec(graph).run();
  CHECK_EQ(number[0], 1234);
}

TEST(a_graph_with_nothing_to_do_launches) {
  const Graph graph;
  Exec(graph).run();
  graph.empty({graph.empty(), graph.empty()});
  Exec(graph).run();
}

TEST(a_kernel_follows_an_earlier_fill_of_its_argument_without_an_edge) {
  const Shared number;
  const Graph graph, inner;
  const auto dawdle = [](void*) { usleep(20000); };
  graph.fill(number.at(), 4, {graph.call(dawdle, nullptr)});
  inner.append(number.at(), 2);
  graph.child(inner);
  Exec(graph).run();
  CHECK_EQ(number[0], 42);
}

// Neither the length of a chain nor the nesting of children may use up the stack.
TEST_NEEDS(deep_graphs_need_no_deep_stack, cpu) {
  const Shared number;
  const Graph graph, nothing;
  Node last = graph.append(number.at(), 1);
  for (int link = 0; link < 100000; ++link) last = graph.empty({last});
  hipGraph_t innermost = graph;
  for (int level = 0; level < 50000; ++level) {
    CHECK_HIP(hipGraphAddChildGraphNode(&last, innermost, &last, level == 0, nothing));
    CHECK_HIP(hipGraphChildGraphNodeGetGraph(last, &innermost));
  }
  const Append two(number.at(), 2);
  CHECK_HIP(hipGraphAddKernelNode(&last, innermost, nullptr, 0, &two));
  Exec(Graph(graph.clone())).run();
  CHECK_EQ(number[0], 12);
}

TEST(a_drawing_shows_nodes_edges_and_children) {
  const Shared number;
  const Graph graph, inner;
  inner.fill(number.at(), 7);
  graph.child(inner, {graph.append(number.at(), 1)});
  for (unsigned flags : {0u, unsigned(hipGraphDebugDotFlagsVerbose)}) {
    FILE* file = tmpfile();
    const std::string path = "/proc/self/fd/" + std::to_string(fileno(file));
    CHECK_HIP(hipGraphDebugDotPrint(graph, path.c_str(), flags));
    const std::string text = test::read_and_close(file);
    for (const char* part : {"digraph", "append", "MEMSET", " -> "})
      CHECK(strstr(text.c_str(), part));
    CHECK_EQ(text.find("<<<") != text.npos, flags != 0);
  }
  CHECK_STATUS(hipGraphDebugDotPrint(graph, "/nonexistent/graph.dot", 0), hipErrorOperatingSystem);
}

static size_t resident_bytes() {
  FILE* file = fopen("/proc/self/statm", "r");
  size_t pages = 0;
  CHECK(file && fscanf(file, "%*u %zu", &pages) == 1);
  fclose(file);
  return pages * getpagesize();
}

// In a process of its own, where no freed memory is waiting to be used again.
CHILD(measure_nodes) {
  constexpr size_t count = 100000;
  const Shared number;
  const Graph graph;
  Node last = graph.append(number.at(), 0);
  const size_t before = resident_bytes();
  for (size_t link = 0; link < count; ++link) last = graph.append(number.at(), 0, {last});
  const size_t built = resident_bytes();
  const Exec exec(graph);
  printf("%zu %zu\n", (built - before) / count, (resident_bytes() - built) / count);
}

TEST_NEEDS(a_node_takes_under_500_bytes_in_a_graph_and_in_an_executable, cpu) {
  size_t in_graph, in_executable;
  const test::Outcome child = test::run_child("measure_nodes");
  CHECK_EQ(sscanf(child.out.c_str(), "%zu %zu", &in_graph, &in_executable), 2);
  CHECK(in_graph < 500 && in_executable < 500);
}
