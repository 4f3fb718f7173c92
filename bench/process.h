// Runs a runner as a child process, so that no runtime's threads disturb another's.
#pragma once

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

using Environment = std::map<std::string, std::string>;

struct Outcome {
  bool succeeded = false;
  std::string output;
  double seconds_to_output = 0;
  double peak_megabytes = 0;
};

inline Outcome run_process(std::vector<std::string> command, const Environment& environment) {
  constexpr unsigned kTimeLimit = 120;
  Outcome outcome;
  int ends[2];
  if (pipe(ends) != 0) return outcome;
  std::fflush(stdout);
  auto start = std::chrono::steady_clock::now();
  pid_t child = fork();
  if (child == 0) {
    for (auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), true);
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    dup2(ends[1], STDOUT_FILENO);
    alarm(kTimeLimit);
    execv(words[0], words.data());
    std::perror(words[0]);
    std::_Exit(1);
  }
  close(ends[1]);
  char text[4096];
  for (ssize_t count; (count = read(ends[0], text, sizeof text)) > 0;) {
    std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (outcome.output.empty()) outcome.seconds_to_output = elapsed.count();
    outcome.output.append(text, count);
  }
  close(ends[0]);
  int status;
  rusage usage = {};
  outcome.succeeded = child > 0 && wait4(child, &status, 0, &usage) == child && status == 0;
  outcome.peak_megabytes = usage.ru_maxrss / 1024.0;
  return outcome;
}
