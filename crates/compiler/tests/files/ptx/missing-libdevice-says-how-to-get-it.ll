; RUN: not rosehip-opt --ptx sm_90 %s 2>&1 | FileCheck %s
; RUN: not rosehip-opt --ptx sm_90 --libdevice %s %s 2>&1 | FileCheck %s --check-prefix DAMAGED
; RUN: not rosehip-opt --ptx sm_52 %s 2>&1 | FileCheck %s --check-prefix OLD
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK: libdevice, which was not found. {{.*}} ROSEHIP_LIBDEVICE
; DAMAGED: libdevice, which cannot be read from
; OLD: sm_52, which is none of sm_70,
define amdgpu_kernel void @exponential(ptr addrspace(1) %to, float %x) {
  %result = call float @llvm.exp.f32(float %x)
  store float %result, ptr addrspace(1) %to
  ret void
}
