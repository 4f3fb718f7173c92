; RUN: rosehip-opt --ptx sm_90 %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

@source = addrspace(4) externally_initialized constant i32 1
@destination = addrspace(1) externally_initialized global i32 0

; CHECK: .visible .const .align 8 .b8 rosehip_links[32]
; CHECK-DAG: [rosehip_links+16]
; CHECK-DAG: [rosehip_links+24]
; CHECK-DAG: ld.global.nc.b32
; CHECK: st.global.b32
define amdgpu_kernel void @copy() {
  %value = load i32, ptr addrspace(4) @source
  store i32 %value, ptr addrspace(1) @destination
  ret void
}
