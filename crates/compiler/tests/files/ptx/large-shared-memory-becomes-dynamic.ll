; RUN: rosehip-opt --ptx sm_90 %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

@fixed = internal addrspace(3) global [15360 x i32] undef
@dynamic = external addrspace(3) global [0 x i32]

; CHECK: .extern .shared .align 16 .b8 rosehip_shared[]
; CHECK: st.shared.b32 [rosehip_shared], 1
; CHECK: st.shared.b32 [rosehip_shared+61440], 2
define amdgpu_kernel void @fill() {
  store i32 1, ptr addrspace(3) @fixed
  store i32 2, ptr addrspace(3) @dynamic
  ret void
}
