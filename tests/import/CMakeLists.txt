foreach(name vox_failures vox_graph vox_import vox_palette vox_refusals)
  ashlar_add_test(test_${name} vox/test_${name}.c vox/vox_builder.c vox/vox_checks.c)
endforeach()

foreach(name voxelize voxelize_calls voxelize_cracks)
  ashlar_add_test(test_${name} voxelize/test_${name}.c voxelize/reference.c)
endforeach()
