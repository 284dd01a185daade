ashlar_add_test(test_collider test_collider.c box_checks.c jumble.c)
ashlar_add_test(test_sweeps test_sweeps.c)
