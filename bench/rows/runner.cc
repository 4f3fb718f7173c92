// Runs one row at one size on the runtime that it is linked with, and prints the seconds taken.
// With no arguments, lists the rows.
#include <cstdio>
#include <cstdlib>
#include <map>

#include "row.h"

namespace {

struct Row {
  std::string group, name;
  void (*body)(Trial&);
};

vector<Row>& rows() {
  static vector<Row> all;
  return all;
}

double time_batch(const runtime::Step& step, long count) {
  double start = seconds();
  for (long i = 0; i < count; i++) step();
  runtime::synchronize();
  return seconds() - start;
}

// The best of many batches, each long enough that the wait at its end hardly counts.
double best_time(const runtime::Step& step) {
  constexpr double kBatch = 2e-3, kTotal = 0.2, kLongest = 1.5;
  double start = seconds(), best = time_batch(step, 1);
  long count = 1;
  for (int batches = 0;; batches++) {
    double spent = seconds() - start;
    if (spent > kLongest || (spent > kTotal && batches >= 5)) return best;
    double time = time_batch(step, count);
    best = std::min(best, time / count);
    if (time < kBatch) count *= 2;
  }
}

}  // namespace

bool list_row(const char* group, const char* name, void (*body)(Trial&)) {
  rows().push_back({group, name, body});
  return true;
}

void fail(const std::string& why) {
  std::fprintf(stderr, "%s\n", why.c_str());
  std::_Exit(1);
}

int main(int count, char** arguments) {
  if (count == 1) {
    for (const Row& row : rows()) std::printf("%s %s\n", row.group.c_str(), row.name.c_str());
    return 0;
  }
  const std::map<std::string, Size> sizes = {
      {"small", Size::small}, {"large", Size::large}, {"huge", Size::huge}};
  auto is_named = [&](const Row& row) { return row.name == arguments[1]; };
  auto row = std::find_if(rows().begin(), rows().end(), is_named);
  if (count != 3 || row == rows().end() || !sizes.count(arguments[2])) {
    fail("usage: RUNNER [ROW small|large|huge]");
  }
  Trial trial = {row->name, sizes.at(arguments[2]), {}, {}};
  row->body(trial);
  std::printf("%g\n", trial.step ? best_time(trial.step) / trial.repeats : trial.measured);
  std::fflush(stdout);
}
