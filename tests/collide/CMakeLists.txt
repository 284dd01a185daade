ashlar_add_test(test_hull narrow/test_hull.c narrow/convex_reference.c)

ashlar_add_test(test_sweeps query/test_sweeps.c)
ashlar_add_test(test_convex query/test_convex.c
  query/convex_checks.c query/convex_trial.c query/gathering.c
  narrow/convex_reference.c jumble.c)
ashlar_add_test(test_smooth_shapes query/test_smooth_shapes.c query/smooth_checks.c
  query/smooth_trial.c query/convex_trial.c query/gathering.c narrow/convex_reference.c jumble.c)

foreach(name mover_calls mover_faults mover_ground mover_objects mover_sliding mover_slopes
    mover_soak mover_soak_smooth mover_terrain push_out)
  ashlar_add_test(test_${name} mover/test_${name}.c mover/mover_scene.c)
endforeach()
target_sources(test_mover_soak PRIVATE mover/mover_cave.c mover/mover_room.c)
target_sources(test_mover_soak_smooth PRIVATE mover/mover_hills.c)

ashlar_add_test(test_collider collider/test_collider.c collider/box_checks.c jumble.c)
ashlar_add_test(test_smooth_collider collider/test_smooth_collider.c)

ashlar_add_test(test_fences test_fences.c)
