target_sources(ashlar PRIVATE
  bank.c
  bend.c
  contour.c
  crease.c
  cube_case.c
  dual_vertex.c
  field.c
  probe.c
  samples.c
  source.c
  triangles.c
)
