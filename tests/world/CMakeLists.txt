add_library(ashlar-test-host STATIC disk.c host.c)
ashlar_set_compile_options(ashlar-test-host)
target_link_libraries(ashlar-test-host PUBLIC ashlar-test-support)

foreach(path
  derive/test_kinds
  dirty/test_detail
  dirty/test_effects
  dirty/test_seams
  edit/test_edits
  edit/test_overlay_queries
  edit/test_overlays
  edit/test_sculpt
  history/test_restore
  history/test_rollback
  history/test_saved
  jobs/test_bundles
  jobs/test_jobs
  jobs/test_lanes
  jobs/test_pool
  jobs/test_safety
  jobs/test_schedule
  jobs/test_update
  stream/test_budgets
  stream/test_flight
  stream/test_records
  stream/test_sky_streaming
  stream/test_slices
  stream/test_streaming
  test_memory
  test_metrics
  test_simulation
  test_threads
)
  get_filename_component(name ${path} NAME)
  ashlar_add_test(${name} ${path}.c)
  target_link_libraries(${name} PRIVATE ashlar-test-host)
endforeach()
target_sources(test_overlay_queries PRIVATE edit/furnished.c ../ray/reference.c)
target_sources(test_simulation PRIVATE
  medium.c ravine.c simulation.c simulation_host.c simulation_light.c simulation_light_watch.c
  simulation_saving.c simulation_watch.c truth.c)
target_link_libraries(test_simulation PRIVATE ashlar-test-saving)
target_compile_definitions(test_simulation PRIVATE HAS_STORE=$<BOOL:${ASHLAR_STORE}>)
target_link_libraries(test_detail PRIVATE ashlar-test-terrain)
target_link_libraries(test_seams PRIVATE ashlar-test-terrain)
target_compile_definitions(test_pool PRIVATE TESTS_HAVE_POOL=$<BOOL:${ASHLAR_POOL}>)
set_property(TEST test_pool test_threads APPEND PROPERTY LABELS threads)
