target_sources(ashlar PRIVATE
  vox.c
  vox_container.c
  vox_cursor.c
  vox_graph.c
  vox_import.c
  vox_model.c
  vox_node.c
  vox_palette.c
  vox_transform.c)

target_sources(ashlar PRIVATE
  raster.c
  records.c
  soup.c
  soup_closure.c
  triangle.c
  voxelize.c)
