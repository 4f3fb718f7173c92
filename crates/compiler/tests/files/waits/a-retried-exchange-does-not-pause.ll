; RUN: rosehip-opt --pass waits %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK-NOT: pause
define void @double(ptr %cell) {
entry:
  br label %retry
retry:
  %old = phi i32 [ 0, %entry ], [ %seen, %retry ]
  %new = shl i32 %old, 1
  %outcome = cmpxchg ptr %cell, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %outcome, 0
  %won = extractvalue { i32, i1 } %outcome, 1
  br i1 %won, label %done, label %retry
done:
  ret void
}
