target_sources(ashlar PRIVATE
  evicted.c
  exact/cast.c
  exact/line.c
  exact/touch.c
  exact/traversal.c
  exact/walk.c
  query.c
)
