; RUN: rosehip-opt --ptx sm_90 %s | FileCheck %s --implicit-check-not '%SP,'
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK: .local .align 4 .b8 __local_depot0[400]
; CHECK: st.local.b32
; CHECK: ld.local.b32
define amdgpu_kernel void @index(ptr addrspace(1) %to, i32 %written, i32 %read) {
  %array = alloca [100 x i32], align 4, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %array)
  %first = getelementptr i32, ptr addrspace(5) %array, i32 %written
  store i32 %read, ptr addrspace(5) %first
  %second = getelementptr i32, ptr addrspace(5) %array, i32 %read
  %value = load i32, ptr addrspace(5) %second
  store i32 %value, ptr addrspace(1) %to
  ret void
}
