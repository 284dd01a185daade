target_sources(ashlar PRIVATE
  exact/cast.c
  exact/line.c
  exact/touch.c
  exact/traversal.c
  exact/walk.c
  overhang.c
  query.c
  smooth/cast.c
  smooth/ground.c
  smooth/march.c
)
