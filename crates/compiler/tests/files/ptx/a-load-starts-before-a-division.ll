; RUN: rosehip-opt --ptx sm_90 %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK: ld.global.b32
; CHECK: div.rn.f32
; CHECK: st.global.b32
; CHECK: ld.global.b32
define amdgpu_kernel void @divide(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, float %x, float %y) {
  %quotient = fdiv float %x, %y
  %first = load float, ptr addrspace(1) %a
  %sum = fadd float %quotient, %first
  store float %sum, ptr addrspace(1) %b
  %after_the_store = load float, ptr addrspace(1) %c
  store float %after_the_store, ptr addrspace(1) %a
  ret void
}
