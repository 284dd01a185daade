ashlar_add_test(test_frozen test_frozen.c image.c ../ray/reference.c)
ashlar_add_test(test_frozen_refusals test_frozen_refusals.c image.c)
