; RUN: rosehip-opt --pass lock-step %s | FileCheck %s --implicit-check-not "call i32 @llvm.nvvm.activemask"
declare i32 @__rosehip_warp_members() convergent
declare void @use(i32) convergent
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

define ptx_kernel void @kernel() {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = icmp ult i32 %thread, 5
  br i1 %low, label %either, label %second
second:
  call void @use(i32 0)
  %high = icmp ugt i32 %thread, 20
  br i1 %high, label %either, label %done
either:
  %members = call i32 @__rosehip_warp_members()
; CHECK: [[MASK:%.+]] = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1,
; CHECK: call void @use(i32 [[MASK]])
  call void @use(i32 %members)
  br label %done
done:
  ret void
}
