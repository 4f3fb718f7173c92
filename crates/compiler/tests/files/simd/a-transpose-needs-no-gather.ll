; RUN: rosehip-opt --simd x86-64-v4 --block 16 16 1 %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK-NOT:      masked
; CHECK-COUNT-16: store <16 x float>
; CHECK-NOT:      masked
define amdgpu_kernel void @transpose(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %from = getelementptr [1000 x float], ptr addrspace(1) %in, i32 %y, i32 %x
  %to = getelementptr [1000 x float], ptr addrspace(1) %out, i32 %x, i32 %y
  %value = load float, ptr addrspace(1) %from
  store float %value, ptr addrspace(1) %to
  ret void
}
