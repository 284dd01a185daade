target_sources(ashlar PRIVATE
  array.c
  error.c
  exact.c
  heap.c
  shared.c
  simd/dispatch.c
  sized.c
  version.c
  xxh64.c
)
