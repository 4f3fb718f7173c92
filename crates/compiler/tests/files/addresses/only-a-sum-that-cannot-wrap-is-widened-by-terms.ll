; RUN: rosehip-opt --pass addresses %s | FileCheck %s
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @exact
; CHECK:      [[WIDE:%.*]] = sext i32 %i to i64
; CHECK:      [[START:%.*]] = getelementptr i8, ptr %base, i64 %
; CHECK-NEXT: getelementptr i8, ptr [[START]], i64 12
define ptr @exact(ptr %base, i32 %i) {
  %sum = add nsw i32 %i, 3
  %index = sext i32 %sum to i64
  %address = getelementptr float, ptr %base, i64 %index
  ret ptr %address
}

; CHECK-LABEL: @wrapping
; CHECK:     zext i32 %sum to i64
; CHECK-NOT: i64 12
define ptr @wrapping(ptr %base, i32 %i) {
  %sum = add i32 %i, 3
  %index = zext i32 %sum to i64
  %address = getelementptr float, ptr %base, i64 %index
  ret ptr %address
}
