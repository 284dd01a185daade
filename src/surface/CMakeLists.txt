target_sources(ashlar PRIVATE
  contour.c
  cube_case.c
  field.c
)
