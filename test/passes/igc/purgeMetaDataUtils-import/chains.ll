; RUN: passmill -passes=igc-purgeMetaDataUtils-import -S %s | FileCheck %s --implicit-check-not=@dead

define internal void @dead.leaf() {
  ret void
}

define internal void @dead.root() {
  call void @dead.leaf()
  ret void
}

; CHECK: define void @exported()
define void @exported() "referenced-indirectly" {
  ret void
}

; CHECK: define spir_kernel void @k()
define spir_kernel void @k() {
  ret void
}
