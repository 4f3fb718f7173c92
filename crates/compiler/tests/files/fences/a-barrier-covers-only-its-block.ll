; RUN: rosehip-opt --pass fences %s | FileCheck %s
define void @synchronise(ptr %data) {
; CHECK:      fence syncscope("agent") seq_cst
; CHECK-NEXT: barrier.cta.sync
; CHECK-NEXT: store
; CHECK-NEXT: fence syncscope("workgroup") seq_cst
  fence syncscope("agent") seq_cst
  fence syncscope("workgroup") release
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  fence syncscope("workgroup") acquire
  store i32 1, ptr %data
  fence syncscope("workgroup") seq_cst
  ret void
}
