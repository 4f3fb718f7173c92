; RUN: rosehip-opt --pass lock-step %s | FileCheck %s

define ptx_kernel void @kernel(ptr addrspace(3) %lock, ptr addrspace(3) %data) {
; CHECK:      call void @llvm.nvvm.bar.warp.sync(i32 -1)
; CHECK-NEXT: store volatile i32 1
  store volatile i32 1, ptr addrspace(3) %data
  br label %spin
spin:
  %held = atomicrmw xchg ptr addrspace(3) %lock, i32 1 monotonic
  %won = icmp eq i32 %held, 0
  br i1 %won, label %critical, label %spin
critical:
; CHECK-NOT: bar.warp.sync
; CHECK:     store volatile i32 2
  store volatile i32 2, ptr addrspace(3) %data
  store atomic i32 0, ptr addrspace(3) %lock monotonic, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
; CHECK:      call void @llvm.nvvm.bar.warp.sync(i32 -1)
; CHECK-NEXT: store volatile i32 3
  store volatile i32 3, ptr addrspace(3) %data
  ret void
}
