; RUN: rosehip-opt --ptx sm_90 %s | FileCheck %s --implicit-check-not table
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

@first = addrspace(1) externally_initialized global i32 1
@second = addrspace(1) externally_initialized global i32 2
@third = addrspace(1) externally_initialized global i32 3

; CHECK: ld.const.b64
define amdgpu_kernel void @choose(ptr addrspace(1) %to, i32 %number) {
entry:
  %choice = urem i32 %number, 3
  switch i32 %choice, label %done [ i32 1, label %one  i32 2, label %two ]
one:
  br label %done
two:
  br label %done
done:
  %from = phi ptr addrspace(1) [ @first, %entry ], [ @second, %one ], [ @third, %two ]
  %value = load i32, ptr addrspace(1) %from
  store i32 %value, ptr addrspace(1) %to
  ret void
}
