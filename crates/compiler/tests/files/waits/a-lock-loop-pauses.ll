; RUN: rosehip-opt --pass waits %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

define void @acquire(ptr %lock) {
  br label %spin
spin:
  %held = atomicrmw xchg ptr %lock, i32 1 acquire
  %won = icmp eq i32 %held, 0
; CHECK:      call void @rosehip.cpu.pause()
; CHECK-NEXT: br i1 %won
  br i1 %won, label %done, label %spin
done:
  ret void
}
