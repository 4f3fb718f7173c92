// Times rows on several runners side by side. The ratio is the best of the other runners' times
// over the first runner's, so above 1 the first is the fastest.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <regex>
#include <sstream>

#include "process.h"

namespace {

namespace fs = std::filesystem;
using std::string;
using std::vector;

constexpr char kUsage[] =
    "usage: compare [--rows REGEX] [--runners A,B] [--sizes small,large,huge] [--rounds N]\n"
    "               [--peers DIR] [--kernels DIR]\n"
    "runners: rosehip intel pocl libc avx2 baseline general one-worker nvidia cuda\n";

struct Group {
  string name, title;
  bool has_sizes, has_mean;
  // The runner programs that can run its rows.
  std::regex programs;
};

const Group kGroups[] = {
    {"kernel", "Kernels", true, true, std::regex("hip|cuda|opencl")},
    {"shuffle", "Shuffles", true, false, std::regex("hip|cuda|opencl")},
    {"language", "The rest of the language", true, false, std::regex("hip|cuda")},
    {"latency", "Launches", false, false, std::regex("hip|cuda|opencl")},
    {"start", "Process start to first result", false, false, std::regex("hip|cuda|opencl")},
    {"transfer", "Copies and fills", true, false, std::regex("hip|cuda|libc")},
    {"driver", "Copies to and from the host, and small graphs", false, false,
     std::regex("hip|cuda")},
    {"graph", "Graphs, for each node", true, false, std::regex("hip|cuda")},
};

struct Runner {
  string name, program;
  // Its time is the best under any of these.
  vector<Environment> variants;
};

vector<string> split(const string& text, char separator) {
  vector<string> parts;
  std::istringstream stream(text);
  for (string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

[[noreturn]] void refuse() {
  std::fputs(kUsage, stderr);
  std::exit(2);
}

class Comparison {
 public:
  explicit Comparison(std::map<string, string> options) : options_(std::move(options)) {
    for (const string& name : split(options_["--runners"], ',')) runners_.push_back(runner(name));
    if (runners_.empty()) refuse();
  }

  // False if the first runner failed any row.
  bool run() {
    Outcome listing = run_process({path_of(runners_[0])}, {});
    std::regex wanted(options_["--rows"]);
    bool any_rows = false;
    for (const Group& group : kGroups) {
      vector<string> rows;
      for (const string& line : split(listing.output, '\n')) {
        vector<string> words = split(line, ' ');
        if (words[0] == group.name && std::regex_search(line, wanted)) rows.push_back(words[1]);
      }
      if (!rows.empty()) print_table(group, rows);
      any_rows |= !rows.empty();
    }
    if (!any_rows) std::fputs("no row matches\n", stderr);
    return any_rows && !has_failed_;
  }

 private:
  Runner runner(const string& name) {
    auto on_cpu = [&](Environment settings) {
      settings["ROSEHIP_DEVICE"] = "cpu";
      return Runner{name, "hip", {settings}};
    };
    auto on_opencl = [&](const string& vendor) {
      Runner peer = {name, "opencl", {}};
      for (const char* index : {"int", "long"}) {
        peer.variants.push_back({{"OCL_ICD_VENDORS", options_["--peers"] + "/" + name +
                                                         "/etc/OpenCL/vendors/" + vendor},
                                 {"BENCH_KERNELS", options_["--kernels"]},
                                 {"BENCH_INDEX", index}});
      }
      return peer;
    };
    if (name == "rosehip") return on_cpu({});
    if (name == "avx2") return on_cpu({{"ROSEHIP_CPU_ISA", "x86-64-v3"}});
    if (name == "baseline") return on_cpu({{"ROSEHIP_CPU_ISA", "x86-64"}});
    if (name == "general") return on_cpu({{"ROSEHIP_CPU_PATH", "general"}});
    if (name == "one-worker") return on_cpu({{"ROSEHIP_CPU_WORKERS", "1"}});
    if (name == "intel") return on_opencl("intel-ocl-cpu.icd");
    if (name == "pocl") return on_opencl("pocl.icd");
    if (name == "nvidia") return {name, "hip", {{{"ROSEHIP_DEVICE", "nvidia"}}}};
    if (name == "libc" || name == "cuda") return {name, name, {{}}};
    refuse();
  }

  static string path_of(const Runner& runner) {
    return fs::read_symlink("/proc/self/exe").parent_path() / ("run-" + runner.program);
  }

  void print_table(const Group& group, const vector<string>& rows) {
    vector<Runner> runners;
    std::copy_if(runners_.begin(), runners_.end(), std::back_inserter(runners),
                 [&](const Runner& it) { return std::regex_match(it.program, group.programs); });
    if (runners.empty()) return;
    std::printf("\n%-30s", group.title.c_str());
    for (const Runner& runner : runners) std::printf("%12s", runner.name.c_str());
    std::printf("%s   (microseconds)\n", runners.size() > 1 ? "    ratio" : "");

    vector<std::pair<double, string>> ratios;
    for (const string& row : rows) {
      for (const string& size : split(group.has_sizes ? options_["--sizes"] : "small", ',')) {
        string label = group.has_sizes ? row + " " + size : row;
        double ratio = print_row(label, measure(group, runners, row, size));
        if (std::isfinite(ratio)) ratios.emplace_back(ratio, label);
      }
    }
    if (group.has_mean && !ratios.empty()) print_summary(ratios);
    if (group.name == "start") {
      std::printf("%-30s", "peak resident MB, warm");
      for (const Runner& runner : runners) std::printf("%12.0f", megabytes_[runner.name]);
      std::printf("\n");
    }
  }

  // The runners take turns, so that a busy spell on the machine does not fall on one alone.
  vector<double> measure(const Group& group, const vector<Runner>& runners, const string& row,
                         const string& size) {
    vector<double> best(runners.size(), INFINITY);
    int rounds = std::stoi(options_["--rounds"]) * (group.name == "start" ? 3 : 1);
    for (int round = 0; round < rounds; round++) {
      for (size_t i = 0; i < runners.size(); i++) {
        for (const Environment& variant : runners[i].variants) {
          best[i] = std::min(best[i], time(group, runners[i], variant, row, size));
        }
      }
    }
    return best;
  }

  // Infinite if the runner failed, or its result was wrong.
  double time(const Group& group, const Runner& runner, Environment environment, const string& row,
              const string& size) {
    string cache = fs::temp_directory_path() / "rosehip-bench-XXXXXX";
    bool is_cold = row == "cold_start";
    if (is_cold && !mkdtemp(cache.data())) return INFINITY;
    if (is_cold) environment["XDG_CACHE_HOME"] = cache;
    Outcome outcome = run_process({path_of(runner), row, size}, environment);
    if (is_cold) fs::remove_all(cache);
    if (!outcome.succeeded) {
      has_failed_ |= runner.name == runners_[0].name;
      return INFINITY;
    }
    if (row == "warm_start") megabytes_[runner.name] = outcome.peak_megabytes;
    return group.name == "start" ? outcome.seconds_to_output : std::stod(outcome.output);
  }

  static double print_row(const string& label, const vector<double>& times) {
    std::printf("%-30s", label.c_str());
    for (double time : times) {
      if (std::isfinite(time)) {
        std::printf("%12.*f", time < 1e-5 ? 3 : time < 1e-3 ? 1 : 0, time * 1e6);
      } else {
        std::printf("%12s", "failed");
      }
    }
    bool is_compared = times.size() > 1 && std::isfinite(times[0]);
    double ratio = is_compared ? *std::min_element(times.begin() + 1, times.end()) / times[0] : NAN;
    if (std::isfinite(ratio)) std::printf("%8.2fx", ratio);
    std::printf("\n");
    return ratio;
  }

  static void print_summary(const vector<std::pair<double, string>>& ratios) {
    double logarithms = 0;
    for (const auto& [ratio, label] : ratios) logarithms += std::log(ratio);
    const auto& [worst, label] = *std::min_element(ratios.begin(), ratios.end());
    std::printf("geometric mean of %zu rows %.2fx; worst %.2fx (%s)\n", ratios.size(),
                std::exp(logarithms / ratios.size()), worst, label.c_str());
  }

  std::map<string, string> options_;
  vector<Runner> runners_;
  std::map<string, double> megabytes_;
  bool has_failed_ = false;
};

}  // namespace

int main(int count, char** arguments) try {
  std::map<string, string> options = {{"--rows", ""},
                                      {"--runners", "rosehip,intel,pocl,libc"},
                                      {"--sizes", "small,large"},
                                      {"--rounds", "1"},
                                      {"--peers", "target/peers"},
                                      {"--kernels", "bench/kernels"}};
  for (int i = 1; i < count; i += 2) {
    if (!options.count(arguments[i]) || i + 1 == count) refuse();
    options[arguments[i]] = arguments[i + 1];
  }
  return Comparison(options).run() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "compare: %s\n", error.what());
  refuse();
}
