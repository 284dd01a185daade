add_library(ashlar-test-saving STATIC codec/record_reference.c saved_samples.c)
ashlar_set_compile_options(ashlar-test-saving)
target_link_libraries(ashlar-test-saving PUBLIC ashlar-test-support ashlar::zstd)

foreach(name codec codec_state hash)
  ashlar_add_test(test_${name} codec/test_${name}.c)
  target_link_libraries(test_${name} PRIVATE ashlar-test-saving)
endforeach()

foreach(name delta delta_refusals prediction relay sky_deltas)
  ashlar_add_test(test_${name} delta/test_${name}.c delta/replica.c)
endforeach()
ashlar_add_test(test_join delta/test_join.c delta/join_model.c delta/replica.c)

if(ASHLAR_STORE)
  target_sources(ashlar-test-saving PRIVATE store/fake_disk.c)
  set(store_tests store store_blocks store_crashes store_damage store_histories store_orders
    store_streaming store_validate)
  if(UNIX)
    list(APPEND store_tests store_posix)
  endif()
  foreach(name ${store_tests})
    ashlar_add_test(test_${name} store/test_${name}.c)
    target_link_libraries(test_${name} PRIVATE ashlar-test-saving)
  endforeach()
  target_sources(test_store_orders PRIVATE delta/replica.c)
  target_compile_definitions(test_store_blocks PRIVATE
    "OLD_SAVES=\"${CMAKE_CURRENT_SOURCE_DIR}/old_saves\"")
endif()

ashlar_add_test(test_old_saves test_old_saves.c)
target_link_libraries(test_old_saves PRIVATE ashlar-test-saving)
target_compile_definitions(test_old_saves PRIVATE
  "OLD_SAVES=\"${CMAKE_CURRENT_SOURCE_DIR}/old_saves\"" HAS_STORE=$<BOOL:${ASHLAR_STORE}>)

ashlar_add_test(test_old_copies test_old_copies.c ../frozen/image.c delta/replica.c)
target_link_libraries(test_old_copies PRIVATE ashlar-test-saving)
target_compile_definitions(test_old_copies PRIVATE TESTS_OLD_COPIES="${CMAKE_CURRENT_SOURCE_DIR}/old_copies")

ashlar_add_test(test_stored_materials test_stored_materials.c delta/replica.c)
target_link_libraries(test_stored_materials PRIVATE ashlar-test-saving)
target_compile_definitions(test_stored_materials PRIVATE TESTS_OLD_COPIES="${CMAKE_CURRENT_SOURCE_DIR}/old_copies")
