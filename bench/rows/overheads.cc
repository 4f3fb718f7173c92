// What the runtime itself costs.
#include "row.h"

static runtime::Step bind_increment(const Array<float>& values) {
  int n = values.initial.size();
  return runtime::bind("increment", blocks(n, 256), 256, {argument(values), argument(n)});
}

static runtime::Step repeated(runtime::Step step, int count) {
  return [=] {
    for (int i = 0; i < count; i++) step();
  };
}

static runtime::Step then_synchronize(runtime::Step step) {
  return [=] {
    step();
    runtime::synchronize();
  };
}

static runtime::Step bind_empty() { return runtime::bind("empty", 1, 1, {argument(0)}); }

ROW(latency, launch_and_wait) { trial.run(then_synchronize(bind_empty())); }

ROW(latency, back_to_back) {
  trial.repeats = 1000;
  trial.run(then_synchronize(repeated(bind_empty(), trial.repeats)));
}

static void chain(Trial& trial, bool is_graph) {
  Array<float> values(1024);
  runtime::Step launches = repeated(bind_increment(values), 100);
  trial.run(then_synchronize(is_graph ? runtime::as_graph(launches) : launches));
  expect(values.read(), [](size_t) { return 100; }, 0);
}

ROW(latency, chain_of_100) { chain(trial, false); }
ROW(latency, graph_of_100) { chain(trial, true); }

// These leave no step: what is timed is the process, up to its line of output.
static void first_result() {
  Array<float> values(1024);
  bind_increment(values)();
  expect(values.read(), [](size_t) { return 1; }, 0);
}

ROW(start, warm_start) { first_result(); }
ROW(start, cold_start) { first_result(); }

static size_t transfer_bytes(const Trial& trial) { return trial.pick(1 << 20, 1 << 27, 1 << 30); }

ROW(transfer, copy) {
  auto from = trial.input<int>(transfer_bytes(trial) / 4, 0, 1 << 20);
  Array<int> to(from.initial.size());
  trial.run(
      [to = to.buffer, from = from.buffer, bytes = to.bytes()] { runtime::copy(to, from, bytes); });
  expect(to.read(), [&](size_t i) { return from[i]; });
}

ROW(transfer, fill) {
  Array<uint8_t> to(transfer_bytes(trial));
  trial.run([to = to.buffer, bytes = to.bytes()] { runtime::fill(to, 7, bytes); });
  expect(to.read(), [](size_t) { return 7; });
}
