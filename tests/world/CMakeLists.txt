add_library(ashlar-test-host STATIC host.c)
ashlar_set_compile_options(ashlar-test-host)
target_link_libraries(ashlar-test-host PUBLIC ashlar-test-support)

foreach(topic overlays overlay_queries jobs bundles safety)
  ashlar_add_test(test_${topic} test_${topic}.c)
  target_link_libraries(test_${topic} PRIVATE ashlar-test-host)
endforeach()
target_sources(test_overlay_queries PRIVATE furnished.c ../ray/reference.c)
