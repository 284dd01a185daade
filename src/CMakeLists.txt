add_library(ashlar)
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

# io/record/compress.c checks the version.
ashlar_find_zstd(GLOBAL)
if(NOT TARGET ashlar::zstd)
  message(FATAL_ERROR "${ASHLAR_ZSTD_MISSING}")
endif()
target_link_libraries(ashlar PRIVATE ashlar::zstd)

# zstd's allocator hooks may be called only in a static zstd. An archive that leaves this build may be
# linked with a shared one after all, which io/record/compress.c can notice only on ELF.
get_target_property(zstd_is_static ashlar::zstd INTERFACE_ASHLAR_IS_STATIC)
if(zstd_is_static STREQUAL "IN_EXECUTABLES" AND BUILD_SHARED_LIBS)
  set(zstd_is_static NO)
endif()
if(zstd_is_static AND (CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR BUILD_SHARED_LIBS
    OR NOT (PROJECT_IS_TOP_LEVEL OR ASHLAR_INSTALL)))
  set_source_files_properties(io/record/compress.c PROPERTIES COMPILE_DEFINITIONS ASHLAR_STATIC_ZSTD)
endif()

# Files share the names of static functions, so a parent's unity build must not join them.
set_target_properties(ashlar PROPERTIES C_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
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

include("${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake")
ashlar_add_kernels(ashlar
  light/flood
  mesh/blocks/kernel/cubes mesh/blocks/kernel/passes ray/kernel/trace collide/query/sweep frozen/trace)

if(ASHLAR_POOL)
  target_sources(ashlar PRIVATE world/jobs/pool.c base/platform/thread_$<IF:$<BOOL:${WIN32}>,windows,posix>.c)
  if(NOT WIN32)
    find_package(Threads REQUIRED)
    target_link_libraries(ashlar PRIVATE Threads::Threads)
  endif()
else()
  target_sources(ashlar PRIVATE world/jobs/pool_absent.c)
endif()

foreach(layer base grid light surface mesh ray collide nav world io frozen import)
  add_subdirectory(${layer})
endforeach()
