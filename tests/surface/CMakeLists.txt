ashlar_add_test(test_surface test_surface.c brushes.c cases.c rays.c scene.c shores.c
  state.c triangles.c)
target_link_libraries(test_surface PRIVATE ashlar-test-terrain)
