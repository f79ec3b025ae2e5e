source_filename = "divides.cl"
target triple = "spir64-unknown-unknown"

@table = internal addrspace(2) constant [2 x float] [float 1.0, float 2.0]

define internal spir_func float @helper(float noundef %x) nounwind {
  %y = fadd float %x, 1.0
  ret float %y
}

define spir_kernel void @scale(ptr addrspace(1) noalias %out, float %x, i32 %n) nounwind !reqd_work_group_size !0 {
entry:
  %slot = alloca float
  %factor = load float, ptr addrspace(2) @table
  switch i32 %n, label %done [ i32 1, label %other  i32 2, label %loop  i32 3, label %other ]
other:
  %h = call spir_func float @helper(float %x)
  store float %h, ptr addrspace(1) %out
  br label %done
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %product = fmul fast float %x, %factor
  store float %product, ptr %slot
  %again = load float, ptr %slot
  %share = fdiv float %again, %x, !fpmath !1
  store float %share, ptr addrspace(1) %out
  %next = shl i32 %i, 1
  %more = icmp ult i32 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret void
}

!opencl.ocl.version = !{!0}
!0 = !{i32 2, i32 1, i32 1}
!1 = !{float 2.5}
