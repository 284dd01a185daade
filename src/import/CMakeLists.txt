target_sources(ashlar PRIVATE
  vox/container.c
  vox/cursor.c
  vox/graph.c
  vox/import.c
  vox/model.c
  vox/node.c
  vox/palette.c
  vox/transform.c
  vox/vox.c
  voxelize/closure.c
  voxelize/cracks.c
  voxelize/raster.c
  voxelize/records.c
  voxelize/triangle.c
  voxelize/triangle_mesh.c
  voxelize/voxelize.c
)
