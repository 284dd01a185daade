target_sources(ashlar PRIVATE
  bytes.c
  codec.c
  codec_cells.c
  codec_state.c
  compress.c
  corners.c
  delta.c
  delta_apply.c
  delta_apply_chunks.c
  delta_chunks.c
  delta_overlays.c
  delta_patch.c
  digest.c
  envelope.c
  frozen.c
  frozen_cast.c
  frozen_check.c
  frozen_check_leaf.c
  frozen_query.c
  frozen_write.c
  hash.c
  numbering.c
  raster.c
  records.c
  saved_index.c
  soup.c
  soup_closure.c
  soup_cracks.c
  state.c
  triangle.c
  vox.c
  vox_container.c
  vox_cursor.c
  vox_graph.c
  vox_import.c
  vox_model.c
  vox_node.c
  vox_palette.c
  vox_transform.c
  voxelize.c
)

if(ASHLAR_STORE)
  target_sources(ashlar PRIVATE
    catalog.c
    catalog_index.c
    catalog_manifest.c
    store.c
    store_changes.c
    store_files.c
    store_load.c
    store_open.c
    store_pack.c
    store_path.c
    store_save.c
    store_serve.c
  )
  if(WIN32)
    target_sources(ashlar PRIVATE folder_windows.c)
  else()
    target_sources(ashlar PRIVATE folder_posix.c)
  endif()
else()
  target_sources(ashlar PRIVATE store_absent.c)
endif()
