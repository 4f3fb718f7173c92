; RUN: rosehip-opt --ptx sm_90 %s | FileCheck %s --implicit-check-not .local
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK: .param .align 8 .b8 kernel_store_param_0[16]
; CHECK: st.global.b32
define amdgpu_kernel void @store(ptr addrspace(4) byref({ i32, ptr }) align 8 %pair) {
  %value = load i32, ptr addrspace(4) %pair
  %field = getelementptr i8, ptr addrspace(4) %pair, i64 8
  %to = load ptr, ptr addrspace(4) %field
  store i32 %value, ptr %to
  ret void
}
