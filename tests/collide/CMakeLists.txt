ashlar_add_test(test_collider test_collider.c box_checks.c jumble.c)
ashlar_add_test(test_sweeps test_sweeps.c)
ashlar_add_test(test_convex test_convex.c convex_checks.c convex_reference.c convex_trial.c jumble.c)
ashlar_add_test(test_hull test_hull.c convex_reference.c)

foreach(topic calls faults ground objects sliding soak)
  ashlar_add_test(test_mover_${topic} test_mover_${topic}.c mover_scene.c)
endforeach()
target_sources(test_mover_soak PRIVATE mover_cave.c)
