target_sources(ashlar PRIVATE
  cast.c
  check.c
  check_leaf.c
  image.c
  open.c
  query.c
  terrain.c
  write.c
)
