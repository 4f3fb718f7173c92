; RUN: rosehip-opt --pass private-memory %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK: @rosehip.cpu.private(i32 0, i32 32, i32 4)
; CHECK: @rosehip.cpu.private(i32 32, i32 32, i32 32)
define void @f(i32 %i, ptr %out) {
  %kept = alloca [8 x i32], align 4, addrspace(5)
  %given = alloca [8 x i32], align 4, addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %kept, i32 %i
  store i32 1, ptr addrspace(5) %element, align 4
  %address = addrspacecast ptr addrspace(5) %given to ptr
  store ptr %address, ptr %out
  ret void
}
