add_executable(ashlar-workload derived.c main.c queries.c saving.c terrain.c workload.c)
ashlar_set_compile_options(ashlar-workload)
ashlar_set_strict_warnings(ashlar-workload)
target_include_directories(ashlar-workload PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(ashlar-workload PRIVATE ashlar::ashlar)
target_compile_definitions(ashlar-workload PRIVATE HAS_POOL=$<BOOL:${ASHLAR_POOL}>)
if(EMSCRIPTEN)
  # The stack is twice what a call may need, and is checked.
  target_link_options(ashlar-workload PRIVATE
    -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sTOTAL_STACK=131072 -sSTACK_OVERFLOW_CHECK=2
    -sSINGLE_FILE)
endif()
add_test(NAME workload COMMAND ashlar-workload)
ashlar_label_test(workload .)
add_test(NAME workload_with_all_workers COMMAND ashlar-workload --all-workers CONFIGURATIONS Cross)
ashlar_label_test(workload_with_all_workers .)
# It may run under an emulator.
set_tests_properties(workload_with_all_workers PROPERTIES TIMEOUT 1800)
