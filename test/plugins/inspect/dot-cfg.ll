; RUN: passmill -dot-cfg -disable-output %s 2>&1 | FileCheck %s --check-prefix=SAID
; RUN: FileCheck %s --input-file=.pick.dot
; RUN: FileCheck %s --input-file=...__x_.dot --check-prefix=ODD
; RUN: passmill -dot-cfg -cfg-func-name=pic -cfg-dot-filename-prefix=g -disable-output %s 2>&1 | count 1
; RUN: cmp g.pick.dot .pick.dot

; SAID:      Writing '.pick.dot'...
; SAID-NEXT: Writing '...__x_.dot'...

; CHECK:      digraph "CFG of @pick" {
; CHECK:        b0 [label="entry:\l  br i1 %c, label %many, label %done\l"];
; CHECK-NEXT:   b0 -> b1 [label="T"];
; CHECK-NEXT:   b0 -> b2 [label="F"];
; CHECK:        b1 -> b2 [label="default"];
; CHECK-NEXT:   b1 -> b1 [label="-3"];
define void @pick(i1 %c, i32 %x) {
entry:
  br i1 %c, label %many, label %done
many:
  switch i32 %x, label %done [ i32 -3, label %many ]
done:
  ret void
}

; ODD: digraph "CFG of @\"../\\22x&amp;\"" {
define void @"../\22x&"() {
  ret void
}
