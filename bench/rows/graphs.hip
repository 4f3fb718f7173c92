// The time for each node of each step in a graph's life, which should not grow with the graph.
#include "../runtimes/gpu.h"
#include "row.h"

namespace {

enum class Form { chain, fan };
enum Phase { build, clone, instantiate, update, launch, destroy, kPhases };

__global__ void count_node(unsigned* count) { atomicAdd(count, 1u); }

GPU(Graph_t) build_graph(Form form, int nodes, runtime::Buffer count) {
  GPU(Graph_t) graph;
  check(GPU(GraphCreate)(&graph, 0));
  void* arguments[] = {&count};
  GPU(KernelNodeParams) kernel = {};
  kernel.func = (void*)count_node;
  kernel.gridDim = kernel.blockDim = dim3(1);
  kernel.kernelParams = arguments;
  GPU(GraphNode_t) parent, node;
  check(GPU(GraphAddKernelNode)(&parent, graph, nullptr, 0, &kernel));
  for (int i = 1; i < nodes; i++) {
    check(GPU(GraphAddKernelNode)(&node, graph, &parent, 1, &kernel));
    if (form == Form::chain) parent = node;
  }
  return graph;
}

void update_from(GPU(GraphExec_t) executable, GPU(Graph_t) graph) {
#ifdef __NVCC__
  cudaGraphExecUpdateResultInfo result;
  check(cudaGraphExecUpdate(executable, graph, &result));
#else
  hipGraphNode_t culprit;
  hipGraphExecUpdateResult result;
  check(hipGraphExecUpdate(executable, graph, &culprit, &result));
#endif
}

void time_phase(Trial& trial, Form form, Phase phase) {
  int nodes = trial.pick(1000, 100'000, 1'000'000), lives = trial.pick(30, 4, 2);
  Array<unsigned> count(1);
  trial.measured = INFINITY;
  for (int life = 0; life < lives; life++) {
    GPU(Graph_t) graph, copy;
    GPU(GraphExec_t) executable;
    const runtime::Step phases[kPhases] = {
        [&] { graph = build_graph(form, nodes, count.buffer); },
        [&] { check(GPU(GraphClone)(&copy, graph)); },
        [&] { check(GPU(GraphInstantiateWithFlags)(&executable, graph, 0)); },
        [&] { update_from(executable, copy); },
        [&] { check(GPU(GraphLaunch)(executable, gpu_stream())); },
        [&] {
          check(GPU(GraphExecDestroy)(executable));
          check(GPU(GraphDestroy)(graph));
          check(GPU(GraphDestroy)(copy));
        }};
    for (int at = 0; at < kPhases; at++) {
      double start = seconds();
      phases[at]();
      runtime::synchronize();
      if (at == phase) trial.measured = std::min(trial.measured, (seconds() - start) / nodes);
    }
  }
  expect(count.read(), [&](size_t) { return lives * nodes; });
}

}  // namespace

#define PHASE_ROWS(phase)                                                     \
  ROW(graph, phase##_chain) { time_phase(trial, Form::chain, Phase::phase); } \
  ROW(graph, phase##_fan) { time_phase(trial, Form::fan, Phase::phase); }

PHASE_ROWS(build)
PHASE_ROWS(clone)
PHASE_ROWS(instantiate)
PHASE_ROWS(update)
PHASE_ROWS(launch)
PHASE_ROWS(destroy)
