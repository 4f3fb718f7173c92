// Seeded random programs, checked against a small model of HIP's ordering and lifetime rules.
#include <map>
#include <memory>
#include <random>

#include "support.h"

// A set of tasks, of which a program has at most 64.
using Set = uint64_t;
constexpr int most_tasks = 64;
constexpr Set only(int task) { return Set(1) << task; }

struct Random {
  unsigned seed;
  std::mt19937 engine{seed};

  int below(size_t limit) { return engine() % limit; }
  ~Random() {
    if (std::uncaught_exceptions()) fprintf(stderr, "seed %u\n", seed);
  }
};

enum Report { unreported, in_order, too_early };

// Reports whether the tasks that the model puts first had finished when this one began.
struct Task {
  volatile int* reports;
  int id;
  Set first;

  __host__ __device__ void run() const {
    Report report = in_order;
    for (int other = 0; other < most_tasks; ++other) {
      if ((first & only(other)) && reports[other] == unreported) report = too_early;
    }
    // Some tasks linger, to give a missing edge the time to show.
    for (int read = id % 3 ? 0 : 2000; read > 0; --read) (void)+reports[id];
    reports[id] = report;
  }
  static void run_on_host(void* task) { static_cast<Task*>(task)->run(); }
};

__global__ void run_task(Task task) { task.run(); }

struct Tasks {
  Shared reports{most_tasks};
  Task all[most_tasks];
  int count = 0;

  Task& make(Set first) {
    all[count] = {reports.at(), count, first};
    return all[count++];
  }

  void check_and_clear(Set expected) const {
    CHECK_HIP(hipDeviceSynchronize());
    for (int id = 0; id < count; ++id) {
      CHECK_EQ(reports[id], expected & only(id) ? in_order : unreported);
      reports[id] = unreported;
    }
  }
};

// Streams and events, each with the tasks that the model says it follows.
struct StreamProgram : Tasks {
  Stream created[4] = {Stream(), Stream(), Stream(hipStreamNonBlocking),
                       Stream(hipStreamNonBlocking)};
  hipStream_t streams[5] = {created[0], created[1], created[2], created[3], nullptr};
  Event events[3];
  Set behind_stream[5] = {}, behind_event[3] = {};

  void play(Random& random, int stream_count) {
    while (count < most_tasks) {
      const int stream = random.below(stream_count), event = random.below(3),
                action = random.below(4);
      Set& behind = behind_stream[stream];
      if (stream < 2) behind |= behind_stream[4];
      if (stream == 4) behind |= behind_stream[0] | behind_stream[1];
      if (action == 0) {
        CHECK_HIP(hipEventRecord(events[event], streams[stream]));
        behind_event[event] = behind;
      } else if (action == 1) {
        CHECK_HIP(hipStreamWaitEvent(streams[stream], events[event]));
        behind |= behind_event[event];
      } else {
        Task& task = make(behind);
        behind |= only(task.id);
        if (action == 2) run_task<<<1, 1, 0, streams[stream]>>>(task);
        if (action == 3) CHECK_HIP(hipLaunchHostFunc(streams[stream], Task::run_on_host, &task));
      }
    }
  }
};

TEST(streams_and_events_keep_the_order_of_the_model) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Random random{seed};
    StreamProgram program;
    program.play(random, 5);
    program.check_and_clear(~Set(0));
  }
}

TEST(a_captured_graph_has_exactly_the_order_of_the_model) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Random random{seed};
    StreamProgram program;
    const hipStream_t origin = program.streams[0];
    begin_capture(origin);
    for (const Stream& fork : program.created) order(origin, fork);
    program.play(random, 4);
    for (const Stream& fork : program.created) order(fork, origin);
    const Graph graph(end_capture(origin));
    program.check_and_clear(0);

    std::map<Node, Set> through;
    for (Node node : graph.nodes()) {
      Set first = 0;
      for (Node earlier : dependencies(node)) first |= through.at(earlier);
      const int id = through.size();
      CHECK_EQ(first, program.all[id].first);
      through[node] = first | only(id);
    }
    Exec(graph).run();
    program.check_and_clear(~Set(0));
  }
}

// A graph under random edits. Every edge runs from a lower level to a higher, so none closes a
// cycle.
struct EditedGraph : Tasks {
  Graph graph;
  Node nodes[most_tasks] = {};
  int levels[most_tasks] = {};
  Set edges_into[most_tasks] = {}, live = 0;

