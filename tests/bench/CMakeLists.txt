enable_language(CXX)

find_package(Threads REQUIRED)
find_package(Bullet REQUIRED)
find_package(embree REQUIRED)
find_path(NANOVDB_INCLUDE_DIR nanovdb/NanoVDB.h REQUIRED)
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
find_path(STB_INCLUDE_DIR stb_voxel_render.h PATH_SUFFIXES stb REQUIRED)

add_library(ashlar-bench-peers OBJECT
  peers/bullet_sweeper.cpp
  peers/collision_mesh.cpp
  peers/embree_caster.cpp
  peers/jolt_world.cpp
  peers/nanovdb_caster.cpp
  peers/nanovdb_values.cpp
  peers/openvdb_mesher.cpp
  peers/stb_mesher.cpp
  peers/textbook_boxes.cpp
  peers/textbook_mesher.cpp)
target_include_directories(ashlar-bench-peers PUBLIC .)
target_include_directories(ashlar-bench-peers SYSTEM PRIVATE
  ${BULLET_INCLUDE_DIRS} "${NANOVDB_INCLUDE_DIR}" "${STB_INCLUDE_DIR}")
target_compile_definitions(ashlar-bench-peers PRIVATE
  NDEBUG BENCH_EMBREE_VERSION=${embree_VERSION_MAJOR})
target_link_libraries(ashlar-bench-peers PRIVATE
  ashlar::ashlar ${BULLET_LIBRARIES} embree Threads::Threads)

# Plain code that does without Ashlar, built as a game would build it.
add_library(ashlar-bench-baselines OBJECT
  baselines/axis_mover.cpp
  baselines/chunk_ring.cpp
  baselines/chunk_table.cpp
  baselines/corner_tables.cpp
  baselines/dense_caster.cpp
  baselines/queue_light.cpp
)
target_include_directories(ashlar-bench-baselines PUBLIC . "${PROJECT_SOURCE_DIR}/include")

add_executable(ashlar-bench
  buffer_rows.cpp
  codec_rows.cpp
  collider_rows.cpp
  flight.cpp
  join_rows.cpp
  light_rows.cpp
  lit_world.cpp
  main.cpp
  mesh_rows.cpp
  mover_rows.cpp
  ray_rows.cpp
  ray_sets.cpp
  read_rows.cpp
  scale_rows.cpp
  scene.cpp
  shading_rows.cpp
  smooth_ray_rows.cpp
  smooth_rows.cpp
  storage_rows.cpp
  stream_rows.cpp
  sweep_rows.cpp
  sweep_sets.cpp
  trial.cpp
  vox_scene.cpp
  world.cpp
  write_rows.cpp)
target_link_libraries(ashlar-bench PRIVATE
  ashlar::ashlar ashlar-bench-baselines ashlar-bench-peers Threads::Threads)
target_link_libraries(ashlar-bench PRIVATE ashlar::zstd)

# Its headers take minutes to compile and far longer to analyse, so only `cmake/run bench` asks.
option(ASHLAR_BENCH_OPENVDB "Measure mesh.smooth beside OpenVDB, if that and Boost are found" OFF)
if(ASHLAR_BENCH_OPENVDB)
  find_path(OPENVDB_INCLUDE_DIR openvdb/tools/VolumeToMesh.h)
  find_path(OPENVDB_BOOST_DIR boost/version.hpp)
  find_library(OPENVDB_LIBRARY openvdb)
  find_library(OPENVDB_TBB_LIBRARY tbb)
endif()
if(ASHLAR_BENCH_OPENVDB AND OPENVDB_INCLUDE_DIR AND OPENVDB_BOOST_DIR AND OPENVDB_LIBRARY
   AND OPENVDB_TBB_LIBRARY)
  set_source_files_properties(smooth_rows.cpp peers/openvdb_mesher.cpp
    PROPERTIES COMPILE_DEFINITIONS BENCH_OPENVDB)
  target_include_directories(ashlar-bench-peers SYSTEM PRIVATE
    "${OPENVDB_INCLUDE_DIR}" "${OPENVDB_BOOST_DIR}")
  target_link_libraries(ashlar-bench PRIVATE "${OPENVDB_LIBRARY}" "${OPENVDB_TBB_LIBRARY}")
endif()

# Debian has no Jolt. Jolt_ROOT, in the environment, says where it is installed.
find_package(Jolt CONFIG QUIET)
if(Jolt_FOUND)
  # Its package turns on a profiler for a Release program, even if the library was built with none.
  get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  get_target_property(configurations Jolt::Jolt IMPORTED_CONFIGURATIONS)
  if(configurations STREQUAL "DISTRIBUTION")
    list(FILTER definitions EXCLUDE REGEX "[<>]")
    set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions}")
  endif()
  set_source_files_properties(mover_rows.cpp sweep_rows.cpp peers/jolt_world.cpp
    PROPERTIES COMPILE_DEFINITIONS BENCH_JOLT)
  target_link_libraries(ashlar-bench-peers PRIVATE Jolt::Jolt)
endif()

# What the nav rows share with ashlar-paths and ashlar-reach.
add_library(ashlar-bench-nav STATIC
  peers/detour_mesh.cpp
  peers/recast_solo.cpp
  peers/recast_tiles.cpp
  planner.cpp)
target_include_directories(ashlar-bench-nav PUBLIC .)
target_include_directories(ashlar-bench-nav SYSTEM PUBLIC "${RECAST_INCLUDE_DIR}")
target_link_libraries(ashlar-bench-nav PUBLIC ashlar::ashlar "${RECAST_LIBRARY}" "${DETOUR_LIBRARY}")
target_sources(ashlar-bench PRIVATE floors.cpp nav_rows.cpp nav_sets.cpp)
target_link_libraries(ashlar-bench PRIVATE ashlar-bench-nav)

add_executable(ashlar-paths moving_ai.cpp paths_main.cpp world.cpp)
target_link_libraries(ashlar-paths PRIVATE ashlar-bench-nav)
set(nav_targets ashlar-bench-nav ashlar-paths)

# It reads its files as the examples do.
if(TARGET ashlar_example_model)
  add_executable(ashlar-reach reach_main.cpp world.cpp)
  target_link_libraries(ashlar-reach PRIVATE ashlar-bench-nav ashlar_example_model)
  list(APPEND nav_targets ashlar-reach)
endif()

foreach(target ${nav_targets} ashlar-bench ashlar-bench-baselines ashlar-bench-peers)
  ashlar_set_compile_options(${target})
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
endforeach()

target_compile_options(ashlar-bench-baselines PRIVATE -O2)
# NanoVDB 10 uses std::result_of.
set_source_files_properties(peers/nanovdb_values.cpp PROPERTIES COMPILE_OPTIONS -Wno-deprecated-declarations)

# The peers get all that this machine has, fused arithmetic included. Ashlar runs as it ships.
target_compile_options(ashlar-bench-peers PRIVATE -O3 -march=native -ffp-contract=fast)
