; RUN: rosehip-opt --pass contract %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK:      [[FUSED:%.*]] = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
; CHECK-NEXT: fadd float [[FUSED]], %a
define float @f(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = fadd contract float %c, %product
  %more = fadd contract float %sum, %a
  ret float %more
}
