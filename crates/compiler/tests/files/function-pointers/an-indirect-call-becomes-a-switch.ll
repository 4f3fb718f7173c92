; RUN: rosehip-opt --pass function-pointers %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK: @table = constant ptr inttoptr (i64 256 to ptr)
@table = constant ptr @target

define i32 @target(i32 %x) {
  ret i32 %x
}

; CHECK: call i32 @rosehip.dispatch(i32 1, i64
; CHECK: i64 256, label
; CHECK: call i32 @target(
define i32 @caller(ptr %function) {
  %result = call i32 %function(i32 1)
  ret i32 %result
}
