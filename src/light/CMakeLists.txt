target_sources(ashlar PRIVATE
  borders.c
  build.c
  plain.c
  query.c
  reach.c
  read.c
  result.c
)
