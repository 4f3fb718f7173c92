; RUN: rosehip-opt --pass atomics %s | FileCheck %s
define i64 @update(ptr %counter) {
; CHECK: atom.relaxed.sys.add.u64 {{.*}}(ptr %counter, i64 -3)
  %old = atomicrmw sub ptr %counter, i64 3 monotonic
  ret i64 %old
}
