; RUN: rosehip-opt --pass lock-step %s | FileCheck %s --implicit-check-not ballot
declare i32 @__rosehip_warp_members() convergent
declare void @use(i32) convergent
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

define ptx_kernel void @kernel(i1 %wanted) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = icmp ult i32 %thread, 5
  br i1 %low, label %some, label %rejoined
some:
  call void @use(i32 0)
  br label %rejoined
rejoined:
  br i1 %wanted, label %uniform, label %done
uniform:
  %members = call i32 @__rosehip_warp_members()
; CHECK: call void @use(i32 -1)
  call void @use(i32 %members)
  br label %done
done:
  ret void
}
