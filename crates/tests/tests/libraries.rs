//! HIP code in libraries that a program loads and unloads.

use rosehip_tests::Project;

/// Polls rather than waits, so that the runtime's own threads must do the work.
const PLUGIN: &str = "
#include <hip/hip_runtime.h>
#include <cstdio>
__global__ void add(int* sum) { atomicAdd(sum, 1); }
void count(const char* when) {
  int* sum;
  (void)hipHostMalloc(&sum, sizeof(int));
  *sum = 0;
  add<<<64, 64>>>(sum);
  (void)hipLaunchHostFunc(nullptr, [](void* sum) { ++*static_cast<int*>(sum); }, sum);
  while (hipStreamQuery(nullptr) == hipErrorNotReady) {}
  printf(\"%s %d\\n\", when, *sum);
  (void)hipHostFree(sum);
}";

/// Linked second, since a file's kernels are registered after its own constructors have run.
const LIFE: &str = "
void count(const char* when);
static struct Life {
  Life() { count(\"load\"); }
  ~Life() { count(\"unload\"); }
} life;";

const HOST: &str = "
#include <dlfcn.h>
int main() {
  for (int i = 0; i < 3; i++) {
    void* plugin = dlopen(\"./plugin.so\", RTLD_NOW);
    if (!plugin || dlclose(plugin)) return 1;
  }
}";

#[test]
fn constructors_and_destructors_can_wait_for_the_device() {
    let project = Project::with(&[("plugin.hip", PLUGIN), ("life.hip", LIFE), ("host.c", HOST)]);
    let output = project.run(
        "hipcc -shared -fPIC plugin.hip life.hip -o plugin.so; cc host.c; timeout 100 ./a.out",
    );
    assert_eq!(output, "load 4097\nunload 4097\n".repeat(3));
}
