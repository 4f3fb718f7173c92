; RUN: rosehip-opt --simd x86-64-v3 --block 256 1 1 %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK-DAG: store <8 x i32>
; CHECK-DAG: call void @llvm.masked.store.v8i32
define amdgpu_kernel void @fill(ptr addrspace(1) %out, i32 %count) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %inside = icmp slt i32 %i, %count
  br i1 %inside, label %write, label %done
write:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %i, ptr addrspace(1) %to
  br label %done
done:
  ret void
}
