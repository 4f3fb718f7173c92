; RUN: rosehip-opt --pass atomics %s | FileCheck %s
define i32 @update(ptr %counter) {
; CHECK:      fence syncscope("device") release
; CHECK-NEXT: atomicrmw add ptr %counter, i32 1 syncscope("device") monotonic
; CHECK-NEXT: fence syncscope("device") acquire
  %old = atomicrmw add ptr %counter, i32 1 syncscope("agent-one-as") acq_rel
  ret i32 %old
}
