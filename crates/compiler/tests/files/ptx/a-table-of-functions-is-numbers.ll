; RUN: rosehip-opt --ptx sm_90 %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK: .global {{.*}}table
@table = internal addrspace(1) constant [1 x ptr addrspace(1)] [ptr addrspace(1) addrspacecast (ptr @method to ptr addrspace(1))]

define void @method() {
  ret void
}

define amdgpu_kernel void @construct(ptr addrspace(1) %object) {
  store ptr addrspace(1) @table, ptr addrspace(1) %object
  ret void
}
