add_library(ashlar
  base/array.c
  base/error.c
  base/exact.c
  base/heap.c
  base/simd.c
  base/sized.c
  base/version.c
  grid/background.c
  grid/blob.c
  grid/box.c
  grid/cell_query.c
  grid/chunk.c
  grid/chunk_query.c
  grid/dense.c
  grid/diff.c
  grid/footprint.c
  grid/grid.c
  grid/halo.c
  grid/mask.c
  grid/outline.c
  grid/overlay.c
  grid/overlay_query.c
  grid/patch.c
  grid/pieces.c
  grid/planes.c
  grid/root.c
  grid/rotate.c
  grid/rules.c
  grid/safety.c
  grid/table.c
  grid/tree.c
  grid/tree_walk.c
  grid/view.c
  mesh/block_query.c
  mesh/blocks.c
  mesh/buffers.c
  mesh/join.c
  mesh/mesh.c
  mesh/occlusion_table.c
  mesh/shapes.c
  ray/cast.c
  ray/line.c
  ray/query.c
  ray/touch.c
  ray/traversal.c
  ray/walk.c
  collide/body.c
  collide/contact.c
  collide/escape.c
  collide/gap.c
  collide/hull.c
  collide/impact.c
  collide/nearby.c
  collide/probe.c
  collide/proximity.c
  collide/sweep.c
  nav/areas.c
  nav/atlas.c
  nav/beeline.c
  nav/blocks.c
  nav/builder.c
  nav/check.c
  nav/coarse.c
  nav/doors.c
  nav/flight.c
  nav/floors.c
  nav/frontier.c
  nav/funnel.c
  nav/graph.c
  nav/lattice.c
  nav/ledges.c
  nav/path.c
  nav/profile.c
  nav/queries.c
  nav/search.c
  nav/sheets.c
  nav/site.c
  nav/slopes.c
  nav/steps.c
  nav/tile.c
  nav/trace.c
  nav/volumes.c
  world/bundle.c
  world/draft.c
  world/edit.c
  world/edit_brush.c
  world/edit_dense.c
  world/edit_load.c
  world/edit_overlay.c
  world/edit_profile.c
  world/edit_restore.c
  world/edit_rules.c
  world/explain.c
  world/interest.c
  world/invalidate.c
  world/job.c
  world/kinds.c
  world/landing.c
  world/marker.c
  world/metrics.c
  world/pressure.c
  world/regions.c
  world/relink.c
  world/request.c
  world/resident.c
  world/resolve.c
  world/schedule.c
  world/stream.c
  world/update.c
  world/viewer.c
  world/wave.c
  world/world.c
  world/zone.c
)
add_library(ashlar::ashlar ALIAS ashlar)
ashlar_set_compile_options(ashlar)
ashlar_set_strict_warnings(ashlar)
target_include_directories(ashlar
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
# Without this, every square root also tests its argument for the sake of errno.
target_compile_options(ashlar PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-fno-math-errno>)
if(UNIX)
  target_link_libraries(ashlar PUBLIC m)
endif()

# io/compress.c checks the version.
ashlar_find_zstd(GLOBAL)
if(NOT TARGET ashlar::zstd)
  message(FATAL_ERROR "${ASHLAR_ZSTD_MISSING}")
endif()
target_link_libraries(ashlar PRIVATE ashlar::zstd)

set_target_properties(ashlar PROPERTIES C_VISIBILITY_PRESET hidden)
if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE)
  set_target_properties(ashlar PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
if(BUILD_SHARED_LIBS)
  target_compile_definitions(ashlar PUBLIC ASHLAR_SHARED PRIVATE ASHLAR_BUILDING)
  set_target_properties(ashlar PROPERTIES
    POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} SOVERSION 1)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # A static zstd would else be exported too.
    target_link_options(ashlar PRIVATE LINKER:--exclude-libs,ALL)
  endif()
endif()

# Only the AVX2 kernels may use those instructions, and they run only where the processor has them.
include(CheckCSourceCompiles)
check_c_source_compiles("
  #if !defined(__x86_64__) && !defined(_M_X64)
  #error
  #endif
  int main(void) { return 0; }" ASHLAR_TARGETS_X64)
foreach(kernel mesh/cubes mesh/passes ray/trace collide/sweep io/frozen_trace)
  target_sources(ashlar PRIVATE ${kernel}_baseline.c ${kernel}_portable.c)
  if(ASHLAR_TARGETS_X64)
    target_sources(ashlar PRIVATE ${kernel}_avx2.c)
    set_source_files_properties(${kernel}_avx2.c PROPERTIES COMPILE_OPTIONS
      "$<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2;-mbmi;-mbmi2;-mlzcnt;-mpopcnt>")
  endif()
endforeach()

if(ASHLAR_POOL)
  target_sources(ashlar PRIVATE world/pool.c base/thread_$<IF:$<BOOL:${WIN32}>,windows,posix>.c)
  if(NOT WIN32)
    find_package(Threads REQUIRED)
    target_link_libraries(ashlar PRIVATE Threads::Threads)
  endif()
else()
  target_sources(ashlar PRIVATE world/pool_absent.c)
endif()

target_sources(ashlar PRIVATE
  mesh/block_skirts.c
  mesh/build.c
  mesh/contour.c
  mesh/crease.c
  mesh/cube_case.c
  mesh/dual.c
  mesh/field.c
  mesh/levels.c
  mesh/marching.c
  mesh/seam.c
  mesh/shrink.c
  mesh/smooth.c
  mesh/span.c
  mesh/stand_in.c
  mesh/surface.c
  mesh/triangles.c
  world/detail.c
  world/edit_sculpt.c
  world/wide.c
)

add_subdirectory(collide)
add_subdirectory(io)
