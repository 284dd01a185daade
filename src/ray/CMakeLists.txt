target_sources(ashlar PRIVATE
  cast.c
  evicted.c
  line.c
  query.c
  touch.c
  traversal.c
  walk.c
)
