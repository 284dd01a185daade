ashlar_add_test(test_agents test_agents.c trip.c)
ashlar_add_test(test_searches test_searches.c trip.c)
ashlar_add_test(test_nav_tiles test_nav_tiles.c trip.c)
ashlar_add_test(test_random_routes test_random_routes.c flood.c trip.c)
