ashlar_add_test(test_collider test_collider.c box_checks.c jumble.c)
