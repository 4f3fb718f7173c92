; RUN: rosehip-opt --pass constant-space %s | FileCheck %s
; CHECK: @text = private addrspace(1) constant
@text = private addrspace(4) constant [3 x i8] c"ab\00"

define void @walk() {
entry:
  br label %loop
loop:
; CHECK: [[FLAT:%.+]] = phi ptr [
; CHECK: load i8, ptr [[FLAT]], align 1, !invariant.load
  %at = phi ptr addrspace(4) [ @text, %entry ], [ %next, %loop ]
  %byte = load i8, ptr addrspace(4) %at
  %next = getelementptr i8, ptr addrspace(4) %at, i64 1
  %is_end = icmp eq i8 %byte, 0
  br i1 %is_end, label %done, label %loop
done:
  ret void
}
