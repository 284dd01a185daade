foreach(name vox_failures vox_graph vox_import vox_palette vox_refusals)
  ashlar_add_test(test_${name} test_${name}.c vox_builder.c vox_checks.c)
endforeach()

foreach(name voxelize voxelize_calls)
  ashlar_add_test(test_${name} test_${name}.c soup_reference.c)
endforeach()
