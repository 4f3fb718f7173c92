; RUN: rosehip-opt --pass lock-step %s | FileCheck %s
declare i32 @__rosehip_warp_members() convergent
declare void @use(i32) convergent
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

define ptx_kernel void @kernel() {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
; CHECK: [[MASK:%.+]] = phi i32 [ -1, %entry ], [ [[STAYING:%.+]], %loop ]
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %members = call i32 @__rosehip_warp_members()
; CHECK: call void @use(i32 [[MASK]])
  call void @use(i32 %members)
  %next = add i32 %count, 1
  %again = icmp ult i32 %next, %thread
; CHECK: [[STAYING]] = call i32 @llvm.nvvm.vote.ballot.sync(i32 [[MASK]], i1 %again)
  br i1 %again, label %loop, label %done
done:
  ret void
}
