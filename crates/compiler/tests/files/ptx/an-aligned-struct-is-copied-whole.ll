; RUN: rosehip-opt --ptx sm_90 %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK: ld.global.{{v4.b32|v2.b64}}
; CHECK: st.global.{{v4.b32|v2.b64}}
define amdgpu_kernel void @copy(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 16 %to, ptr addrspace(1) align 16 %from, i64 16, i1 false)
  ret void
}
