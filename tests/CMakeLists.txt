# Labels a test with the folder of tests/ that holds `path`, so that `ctest -L nav` runs those of
# tests/nav. The timeout is for a test that hangs, and leaves room for sanitizers on a busy machine.
function(ashlar_label_test name path)
  cmake_path(ABSOLUTE_PATH path NORMALIZE)
  cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${PROJECT_SOURCE_DIR}/tests")
  string(REGEX MATCH "^[^/]+" folder "${path}")
  set_tests_properties(${name} PROPERTIES LABELS ${folder} TIMEOUT 300)
endfunction()

# These need no cmocka, so that they build for any platform.
add_subdirectory(abi)
add_subdirectory(platform)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_library(CMOCKA_LIBRARY_FILE cmocka)
find_path(CMOCKA_HEADER_DIR cmocka.h)
if(NOT CMOCKA_LIBRARY_FILE OR NOT CMOCKA_HEADER_DIR)
  message(STATUS "cmocka (libcmocka-dev) was not found: the tests are left out")
  return()
endif()

find_package(Threads REQUIRED)

# The tests' own code takes longer to compile at -O3 than to run. The library keeps its level.
add_compile_options($<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)

add_library(ashlar-test-support STATIC support/block_set.c support/mixed.c support/model.c
  support/support.c)
ashlar_set_compile_options(ashlar-test-support)
target_include_directories(ashlar-test-support PUBLIC
  "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/src" "${CMOCKA_HEADER_DIR}")
if(BUILD_SHARED_LIBS)
  # Some tests call what a shared library hides.
  add_library(ashlar-test-internals STATIC $<TARGET_OBJECTS:ashlar>)
  set_target_properties(ashlar-test-internals PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(ashlar-test-internals PRIVATE ashlar::zstd)
  target_link_libraries(ashlar-test-support PUBLIC ashlar-test-internals)
endif()
target_link_libraries(ashlar-test-support PUBLIC ashlar::ashlar Threads::Threads "${CMOCKA_LIBRARY_FILE}")

# The validators of src/base/validate.h.
file(GLOB_RECURSE validators CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/*/validate.c")
add_library(ashlar-validators STATIC ${validators})
ashlar_set_compile_options(ashlar-validators)
ashlar_set_strict_warnings(ashlar-validators)
target_link_libraries(ashlar-validators PUBLIC ashlar-test-support)

# One cmocka program, which ctest knows as `name`.
function(ashlar_add_test name)
  add_executable(${name} ${ARGN})
  ashlar_set_compile_options(${name})
  target_link_libraries(${name} PRIVATE ashlar-validators)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  add_test(NAME ${name} COMMAND ${name})
  ashlar_label_test(${name} ${ARGV1})
endfunction()

# tests/FOLDER/test_NAME.c becomes the test test_NAME.
foreach(path
  base/test_exact
  base/test_shared
  base/test_sized
  grid/test_box_index
  grid/test_chunk_set
  grid/test_chunks
  grid/test_diff
  grid/test_grid_validators
  grid/test_halos
  grid/test_materials
  grid/test_neighbors
  grid/test_reads
  grid/test_sky
  grid/test_table
  grid/test_tree
  mesh/test_block_cases
  mesh/test_buffers
  mesh/test_sorting
  mesh/test_cubes
  mesh/test_liquids
  mesh/test_models
  ray/test_casts
  ray/test_queries
  ray/test_skipping
  ray/test_traversal
)
  get_filename_component(name ${path} NAME)
  ashlar_add_test(${name} ${path}.c)
endforeach()

foreach(name test_block_cases test_buffers test_sorting test_cubes)
  target_sources(${name} PRIVATE mesh/block_reference.c)
endforeach()
target_sources(test_buffers PRIVATE mesh/drawn.c mesh/format_reference.c)
target_sources(test_sorting PRIVATE mesh/drawn.c)
target_sources(test_liquids PRIVATE mesh/drawing.c)
target_sources(test_models PRIVATE mesh/drawing.c mesh/format_reference.c)
target_sources(test_casts PRIVATE ray/reference.c)
target_sources(test_traversal PRIVATE ray/reference.c)

add_library(ashlar-test-terrain STATIC mesh/lod_octants.c mesh/triangle_mesh.c)
ashlar_set_compile_options(ashlar-test-terrain)
target_link_libraries(ashlar-test-terrain PUBLIC ashlar-test-support)
foreach(path mesh/test_blends mesh/test_lighting mesh/test_lod mesh/test_stitching mesh/test_terrain)
  get_filename_component(name ${path} NAME)
  ashlar_add_test(${name} ${path}.c)
  target_link_libraries(${name} PRIVATE ashlar-test-terrain)
endforeach()

if(UNIX AND ASHLAR_STORE AND ASHLAR_POOL)
  add_subdirectory(api)
endif()
add_subdirectory(collide)
add_subdirectory(docs)
add_subdirectory(frozen)
add_subdirectory(fuzz)
add_subdirectory(import)
add_subdirectory(io)
add_subdirectory(nav)
add_subdirectory(surface)
add_subdirectory(world)
ashlar_add_test(test_light light/test_light.c light/reference.c)
target_link_libraries(test_light PRIVATE ashlar-test-host)
if(ASHLAR_EXAMPLES)
  add_subdirectory(examples)
endif()
