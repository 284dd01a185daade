target_sources(ashlar PRIVATE
  cast.c
  check.c
  check_leaf.c
  frozen.c
  query.c
  write.c
)
