; RUN: rosehip-opt --pass lock-step %s | FileCheck %s
declare i32 @__rosehip_warp_members() convergent
declare void @use(i32) convergent
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

define ptx_kernel void @kernel() {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = icmp ult i32 %thread, 5
; CHECK:      [[MASK:%.+]] = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %low)
; CHECK-NEXT: br i1 %low
  br i1 %low, label %some, label %done
some:
  %members = call i32 @__rosehip_warp_members()
; CHECK: call void @use(i32 [[MASK]])
  call void @use(i32 %members)
  br label %done
done:
  ret void
}
