; RUN: rosehip-opt --pass small-floats %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK-NOT: fmul bfloat
; CHECK:     fmul float
; CHECK:     32767
define bfloat @f(bfloat %a, bfloat %b) {
  %product = fmul bfloat %a, %b
  ret bfloat %product
}
