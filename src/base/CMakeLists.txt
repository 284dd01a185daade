target_sources(ashlar PRIVATE
  array.c
  error.c
  exact.c
  heap.c
  shared.c
  simd.c
  sized.c
  version.c
)
