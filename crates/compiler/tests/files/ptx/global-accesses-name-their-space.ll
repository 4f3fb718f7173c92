; RUN: rosehip-opt --ptx sm_90 %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK: .target sm_90
; CHECK: .maxntid 256
; CHECK-DAG: ld.global.nc.b32
; CHECK-DAG: ld.global.b32
; CHECK: fma.rn.f32
; CHECK: st.global.b32
define amdgpu_kernel void @axpy(float %a, ptr addrspace(1) noalias %x, ptr addrspace(1) %y) #0 {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %flat = addrspacecast ptr addrspace(1) %x to ptr
  %from = getelementptr float, ptr %flat, i32 %thread
  %to = getelementptr float, ptr addrspace(1) %y, i32 %thread
  %left = load float, ptr %from
  %right = load float, ptr addrspace(1) %to
  %product = fmul contract float %a, %left
  %sum = fadd contract float %product, %right
  store float %sum, ptr addrspace(1) %to
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,256" }
