target_sources(ashlar PRIVATE
  cast.c
  line.c
  query.c
  touch.c
  traversal.c
  walk.c
)