  void add(Random& random) {
    Task& task = make(0);
    const Graph inner;
    const bool nested = random.below(4) == 0;
    const Node call = (nested ? inner : graph).call(Task::run_on_host, &task);
    nodes[task.id] = nested ? graph.child(inner) : call;
    levels[task.id] = random.below(1000);
    live |= only(task.id);
  }

  void edit(Random& random) {
    int from = random.below(count), to = random.below(count);
    if (levels[from] > levels[to]) std::swap(from, to);
    if (levels[from] == levels[to]) return;
    const bool both_live = (live & only(from)) && (live & only(to)),
               linked = edges_into[to] & only(from);
    const auto outcome = [](bool allowed) { return allowed ? hipSuccess : hipErrorInvalidValue; };
    if (const int action = random.below(16); action == 0) {
      CHECK_STATUS(hipGraphDestroyNode(nodes[from]), outcome(live & only(from)));
      live &= ~only(from);
      edges_into[from] = 0;
      for (Set& edges : edges_into) edges &= live;
    } else if (action < 4) {
      CHECK_STATUS(hipGraphRemoveDependencies(graph, nodes + from, nodes + to, 1), outcome(linked));
      edges_into[to] &= ~only(from);
    } else {
      CHECK_STATUS(hipGraphAddDependencies(graph, nodes + from, nodes + to, 1),
                   outcome(both_live && !linked));
      if (both_live) edges_into[to] |= only(from);
    }
  }
};

TEST(an_edited_graph_and_its_clone_keep_the_order_of_the_model) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Random random{seed};
    EditedGraph edited;
    while (edited.count < most_tasks) {
      edited.add(random);
      for (unsigned edit = 0; edit < seed; ++edit) edited.edit(random);
    }
    for (int id = 0; id < most_tasks; ++id) {
      edited.all[id].first = edited.edges_into[id];
      if (!(edited.live & only(id))) continue;
      CHECK_EQ(dependencies(edited.nodes[id]).size(), __builtin_popcountll(edited.edges_into[id]));
    }
    Exec(edited.graph).run();
    edited.check_and_clear(edited.live);
    Exec(Graph(edited.graph.clone())).run();
    edited.check_and_clear(edited.live);
  }
}

// A graph or an executable, with the user objects that the model says it keeps.
struct Keeper {
  std::unique_ptr<Graph> graph;
  std::unique_ptr<Exec> exec;
  Set objects = 0;
};

TEST(a_user_object_dies_with_the_last_thing_that_keeps_it) {
  constexpr int object_count = 4;
  for (unsigned seed = 0; seed < 40; ++seed) {
    Random random{seed};
    const Tracked objects[object_count];
    Set with_program = only(object_count) - 1;
    std::vector<Keeper> keepers(4);
    for (int step = 0; step < 60; ++step) {
      Keeper &one = keepers[random.below(4)], &other = keepers[random.below(4)];
      const int object = random.below(object_count), action = random.below(8);
      if (action == 0) {
        one = {};
      } else if (!one.graph) {
        one = {std::make_unique<Graph>(), nullptr, 0};
      } else if (action == 1) {
        other = {std::make_unique<Graph>(one.graph->clone()), nullptr, one.objects};
      } else if (action == 2) {
        other = {nullptr, std::make_unique<Exec>(*one.graph), one.objects};
      } else if (action == 3 && other.graph) {
        other.graph->child(*one.graph);
        other.objects |= one.objects;
      } else if (with_program & only(object)) {
        const unsigned moved = action == 4 ? hipGraphUserObjectMove : 0;
        CHECK_HIP(hipGraphRetainUserObject(*one.graph, objects[object].handle, 1, moved));
        one.objects |= only(object);
        if (moved) with_program &= ~only(object);
      }
      Set kept = with_program;
      for (const Keeper& keeper : keepers) kept |= keeper.objects;
      CHECK_EQ(objects[object].is_destroyed(), !(kept & only(object)));
    }
    keepers.clear();
    for (const Tracked& object : objects) {
      CHECK_HIP(hipUserObjectRelease(object.handle));
      CHECK(object.is_destroyed() && object.destructions == 1);
    }
  }
}
