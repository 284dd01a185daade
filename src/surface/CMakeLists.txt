target_sources(ashlar PRIVATE
  bank.c
  bend.c
  contour.c
  crease.c
  cube_case.c
  dual_vertex.c
  field.c
  query/probe.c
  query/samples.c
  query/source.c
  query/triangles.c
)
